# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The IPsec examples source this file.  It builds two machines on one wire out of
# network namespaces: $left at 192.0.2.1 and $right at 192.0.2.2.  It also makes
# a private folder, $keys.  All of that is removed when the example ends.

left=left-$$
right=right-$$
machines=()
keys=$(mktemp -d)

clean_up() {
	rm -rf "$keys"
	for machine in "${machines[@]}"; do
		ip netns pids "$machine" | xargs -r kill || true
		ip netns delete "$machine"
	done
}
trap clean_up EXIT

# on MACHINE COMMAND...
on() { ip netns exec "$@"; }

# new_machine NAME
new_machine() {
	ip netns add "$1"
	machines+=("$1")
}

# connect LINK MACHINE ADDRESS MACHINE ADDRESS: joins two machines with a cable.
connect() {
	ip link add "$1" netns "$2" type veth peer name "$1" netns "$4"
	for end in "$2 $3" "$4 $5"; do
		ip -n "${end% *}" -batch - <<-EOF
			address add ${end#* }/24 dev $1
			link set $1 up
			link set lo up
		EOF
	done
	# The link drops packets until the kernel has noticed its carrier.
	for machine in "$2" "$4"; do
		until [[ $(ip -n "$machine" link show "$1") = *"state UP"* ]]; do sleep 0.1; done
	done
}

# new_key NAME BYTES: makes the key and salt for one SA.  Between real machines,
# copy the file over a secure channel such as ssh.
new_key() { od -An -vtx1 -N"$2" /dev/urandom | tr -d ' \n' >"$keys/$1"; }

# guard_network MACHINE REMOTE_NET: nothing goes to that network by another route, such
# as the default one, and nothing comes from it in clear.
guard_network() {
	on "$1" ip -batch - <<-EOF
		route add blackhole $2 metric 4096
		xfrm policy add src $2 dir in priority 4096 action block
		xfrm policy add src $2 dir fwd priority 4096 action block
	EOF
}

# guard_host MACHINE REMOTE: the same for transport mode.  There ESP takes the route that
# cleartext would, so only a firewall can tell them apart.
guard_host() {
	on "$1" nft -f - <<-EOF
		add table ip ipsec_guard
		add chain ip ipsec_guard in { type filter hook input priority 0; }
		add chain ip ipsec_guard out { type filter hook output priority 0; }
		add rule ip ipsec_guard in ip saddr $2 ip protocol != esp meta ipsec missing drop
		add rule ip ipsec_guard out ip daddr $2 ip protocol != esp rt ipsec missing drop
	EOF
}

new_machine "$left"
new_machine "$right"
connect wire "$left" 192.0.2.1 "$right" 192.0.2.2
