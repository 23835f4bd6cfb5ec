#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Makes a route-based tunnel: whatever is routed to the interface ipsec0 is encrypted.
# Run as root.  See docs/ipsec.md.
set -euo pipefail
# shellcheck source=examples/ipsec-lab.sh
. "$(dirname "$0")/ipsec-lab.sh"

# add_sa SRC DST SPI: one direction, with a key of its own.
add_sa() {
	new_key "$3" 24
	for machine in "$left" "$right"; do
		on "$machine" silver-cpfb-esp add src "$1" dst "$2" proto esp spi "$3" \
			aead 'esp(silver)' "@$keys/$3" 128 mode tunnel if_id 7 flag esn
	done
	rm "$keys/$3"
}

# add_interface MACHINE LOCAL REMOTE LOCAL_INNER REMOTE_NET
add_interface() {
	local all='src 0.0.0.0/0 dst 0.0.0.0/0 if_id 7'

	guard_network "$1" "$5"
	on "$1" ip -batch - <<-EOF
		link add ipsec0 type xfrm dev wire if_id 7
		link set ipsec0 mtu 1400 up
		address add $4 dev ipsec0
		route add $5 dev ipsec0
		xfrm policy add $all dir out tmpl src $2 dst $3 proto esp mode tunnel
		xfrm policy add $all dir in tmpl src $3 dst $2 proto esp mode tunnel
		xfrm policy add $all dir fwd tmpl src $3 dst $2 proto esp mode tunnel
	EOF
}

add_sa 192.0.2.1 192.0.2.2 0x1001
add_sa 192.0.2.2 192.0.2.1 0x1002
add_interface "$left" 192.0.2.1 192.0.2.2 10.1.0.1 10.2.0.0/16
add_interface "$right" 192.0.2.2 192.0.2.1 10.2.0.1 10.1.0.0/16
on "$left" ping -c 1 -W 60 10.2.0.1
on "$left" ip -s xfrm state list nokeys
