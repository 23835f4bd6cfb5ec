#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Protects the traffic between two hosts with Silver, then changes the keys.
# Run as root.  See docs/ipsec.md.
set -euo pipefail
# shellcheck source=examples/ipsec-lab.sh
. "$(dirname "$0")/ipsec-lab.sh"

# add_sa SRC DST SPI MACHINE...: one direction, with a key of its own.
add_sa() {
	new_key "$3" 24
	for machine in "${@:4}"; do
		on "$machine" silver-cpfb-esp add src "$1" dst "$2" proto esp spi "$3" \
			aead 'esp(silver)' "@$keys/$3" 128 mode transport flag esn
	done
	rm "$keys/$3"
}

# add_policies MACHINE LOCAL REMOTE
add_policies() {
	guard_host "$1" "$3"
	on "$1" ip xfrm policy add src "$2" dst "$3" dir out tmpl proto esp mode transport
	on "$1" ip xfrm policy add src "$3" dst "$2" dir in tmpl proto esp mode transport
}

# delete_sa MACHINE SRC DST SPI
delete_sa() { on "$1" ip xfrm state delete src "$2" dst "$3" proto esp spi "$4"; }

add_sa 192.0.2.1 192.0.2.2 0x1001 "$right" "$left"
add_sa 192.0.2.2 192.0.2.1 0x1002 "$left" "$right"
add_policies "$left" 192.0.2.1 192.0.2.2
add_policies "$right" 192.0.2.2 192.0.2.1
on "$left" ping -c 1 -W 60 192.0.2.2

# Add the new SAs on the receivers first, and delete the old ones on the senders first.
# A sender takes the SA that is newest by its clock, which may have been set back.
add_sa 192.0.2.1 192.0.2.2 0x2001 "$right" "$left"
add_sa 192.0.2.2 192.0.2.1 0x2002 "$left" "$right"
delete_sa "$left" 192.0.2.1 192.0.2.2 0x1001
delete_sa "$right" 192.0.2.2 192.0.2.1 0x1002
delete_sa "$right" 192.0.2.1 192.0.2.2 0x1001
delete_sa "$left" 192.0.2.2 192.0.2.1 0x1002
on "$left" ping -c 1 -W 60 192.0.2.2
on "$left" ip -s xfrm state list nokeys
