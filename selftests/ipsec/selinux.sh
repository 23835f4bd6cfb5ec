#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# SELinux gives silver-cpfb-esp the verdict that it gives ip.  SELinux must be chosen at boot,
# and a policy cannot be unloaded, so this test runs itself in a guest of its own.

# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh

if [ "${1:-}" != in-guest ]; then
	export SC_OUT=$PWD/build/selftests/ipsec/selinux
	mkdir -p "$SC_OUT"
	secilc -o "$SC_OUT/policy" -f /dev/null selftests/ipsec/selinux.cil || exit
	KERNEL=${1:-latest} APPEND=lsm=selinux CMD="$0 in-guest" exec selftests/vm/boot </dev/null
fi

enforce_policy() {
	mount -t selinuxfs none /sys/fs/selinux
	dd if="$SC_OUT/policy" of=/sys/fs/selinux/load bs=1M
	echo 1 >/sys/fs/selinux/enforce
}

# add_as DOMAIN AEAD COMMAND...
add_as() (
	printf 'u:r:%s' "$1" >/proc/self/attr/current
	exec "${@:3}" add dst 192.0.2.2 proto esp spi 256 aead "$2" 0x0123456789abcdef0123456789abcdef01234567 128
)

allowed() {
	add_as "$1" 'rfc4106(gcm(aes))' ip xfrm state
	ip xfrm state flush
	add_as "$1" 'esp(cpfb(aes))' silver-cpfb-esp
	ip xfrm state | grep -F 'esp(cpfb(aes))'
	ip xfrm state flush
}

refused() {
	fails add_as "$1" 'rfc4106(gcm(aes))' ip xfrm state
	fails add_as "$1" 'esp(cpfb(aes))' silver-cpfb-esp 2>/tmp/message
	grep 'security policy denies' /tmp/message
	[ -z "$(ip xfrm state)" ]
}

ktap_begin
ktap_check "the policy loads" enforce_policy
ktap_check "a domain that may send XFRM_MSG_NEWSA adds an SA" allowed writer_t
ktap_check "a domain that may only read from xfrm is refused" refused reader_t
ktap_check "a domain that may not open xfrm's socket is refused" refused outsider_t
ktap_end
