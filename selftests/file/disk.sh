#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The file tool and block devices, which need a guest.

. selftests/lib/ktap.sh

tool=$PWD/build/selftests/file/silver-cpfb-file
work=$(mktemp -d)
cd "$work" || exit
modprobe -a loop ext4
truncate -s 8M image
disk=$(losetup --find --show image)
trap 'umount -q "$disk"; losetup -d "$disk"; rm -rf "$work"' EXIT
"$tool" keygen -o key
seq 100000 >plain

# refused PHRASE ARGUMENT...
refused() {
	fails "$tool" --key key "${@:2}" 2>message
	grep -- "$1" message >&2
}

mounted() {
	mkfs.ext4 -q "$disk"
	mkdir folder
	mount "$disk" folder
	cp plain folder
	refused 'mounted or in use' encrypt -o "$disk" plain
	refused 'mounted or in use' encrypt plain >"$disk"
	umount folder
	mount "$disk" folder
	cmp plain folder/plain
	umount folder
}

unmounted() {
	local size

	size=$("$tool" encrypt --key key plain | wc -c)
	"$tool" encrypt --key key -o "$disk" plain
	refused 'is empty' encrypt -o "$disk" /dev/null
	refused "only its first $size bytes" decrypt --salvage -o back "$disk"
	cmp plain back
}

ktap_begin
ktap_check "a mounted disk is not written" mounted
ktap_check "any other disk is written, and can be read back" unmounted
ktap_end
