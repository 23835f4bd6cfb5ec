// SPDX-License-Identifier: GPL-2.0-only
#include <netinet/icmp6.h>

#include "rules.h"

/* The smallest number wins, so priority 0 is left for an administrator's exceptions. */
#define FIRST_PRIORITY 1

enum rule_kind kind_of_priority(uint32_t priority)
{
	return (priority - FIRST_PRIORITY) % RULE_KINDS;
}

/* As with routes, the longer prefix wins, so the remote networks of two tunnels can nest. */
static struct rule *add_rule(struct rules *rules, enum rule_kind kind, uint8_t dir,
			     const struct net *near, const struct net *far)
{
	struct rule *rule = &rules->rule[rules->count++];

	rule->kind = kind;
	rule->dir = dir;
	rule->priority = FIRST_PRIORITY + RULE_KINDS * (128 - far->prefix) + kind;
	if (dir == XFRM_POLICY_OUT)
		select_traffic(&rule->sel, near, far);
	else
		select_traffic(&rule->sel, far, near);
	return rule;
}

/* A forwarded packet meets the policies for FWD as it arrives, and those for OUT as it leaves. */
static void add_directions(struct rules *rules, enum rule_kind kind, const struct net *near,
			   const struct net *far)
{
	add_rule(rules, kind, XFRM_POLICY_OUT, near, far);
	add_rule(rules, kind, XFRM_POLICY_IN, near, far);
	add_rule(rules, kind, XFRM_POLICY_FWD, near, far);
}

/*
 * Unlike ARP, neighbour discovery is subject to policies.  Without these rules, a peer
 * or a router whose address is inside the remote network could not be reached.
 */
static void add_neighbours(struct rules *rules, uint8_t type, const struct net *remote)
{
	for (uint8_t dir = XFRM_POLICY_IN; dir <= XFRM_POLICY_OUT; dir++) {
		struct rule *rule = add_rule(rules, RULE_NEIGHBOURS, dir, NULL, remote);

		rule->sel.proto = IPPROTO_ICMPV6;
		rule->sel.sport = htons(type);
		rule->sel.sport_mask = UINT16_MAX;
	}
}

void list_rules(const struct nets *nets, struct rules *rules)
{
	rules->count = 0;
	if (nets->remote.family == AF_INET6) {
		add_neighbours(rules, ND_NEIGHBOR_SOLICIT, &nets->remote);
		add_neighbours(rules, ND_NEIGHBOR_ADVERT, &nets->remote);
	}
	if (net_is_inside(&nets->local, &nets->remote))
		add_directions(rules, RULE_PASS, NULL, &nets->local);
	/* If every address is local, there is no other traffic to drop. */
	if (nets->local.prefix)
		add_directions(rules, RULE_BLOCK, NULL, &nets->remote);
	add_directions(rules, RULE_TUNNEL, &nets->local, &nets->remote);
}
