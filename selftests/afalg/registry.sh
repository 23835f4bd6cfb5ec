#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the module registers on this CPU, in which order, and that its names load it.

# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh

declare -A stems=([silver]=silver ['cpfb(aes)']=cpfb-aes [cpfb]=cpfb
	['esp(silver)']=esp-silver ['esp(cpfb(aes))']=esp-cpfb-aes)

read -ra impls < <(build/selftests/afalg/cpu-drivers)
registered=$(selftests/lib/registered | sort -k3,3n)

# in_order ALGORITHM: exactly those drivers, each with a higher priority than the last.
in_order() {
	local name driver priority last=-1 found=() want=("${impls[@]/#/${stems[$1]}-}")

	[ "$1" != cpfb ] || want+=(cpfb-lanes)
	echo "$registered"
	while read -r name driver priority _; do
		[ "$name" = "$1" ] || continue
		[ "$priority" -gt "$last" ]
		last=$priority
		found+=("$driver")
	done <<<"$registered"
	[ "${found[*]}" = "${want[*]}" ]
}

# The first two have names of their own, so in_order shows that no priority can select them.
has_asynchronous_drivers() {
	grep -x 'cpfb_mb(aes) cpfb-aes-mb [0-9]* yes' <<<"$registered"
	grep -x 'cpfb_mb cpfb-mb [0-9]* yes' <<<"$registered"
	grep -x 'cpfb cpfb-lanes [0-9]* yes' <<<"$registered"
}

# The kernel asks modprobe for crypto-NAME.
every_name_has_an_alias() {
	local name driver aliases=()
	while read -r name driver _; do
		aliases+=("crypto-$name" "crypto-$driver")
	done <<<"$registered"
	[ "$(modprobe --all --resolve-alias "${aliases[@]}" | sort -u)" = silver_cpfb ]
	modprobe --all --dry-run "${aliases[@]}"
}

loads_on_first_use() {
	rmmod silver_cpfb
	build/selftests/afalg/open-aead "$1"
	[ -d /sys/module/silver_cpfb ]
}

ktap_begin
for name in "${!stems[@]}"; do
	ktap_check "$name has the drivers ${impls[*]}, in that order" in_order "$name"
done
ktap_check "the asynchronous drivers are registered" has_asynchronous_drivers
guest_only "the first use loads the module" || ktap_end
ktap_check "every name has a module alias" every_name_has_an_alias

companions=$(ls /sys/module/silver_cpfb/holders)
# shellcheck disable=SC2086 # A list of names.
[ -z "$companions" ] || rmmod $companions
for name in silver 'esp(cpfb(aes))' "cpfb-${impls[-1]}"; do
	ktap_check "the first use of $name loads the module" loads_on_first_use "$name"
done
# shellcheck disable=SC2086
modprobe -a silver_cpfb $companions
ktap_end
