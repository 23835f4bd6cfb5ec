#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The scripts that other programs call, for the programs and releases that Debian does not have.
# shellcheck disable=SC2317 # the hook calls the functions that stand in for mkinitcpio
# shellcheck source=scripts/lib.sh
. scripts/lib.sh
# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

symvers_kept() {
	mkdir -p "$work/old/module"
	cd "$work/old"
	echo symbols >Module.symvers
	"$ROOT/packaging/keep-symvers" "$PWD/module"
	cmp Module.symvers module/Module.symvers
}

# This release fills a temporary folder, runs the script, and then renames that folder.
dkms_3_1_7() {
	mkdir -p "$work/new/kernel/.tmp/module"
	cd "$work/new"
	echo symbols | tee Module.symvers >kernel/.tmp/module/Module.symvers
	"$ROOT/packaging/keep-symvers" "$PWD/kernel/x86_64/module"
	mv -T kernel/.tmp kernel/x86_64
}

# mkinitcpio INSTALLED: does with the installed files what mkinitcpio does, and prints the
# modules that they ask for.  INSTALLED says whether the kernel has silver_cpfb.
mkinitcpio() (
	local installed=$1 folder=$work/root/etc/mkinitcpio.conf.d name hook

	modprobe() { $installed; }
	add_module() { echo "$1"; }
	warning() { echo "warning: $*" >&2; }
	for name in $(find "$folder" -name '*.conf' -printf '%f\n' | LC_ALL=C sort -V); do
		# shellcheck source=/dev/null
		. "$folder/$name"
	done
	[ "$(printf %s, "${HOOKS[@]}")" = base,encrypt,silver-cpfb, ]
	hook=$work/root/etc/initcpio/install/${HOOKS[-1]}
	# shellcheck source=/dev/null
	. "$hook"
	KERNELVERSION=6.1.0 build
)

mkinitcpio_adds() {
	DESTDIR=$work/root packaging/install.sh mkinitcpio
	HOOKS=(base encrypt)
	mkinitcpio true | diff <(printf '%s\n' silver_cpfb 'dm-crypt?' 'dm-integrity?') -
	HOOKS=("base encrypt")
	mkinitcpio false 2>"$work/warning" | diff /dev/null -
	grep 'silver_cpfb is not installed' "$work/warning"
}

other_drop_ins() {
	local name file

	for name in 99-local systemd zfs zz-last zzz; do
		file=$work/root/etc/mkinitcpio.conf.d/$name.conf
		echo 'HOOKS=(base encrypt) MODULES=()' >"$file"
		mkinitcpio true | grep -x silver_cpfb
		rm "$file"
	done
}

compressed_modules() {
	local updates=$work/root/lib/modules/6.1.0/updates

	mkdir -p "$updates"
	touch "$updates"/{silver_cpfb{,_speed,_esp},other}.ko.xz
	make -s uninstall DESTDIR="$work/root"
	[ "$(find "$work/root" ! -type d)" = "$updates/other.ko.xz" ]
}

ktap_begin
ktap_check "Module.symvers is kept for a DKMS that would throw it away" symvers_kept
ktap_check "DKMS 3.1.7's order of work succeeds" dkms_3_1_7
ktap_check "mkinitcpio's hook adds the modules, or warns of a kernel without them" mkinitcpio_adds
ktap_check "another drop-in that sets HOOKS does not drop it" other_drop_ins
ktap_check "uninstall removes that hook, and compressed modules too" compressed_modules
ktap_end
