/* SPDX-License-Identifier: GPL-2.0-only */
/* Which xfrm policies a tunnel consists of. */
#ifndef RULES_H
#define RULES_H

#include "nets.h"

/* Among the rules for one network, an earlier kind takes precedence. */
enum rule_kind {
	RULE_NEIGHBOURS,	/* IPv6 neighbour discovery passes in clear */
	RULE_TUNNEL,		/* traffic between the two networks is encrypted */
	RULE_BLOCK,		/* all other traffic of the remote network is dropped */
	RULE_PASS,		/* a local network inside the remote one is not remote */
	RULE_KINDS
};

#define MAX_RULES 13

struct rule {
	enum rule_kind kind;
	struct xfrm_selector sel;
	uint8_t dir;
	uint32_t priority;
};

struct rules {
	unsigned int count;
	struct rule rule[MAX_RULES];
};

/* The rules that let traffic pass come first, so that adding them in order interrupts none. */
void list_rules(const struct nets *nets, struct rules *rules);

enum rule_kind kind_of_priority(uint32_t priority);

#endif /* RULES_H */
