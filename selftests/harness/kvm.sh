#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# When KVM is tried.  The device is a plain file here, and the trial a mock that keeps count.

. selftests/harness/lib.sh

# accelerator_on CPU-FLAG: prints the choice for a machine whose CPU has this flag.
accelerator_on() (
	export XDG_CACHE_HOME=$tmp/$1
	. scripts/lib.sh
	. selftests/vm/qemu.sh
	KVM_DEVICE=$tmp/device CPUINFO=$tmp/cpuinfo
	echo "flags : fpu $1 aes" >"$CPUINFO"
	# shellcheck disable=SC2317 # accelerator calls it.
	probe_kvm() { echo tried >>"$tmp/trials" && echo kvm >accel; }
	accelerator 6.12
)

unset ACCEL
touch "$tmp"/{device,trials}

virtual_machine() {
	[ "$(accelerator_on hypervisor 2>"$tmp/stderr")" = tcg ]
	[ "$(grep -c ACCEL=kvm "$tmp/stderr")" = 1 ]
	[ "$(accelerator_on hypervisor 2>&1)" = tcg ]
	[ ! -s "$tmp/trials" ]
}

asked() { [ "$(ACCEL=kvm accelerator_on hypervisor 2>&1)" = kvm ]; }

bare_metal() {
	[ "$(accelerator_on vmx)" = kvm ]
	[ "$(accelerator_on vmx)" = kvm ]
	[ "$(<"$tmp/trials")" = tried ]
}

no_device() {
	rm "$tmp/device"
	[ "$(accelerator_on svm 2>&1)" = tcg ]
}

ktap_begin
ktap_check "a virtual machine does not try KVM, and says once that ACCEL=kvm is there" virtual_machine
ktap_check "ACCEL=kvm chooses it there" asked
ktap_check "bare metal tries it, once" bare_metal
ktap_check "a machine without the device emulates" no_device
ktap_end
