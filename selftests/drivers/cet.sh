#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A program keeps x86's branch tracking and shadow stacks only if every object that it
# links claims them, and then an indirect call must land on an endbr64.

# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh

claims_cet() { readelf -n "$1" | grep 'IBT, SHSTK' >/dev/null; }

functions_have_endbr() {
	local functions marked

	functions=$(nm "$1" | awk '$2 == "T" { print $3 }' | sort)
	marked=$(objdump -d "$1" | awk -F '[<>]' '/endbr64/ { print name } { name = $2 }' | sort)
	[ -n "$functions" ] && [ "$functions" = "$marked" ]
}

ktap_begin
if [ "$(uname -m)" = x86_64 ]; then
	for source in drivers/x86/*.S; do
		object=build/selftests/drivers/plain/$source.o
		ktap_check "$source claims IBT and shadow stacks" claims_cet "$object"
		ktap_check "its global functions begin with endbr64" functions_have_endbr "$object"
	done
else
	ktap_skip "CET" "not an x86-64 machine"
fi
ktap_end
