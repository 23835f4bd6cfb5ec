// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "nets.h"

#define FNV_BASIS	2166136261u
#define FNV_PRIME	16777619u

struct net make_net(uint16_t family, xfrm_address_t address, uint8_t prefix)
{
	struct net net = { .family = family, .prefix = prefix };
	char text[INET6_ADDRSTRLEN];

	for (unsigned int bit = prefix; bit < 128; bit++)
		address.in6.s6_addr[bit / 8] &= ~(0x80 >> bit % 8);
	net.address = address;
	inet_ntop(family, &address, text, sizeof(text));
	snprintf(net.text, sizeof(net.text), "%s/%u", text, prefix);
	return net;
}

bool same_net(const struct net *a, const struct net *b)
{
	return !strcmp(a->text, b->text);
}

bool net_is_inside(const struct net *inner, const struct net *outer)
{
	const struct net widened = make_net(inner->family, inner->address, outer->prefix);

	return inner->prefix > outer->prefix && same_net(&widened, outer);
}

void select_traffic(struct xfrm_selector *sel, const struct net *src, const struct net *dst)
{
	/* The kernel compares selectors byte for byte, padding included. */
	memset(sel, 0, sizeof(*sel));
	sel->family = (src ?: dst)->family;
	if (src) {
		sel->saddr = src->address;
		sel->prefixlen_s = src->prefix;
	}
	if (dst) {
		sel->daddr = dst->address;
		sel->prefixlen_d = dst->prefix;
	}
}

static uint32_t hash_text(uint32_t hash, const char *text)
{
	do
		hash = (hash ^ (uint8_t)*text) * FNV_PRIME;
	while (*text++);
	return hash;
}

/* The top bit also keeps it clear of the small numbers that IKE daemons and people choose. */
uint32_t nets_id(const struct nets *nets)
{
	return hash_text(hash_text(FNV_BASIS, nets->local.text), nets->remote.text) | 1u << 31;
}
