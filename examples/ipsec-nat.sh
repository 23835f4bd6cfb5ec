#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Runs a tunnel from a laptop behind a NAT to a server, with ESP in UDP.
# Run as root.  See docs/ipsec.md.
set -euo pipefail
# shellcheck source=examples/ipsec-lab.sh
. "$(dirname "$0")/ipsec-lab.sh"

# The router hides the laptop behind its own address, and changes its ports too.
laptop=laptop-$$ router=$left server=$right
new_machine "$laptop"
connect lan "$laptop" 10.0.0.2 "$router" 10.0.0.1
on "$laptop" ip route add default via 10.0.0.1
on "$router" tee /proc/sys/net/ipv4/ip_forward <<<1 >/dev/null
on "$router" nft -f - <<'EOF'
table ip nat {
	chain out {
		type nat hook postrouting priority srcnat
		oifname wire meta l4proto udp masquerade to :40000-49999
	}
}
EOF

exec 3< <(on "$server" silver-cpfb-esp listen 0.0.0.0 4500)
read -r <&3 # "listening on 0.0.0.0 port 4500"
on "$laptop" silver-cpfb-esp listen 0.0.0.0 4500 keepalive 192.0.2.2 4500 20 &
read -r _ _ nat _ nat_port <&3 # "keepalive from 192.0.2.1 port 4xxxx"

# add_sa MACHINE SPI SRC SPORT DST DPORT
add_sa() {
	on "$1" silver-cpfb-esp add src "$3" dst "$5" proto esp spi "$2" \
		aead 'esp(silver)' "@$keys/$2" 128 mode tunnel flag esn \
		encap espinudp "$4" "$6" 0.0.0.0
}

new_key 0x1001 24
new_key 0x1002 24
add_sa "$laptop" 0x1001 10.0.0.2 4500 192.0.2.2 4500
add_sa "$server" 0x1001 "$nat" "$nat_port" 192.0.2.2 4500
add_sa "$server" 0x1002 192.0.2.2 4500 "$nat" "$nat_port"
add_sa "$laptop" 0x1002 192.0.2.2 4500 10.0.0.2 4500
rm "$keys/0x1001" "$keys/0x1002"

# The route leads to a dummy device, which drops whatever the policies do not encrypt.
# add_tunnel MACHINE LOCAL REMOTE LOCAL_INNER REMOTE_INNER
add_tunnel() {
	guard_network "$1" "$5"
	on "$1" ip -batch - <<-EOF
		address add $4 dev lo
		link add sink up type dummy
		route add $5 dev sink src $4
		xfrm policy add src $4 dst $5 dir out tmpl src $2 dst $3 proto esp mode tunnel
		xfrm policy add src $5 dst $4 dir in tmpl src $3 dst $2 proto esp mode tunnel
	EOF
}

add_tunnel "$laptop" 10.0.0.2 192.0.2.2 198.51.100.1 198.51.100.2
add_tunnel "$server" 192.0.2.2 "$nat" 198.51.100.2 198.51.100.1
on "$server" ping -c 1 -W 60 198.51.100.1
on "$server" ip -s xfrm state list nokeys
