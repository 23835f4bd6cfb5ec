// SPDX-License-Identifier: GPL-2.0-only
/* Parses the words of "add", which are those of "ip xfrm state add". */
#include <err.h>
#include <stddef.h>
#include <string.h>

#include <linux/udp.h>

#include <silver_cpfb/esp_netlink.h>
#include "sa.h"

/* This is TCP_ENCAP_ESPINTCP, which some distributions' headers lack. */
#define ENCAP_ESPINTCP 7

/* Stands in sa->replay_window until the words give a size. */
#define WINDOW_NOT_GIVEN UINT32_MAX

#define LIMIT(member) offsetof(struct xfrm_lifetime_cfg, member)

static const struct choice protocols[] = {
	{ "esp", IPPROTO_ESP },
	{}
};

static const struct choice modes[] = {
	{ "transport", XFRM_MODE_TRANSPORT },
	{ "tunnel", XFRM_MODE_TUNNEL },
	{ "beet", XFRM_MODE_BEET },
	{}
};

static const struct choice directions[] = {
	{ "in", SILVER_CPFB_ESP_DIR_IN },
	{ "out", SILVER_CPFB_ESP_DIR_OUT },
	{}
};

static const struct choice flags[] = {
	{ "noecn", XFRM_STATE_NOECN },
	{ "decap-dscp", XFRM_STATE_DECAP_DSCP },
	{ "nopmtudisc", XFRM_STATE_NOPMTUDISC },
	{ "wildrecv", XFRM_STATE_WILDRECV },
	{ "icmp", XFRM_STATE_ICMP },
	{ "af-unspec", XFRM_STATE_AF_UNSPEC },
	{ "align4", XFRM_STATE_ALIGN4 },
	{ "esn", XFRM_STATE_ESN },
	{}
};

static const struct choice extra_flags[] = {
	{ "dont-encap-dscp", XFRM_SA_XFLAG_DONT_ENCAP_DSCP },
	{ "oseq-may-wrap", XFRM_SA_XFLAG_OSEQ_MAY_WRAP },
	{}
};

static const struct choice limits[] = {
	{ "time-soft", LIMIT(soft_add_expires_seconds) },
	{ "time-hard", LIMIT(hard_add_expires_seconds) },
	{ "time-use-soft", LIMIT(soft_use_expires_seconds) },
	{ "time-use-hard", LIMIT(hard_use_expires_seconds) },
	{ "byte-soft", LIMIT(soft_byte_limit) },
	{ "byte-hard", LIMIT(hard_byte_limit) },
	{ "packet-soft", LIMIT(soft_packet_limit) },
	{ "packet-hard", LIMIT(hard_packet_limit) },
	{}
};

static const struct choice encapsulations[] = {
	{ "espinudp", UDP_ENCAP_ESPINUDP },
	{ "espinudp-nonike", UDP_ENCAP_ESPINUDP_NON_IKE },
	{ "espintcp", ENCAP_ESPINTCP },
	{}
};

static uint32_t need_u32(struct words *w)
{
	return need_number(w, UINT32_MAX);
}

static unsigned int need_flags(struct words *w, const struct choice *choices)
{
	unsigned int all = need_choice(w, choices);
	unsigned int one;

	while (take_choice(w, choices, &one))
		all |= one;
	return all;
}

static void parse_aead(struct words *w, struct sa *sa)
{
	if (sa->aead)
		errx(EXIT_USAGE, "give aead only once");
	sa->aead = need_word(w, "a name, keying material and an ICV length");
	parse_keymat(w, &sa->keymat);
	w->keyword = "the ICV length of aead";
	sa->icv_bits = need_u32(w);
}

static void parse_mark(struct words *w, struct xfrm_mark *mark)
{
	mark->v = need_u32(w);
	mark->m = take(w, "mask") ? need_u32(w) : UINT32_MAX;
}

static void parse_limit(struct words *w, struct xfrm_lifetime_cfg *lft)
{
	unsigned int offset = need_choice(w, limits);
	uint64_t value = need_number(w, UINT64_MAX);

	memcpy((char *)lft + offset, &value, sizeof(value));
}

static void parse_encap(struct words *w, struct xfrm_encap_tmpl *encap)
{
	uint16_t family = AF_UNSPEC;

	encap->encap_type = need_choice(w, encapsulations);
	encap->encap_sport = htons(need_number(w, UINT16_MAX));
	encap->encap_dport = htons(need_number(w, UINT16_MAX));
	need_address(w, &family, &encap->encap_oa, NULL);
}

static void parse_cpu(struct words *w, struct sa *sa)
{
	sa->cpu = need_u32(w);
	sa->per_cpu = true;
}

static bool take_id(struct words *w, struct xfrm_usersa_info *info)
{
	if (take(w, "src"))
		need_address(w, &info->family, &info->saddr, NULL);
	else if (take(w, "dst"))
		need_address(w, &info->family, &info->id.daddr, NULL);
	else if (take(w, "proto"))
		info->id.proto = need_choice(w, protocols);
	else if (take(w, "spi"))
		info->id.spi = htonl(need_u32(w));
	else
		return false;
	return true;
}

static bool take_replay(struct words *w, struct sa *sa)
{
	if (take(w, "replay-window"))
		sa->replay_window = need_number(w, XFRMA_REPLAY_ESN_MAX);
	else if (take(w, "replay-seq"))
		sa->seq = need_u32(w);
	else if (take(w, "replay-seq-hi"))
		sa->seq_hi = need_u32(w);
	else if (take(w, "replay-oseq"))
		sa->oseq = need_u32(w);
	else if (take(w, "replay-oseq-hi"))
		sa->oseq_hi = need_u32(w);
	else
		return false;
	return true;
}

static bool take_option(struct words *w, struct sa *sa)
{
	if (take(w, "aead"))
		parse_aead(w, sa);
	else if (take(w, "mode"))
		sa->info.mode = need_choice(w, modes);
	else if (take(w, "mark"))
		parse_mark(w, &sa->mark);
	else if (take(w, "output-mark"))
		parse_mark(w, &sa->output_mark);
	else if (take(w, "reqid"))
		sa->info.reqid = need_u32(w);
	else if (take(w, "seq"))
		sa->info.seq = htonl(need_u32(w));	/* ip(8) swaps the bytes too. */
	else if (take(w, "flag"))
		sa->info.flags |= need_flags(w, flags);
	else if (take(w, "extra-flag"))
		sa->extra_flags |= need_flags(w, extra_flags);
	else if (take(w, "sel"))
		parse_selector(w, &sa->info.sel);
	else if (take(w, "limit"))
		parse_limit(w, &sa->info.lft);
	else if (take(w, "encap"))
		parse_encap(w, &sa->encap);
	else if (take(w, "if_id"))
		sa->if_id = need_u32(w);
	else if (take(w, "tfcpad"))
		sa->tfcpad = need_u32(w);
	else if (take(w, "dir"))
		sa->dir = need_choice(w, directions);
	else if (take(w, "pcpu-num"))
		parse_cpu(w, sa);
	else
		return false;
	return true;
}

static void reject(const char *word)
{
	static const char * const not_here[] = {
		"enc", "auth", "auth-trunc", "comp", "coa", "ctx", "offload", NULL
	};

	for (const char * const *p = not_here; *p; p++)
		if (!strcmp(word, *p))
			errx(EXIT_USAGE, "%s is not available for these SAs; leave it out", word);
	reject_word(word);
}

/*
 * With ESN, or above 32 packets, xfrm finds a packet's bit in the window by
 * taking a 32-bit number modulo the size.  When that number wraps, as it does
 * for an SA's first packet, any size but a power of two gives the wrong bit, and
 * the packet can be accepted twice.
 */
static uint32_t safe_window(const struct sa *sa)
{
	uint32_t size = sa->replay_window;

	if (size == WINDOW_NOT_GIVEN)
		return sa->dir == SILVER_CPFB_ESP_DIR_OUT ? 0 : DEFAULT_REPLAY_WINDOW;
	if (size > 32 || sa->info.flags & XFRM_STATE_ESN)
		while (size & (size - 1))
			size++;
	return size;
}

void parse_sa(struct words *w, struct sa *sa)
{
	struct xfrm_usersa_info *info = &sa->info;
	const xfrm_address_t none = {};

	info->lft = DEFAULT_LIMITS;
	sa->replay_window = WINDOW_NOT_GIVEN;

	while (*w->next)
		if (!take_id(w, info) && !take_replay(w, sa) && !take_option(w, sa))
			reject(*w->next);

	if (!memcmp(&info->id.daddr, &none, sizeof(none)) || !info->id.proto ||
	    !info->id.spi)
		errx(EXIT_USAGE, "identify the SA with: src ADDR dst ADDR proto esp spi SPI (not 0)");
	if (!sa->aead)
		errx(EXIT_USAGE, "choose the cipher with: aead NAME KEYMAT ICV-BITS");
	if ((sa->seq_hi || sa->oseq_hi) && !(info->flags & XFRM_STATE_ESN))
		errx(EXIT_USAGE, "replay-seq-hi and replay-oseq-hi need flag esn");
	sa->replay_window = safe_window(sa);
}
