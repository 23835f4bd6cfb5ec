#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Joins two IPv6 networks across IPv4 with 256-bit AES-CPFB.
# Run as root.  See docs/ipsec.md.
set -euo pipefail
# shellcheck source=examples/ipsec-lab.sh
. "$(dirname "$0")/ipsec-lab.sh"

# add_sa SRC DST SPI: one direction, with a key of its own.
add_sa() {
	new_key "$3" 36
	for machine in "$left" "$right"; do
		on "$machine" silver-cpfb-esp add src "$1" dst "$2" proto esp spi "$3" \
			aead 'esp(cpfb(aes))' "@$keys/$3" 128 mode tunnel flag esn af-unspec
	done
	rm "$keys/$3"
}

# The route leads to a dummy device, which drops whatever the policies do not encrypt.
# add_gateway MACHINE LOCAL REMOTE LOCAL_NET REMOTE_NET
add_gateway() {
	guard_network "$1" "$5/64"
	on "$1" ip -batch - <<-EOF
		address add ${4}1/64 dev lo nodad
		link add sink up type dummy
		route add $5/64 dev sink
		xfrm policy add src $4/64 dst $5/64 dir out tmpl src $2 dst $3 proto esp mode tunnel
		xfrm policy add src $5/64 dst $4/64 dir in tmpl src $3 dst $2 proto esp mode tunnel
		xfrm policy add src $5/64 dst $4/64 dir fwd tmpl src $3 dst $2 proto esp mode tunnel
	EOF
}

add_sa 192.0.2.1 192.0.2.2 0x1001
add_sa 192.0.2.2 192.0.2.1 0x1002
add_gateway "$left" 192.0.2.1 192.0.2.2 2001:db8:a:: 2001:db8:b::
add_gateway "$right" 192.0.2.2 192.0.2.1 2001:db8:b:: 2001:db8:a::
on "$left" ping -c 1 -W 60 -I 2001:db8:a::1 2001:db8:b::1
on "$left" ip -s xfrm state list nokeys
