// SPDX-License-Identifier: GPL-2.0-only
/* Parses the words after "sel", which ip-xfrm(8) calls a SELECTOR. */
#include <arpa/inet.h>
#include <ctype.h>
#include <err.h>
#include <net/if.h>
#include <netdb.h>

#include "sa.h"

static int need_device(struct words *w)
{
	const char *name = need_word(w, "a device");
	int index = if_nametoindex(name);

	if (!index)
		errx(EXIT_USAGE, "no device '%s' in this network namespace; see ip link",
		     unless_key(name));
	return index;
}

static uint8_t need_protocol(struct words *w)
{
	const struct protoent *entry;
	const char *name;

	if (*w->next && isdigit((unsigned char)**w->next))
		return need_number(w, UINT8_MAX);

	name = need_word(w, "a protocol");
	entry = getprotobyname(name);
	if (!entry)
		errx(EXIT_USAGE, "no protocol '%s' in /etc/protocols; give its number",
		     unless_key(name));
	return entry->p_proto;
}

static uint32_t need_gre_key(struct words *w)
{
	struct in_addr quad;

	if (*w->next && inet_pton(AF_INET, *w->next, &quad) == 1) {
		w->next++;
		return ntohl(quad.s_addr);
	}
	return need_number(w, UINT32_MAX);
}

static void set_port(uint16_t *port, uint16_t *mask, uint16_t value)
{
	*port = htons(value);
	*mask = UINT16_MAX;
}

/* xfrm keeps ICMP types and codes, and GRE keys, in the place of the ports. */
static bool take_port(struct words *w, struct xfrm_selector *sel)
{
	uint32_t key;

	switch (sel->proto) {
	case IPPROTO_TCP:
	case IPPROTO_UDP:
	case IPPROTO_SCTP:
	case IPPROTO_DCCP:
		if (take(w, "sport"))
			set_port(&sel->sport, &sel->sport_mask, need_number(w, UINT16_MAX));
		else if (take(w, "dport"))
			set_port(&sel->dport, &sel->dport_mask, need_number(w, UINT16_MAX));
		else
			return false;
		return true;
	case IPPROTO_ICMP:
	case IPPROTO_ICMPV6:
	case IPPROTO_MH:
		if (take(w, "type"))
			set_port(&sel->sport, &sel->sport_mask, need_number(w, UINT8_MAX));
		else if (take(w, "code"))
			set_port(&sel->dport, &sel->dport_mask, need_number(w, UINT8_MAX));
		else
			return false;
		return true;
	case IPPROTO_GRE:
		if (!take(w, "key"))
			return false;
		key = need_gre_key(w);
		set_port(&sel->sport, &sel->sport_mask, key >> 16);
		set_port(&sel->dport, &sel->dport_mask, key);
		return true;
	}
	return false;
}

void parse_selector(struct words *w, struct xfrm_selector *sel)
{
	for (;;) {
		if (take(w, "src"))
			need_address(w, &sel->family, &sel->saddr, &sel->prefixlen_s);
		else if (take(w, "dst"))
			need_address(w, &sel->family, &sel->daddr, &sel->prefixlen_d);
		else if (take(w, "dev"))
			sel->ifindex = need_device(w);
		else if (take(w, "proto"))
			sel->proto = need_protocol(w);
		else if (!take_port(w, sel))
			return;
	}
}
