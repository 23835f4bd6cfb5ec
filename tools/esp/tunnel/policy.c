// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../netlink.h"
#include "policy.h"
#include "rules.h"

/*
 * A policy has no field for its owner, but it has a limit on bytes that the kernel
 * stores and never applies.  Ours hold "silvcpfb" there.
 */
#define OUR_MARK 0x73696c7663706662ULL

enum owner { NOBODY, US, OTHERS };

struct visitor {
	void (*visit)(const struct nets *nets, void *data);
	void *data;
};

/* A tunnel's rules, and which of them other tunnels have too. */
struct removal {
	const struct nets *nets;
	bool exists;
	struct rules rules;
	bool shared[MAX_RULES];
};

/* Returns false if the request named a policy that does not exist. */
static bool send_request(struct request *request, mnl_cb_t on_reply, void *data)
{
	int error = request_send(request, on_reply, data);

	if (error == EPERM)
		errx(EXIT_FAILURE, "a tunnel needs CAP_NET_ADMIN over this network namespace; run as root");
	if (error && error != ENOENT)
		errx(EXIT_FAILURE, "the kernel refused an IPsec policy: %s", request->refusal);
	return !error;
}

static int copy_policy(const struct nlmsghdr *nlh, void *data)
{
	memcpy(data, mnl_nlmsg_get_payload(nlh), sizeof(struct xfrm_userpolicy_info));
	return MNL_CB_OK;
}

static void start_for_rule(struct request *request, uint16_t type, const struct rule *rule)
{
	struct xfrm_userpolicy_id id = { .dir = rule->dir };

	memcpy(&id.sel, &rule->sel, sizeof(id.sel));
	request_start(request, NETLINK_XFRM, type, &id, sizeof(id));
}

/* There can be only one policy with a given selector and direction. */
static enum owner owner_of(const struct rule *rule)
{
	struct xfrm_userpolicy_info info = {};
	struct request request;

	start_for_rule(&request, XFRM_MSG_GETPOLICY, rule);
	if (!send_request(&request, copy_policy, &info))
		return NOBODY;
	return info.lft.soft_byte_limit == OUR_MARK && info.priority == rule->priority ?
	       US : OTHERS;
}

/*
 * Packets may arrive under any SA of the tunnel, but the template for sending names
 * one SPI.  Otherwise xfrm would take the SA that is newest by the wall clock.
 */
static void put_template(struct nlmsghdr *nlh, const struct nets *nets, const struct keys *keys)
{
	struct xfrm_user_tmpl tmpl = {
		.id.proto = IPPROTO_ESP,
		.family = nets->local.family,
		.reqid = nets_id(nets),
		.mode = XFRM_MODE_TUNNEL,
		.aalgos = ~0u,
		.ealgos = ~0u,
		.calgos = ~0u,
	};

	if (keys) {
		tmpl.family = keys->peer.any.sa_family;
		tmpl.saddr = endpoint_address(&keys->self);
		tmpl.id.daddr = endpoint_address(&keys->peer);
		tmpl.id.spi = htonl(keys->spi[OUT]);
	}
	mnl_attr_put(nlh, XFRMA_TMPL, sizeof(tmpl), &tmpl);
}

/* This is the only rule whose policy changes with the keys. */
static bool is_sending_rule(const struct rule *rule)
{
	return rule->kind == RULE_TUNNEL && rule->dir == XFRM_POLICY_OUT;
}

/* The kernel replaces a policy in one go, so no packet finds none. */
static void put_policy(const struct nets *nets, const struct rule *rule, const struct keys *keys)
{
	bool sends = is_sending_rule(rule);
	bool drops = rule->kind == RULE_BLOCK || (sends && !keys);
	struct xfrm_userpolicy_info info = {
		.lft = { OUR_MARK, XFRM_INF, XFRM_INF, XFRM_INF },
		.priority = rule->priority,
		.dir = rule->dir,
		.action = drops ? XFRM_POLICY_BLOCK : XFRM_POLICY_ALLOW,
	};
	struct request request;
	struct nlmsghdr *nlh;

	memcpy(&info.sel, &rule->sel, sizeof(info.sel));
	nlh = request_start(&request, NETLINK_XFRM, XFRM_MSG_UPDPOLICY, &info, sizeof(info));
	if (rule->kind == RULE_TUNNEL && !drops)
		put_template(nlh, nets, sends ? keys : NULL);
	send_request(&request, NULL, NULL);
}

static _Noreturn void refuse_to_replace(const struct rule *rule)
{
	static const char * const directions[] = { "in", "out", "fwd" };
	const struct xfrm_selector *sel = &rule->sel;
	const struct net src = make_net(sel->family, sel->saddr, sel->prefixlen_s);
	const struct net dst = make_net(sel->family, sel->daddr, sel->prefixlen_d);

	errx(EXIT_FAILURE, "the policy 'src %s dst %s dir %s' exists and is not this tunnel's; remove it with ip xfrm policy delete, or choose other networks",
	     src.text, dst.text, directions[rule->dir]);
}

bool policies_set(const struct nets *nets, const struct keys *keys)
{
	enum owner owners[MAX_RULES];
	bool missing = false;
	struct rules rules;

	list_rules(nets, &rules);
	for (unsigned int i = 0; i < rules.count; i++) {
		owners[i] = owner_of(&rules.rule[i]);
		if (owners[i] == OTHERS)
			refuse_to_replace(&rules.rule[i]);
		missing |= owners[i] == NOBODY;
	}
	for (unsigned int i = 0; i < rules.count; i++) {
		const struct rule *rule = &rules.rule[i];

		if (owners[i] == NOBODY || is_sending_rule(rule))
			put_policy(nets, rule, keys);
	}
	return missing;
}

static int visit_policy(const struct nlmsghdr *nlh, void *data)
{
	const struct visitor *visitor = data;
	struct xfrm_userpolicy_info info;
	struct nets nets;

	copy_policy(nlh, &info);
	if (info.lft.soft_byte_limit == OUR_MARK && info.dir == XFRM_POLICY_OUT &&
	    kind_of_priority(info.priority) == RULE_TUNNEL) {
		nets.local = make_net(info.sel.family, info.sel.saddr, info.sel.prefixlen_s);
		nets.remote = make_net(info.sel.family, info.sel.daddr, info.sel.prefixlen_d);
		visitor->visit(&nets, visitor->data);
	}
	return MNL_CB_OK;
}

void visit_tunnels(void (*visit)(const struct nets *nets, void *data), void *data)
{
	struct visitor visitor = { visit, data };
	struct request request;

	request_start_dump(&request, NETLINK_XFRM, XFRM_MSG_GETPOLICY);
	send_request(&request, visit_policy, &visitor);
}

static bool same_rule(const struct rule *a, const struct rule *b)
{
	return a->dir == b->dir && !memcmp(&a->sel, &b->sel, sizeof(a->sel));
}

static void note_shared_rules(const struct nets *nets, void *data)
{
	struct removal *removal = data;
	struct rules theirs;

	if (same_net(&nets->local, &removal->nets->local) &&
	    same_net(&nets->remote, &removal->nets->remote)) {
		removal->exists = true;
		return;
	}
	list_rules(nets, &theirs);
	for (unsigned int i = 0; i < removal->rules.count; i++)
		for (unsigned int j = 0; j < theirs.count; j++)
			removal->shared[i] |= same_rule(&removal->rules.rule[i], &theirs.rule[j]);
}

bool policies_remove(const struct nets *nets)
{
	struct removal removal = { .nets = nets };
	struct request request;

	list_rules(nets, &removal.rules);
	visit_tunnels(note_shared_rules, &removal);
	for (unsigned int i = removal.rules.count; i--;) {
		const struct rule *rule = &removal.rules.rule[i];

		if (removal.shared[i] || owner_of(rule) != US)
			continue;
		start_for_rule(&request, XFRM_MSG_DELPOLICY, rule);
		removal.exists |= send_request(&request, NULL, NULL);
	}
	return removal.exists;
}
