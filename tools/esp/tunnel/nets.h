/* SPDX-License-Identifier: GPL-2.0-only */
/* The two networks of a tunnel.  In a network namespace, they are also its name. */
#ifndef NETS_H
#define NETS_H

#include <arpa/inet.h>
#include <stdbool.h>
#include <stdint.h>

#include <linux/xfrm.h>

struct net {
	xfrm_address_t address;		/* the bits after the prefix are zero */
	uint8_t prefix;
	uint16_t family;
	char text[INET6_ADDRSTRLEN + sizeof("/128")];
};

struct nets {
	struct net local, remote;
};

struct net make_net(uint16_t family, xfrm_address_t address, uint8_t prefix);
bool same_net(const struct net *a, const struct net *b);
bool net_is_inside(const struct net *inner, const struct net *outer);

/* Selects the packets from @src to @dst.  Either may be NULL, for any address. */
void select_traffic(struct xfrm_selector *sel, const struct net *src, const struct net *dst);

/* A number that stands for the tunnel: the reqid of its SAs.  It is never 0. */
uint32_t nets_id(const struct nets *nets);

#endif /* NETS_H */
