#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Gives each CPU an SA of its own, so that traffic between two hosts can use them all.
# Run as root, on a kernel that has per-CPU SAs.  See docs/ipsec.md.
set -euo pipefail
# shellcheck source=examples/ipsec-lab.sh
. "$(dirname "$0")/ipsec-lab.sh"

# add_sas SENDER SRC RECEIVER DST FIRST_SPI: one direction, with a key for each CPU.
add_sas() {
	for ((cpu = 0; cpu < $(on "$1" nproc --all); cpu++)); do
		new_key cpu 24
		sa=(src "$2" dst "$4" proto esp spi $(($5 + cpu))
			aead 'esp(silver)' "@$keys/cpu" 128 mode transport flag esn)
		on "$3" silver-cpfb-esp add "${sa[@]}" dir in
		on "$1" silver-cpfb-esp add "${sa[@]}" dir out pcpu-num "$cpu"
		rm "$keys/cpu"
	done
	on "$1" ip xfrm policy add src "$2" dst "$4" dir out tmpl proto esp mode transport
	on "$3" ip xfrm policy add src "$2" dst "$4" dir in tmpl proto esp mode transport
}

guard_host "$left" 192.0.2.2
guard_host "$right" 192.0.2.1
add_sas "$left" 192.0.2.1 "$right" 192.0.2.2 0x10000
add_sas "$right" 192.0.2.2 "$left" 192.0.2.1 0x20000
for cpu in $(lscpu --online --parse=cpu | grep -v '^#'); do
	on "$left" taskset -c "$cpu" ping -c 1 -W 60 192.0.2.2
done
on "$left" ip -s xfrm state list nokeys dst 192.0.2.2
