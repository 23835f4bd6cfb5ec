// SPDX-License-Identifier: GPL-2.0-only
/* Hands an SA to silver_cpfb_esp. */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <linux/genetlink.h>

#include <silver_cpfb/esp_netlink.h>
#include "../common/fail.h"
#include "netlink.h"
#include "sa.h"

static struct nlmsghdr *start_generic(struct request *request, uint16_t family, uint8_t cmd,
				      uint8_t version)
{
	const struct genlmsghdr genl = { .cmd = cmd, .version = version };

	return request_start(request, NETLINK_GENERIC, family, &genl, sizeof(genl));
}

static int on_family(const struct nlmsghdr *nlh, void *data)
{
	const struct nlattr *attr;
	uint16_t *family = data;

	mnl_attr_for_each(attr, nlh, GENL_HDRLEN)
		if (mnl_attr_get_type(attr) == CTRL_ATTR_FAMILY_ID)
			*family = mnl_attr_get_u16(attr);
	return MNL_CB_OK;
}

uint16_t find_esp_family(void)
{
	struct request request;
	struct nlmsghdr *nlh = start_generic(&request, GENL_ID_CTRL, CTRL_CMD_GETFAMILY, 1);
	uint16_t family = 0;

	mnl_attr_put_strz(nlh, CTRL_ATTR_FAMILY_NAME, SILVER_CPFB_ESP_GENL_NAME);
	if (request_send(&request, on_family, &family))
		set_failure("the module silver_cpfb_esp is not loaded; install it, or insmod silver_cpfb.ko and silver_cpfb_esp.ko");
	return family;
}

static void put_aead(struct nlmsghdr *nlh, const struct sa *sa)
{
	union {
		struct xfrm_algo_aead aead;
		char room[sizeof(struct xfrm_algo_aead) + KEYMAT_MAX];
	} u = { .room = {} };

	snprintf(u.aead.alg_name, sizeof(u.aead.alg_name), "%s", sa->aead);
	u.aead.alg_key_len = 8 * sa->keymat.len;
	u.aead.alg_icv_len = sa->icv_bits;
	memcpy(u.aead.alg_key, sa->keymat.bytes, sa->keymat.len);
	mnl_attr_put(nlh, XFRMA_ALG_AEAD, sizeof(u.aead) + sa->keymat.len, &u);
	explicit_bzero(&u, sizeof(u));
}

/*
 * xfrm has two structures for the replay state.  As ip(8) does, we use the older
 * one unless the SA has ESN or a window of more than 32 packets.
 */
static void put_info_and_replay(struct nlmsghdr *nlh, const struct sa *sa)
{
	struct xfrm_usersa_info info = sa->info;

	if (info.flags & XFRM_STATE_ESN || sa->replay_window > 32) {
		const struct xfrm_replay_state_esn esn = {
			.bmp_len = (sa->replay_window + 31) / 32,
			.replay_window = sa->replay_window,
			.seq = sa->seq,
			.seq_hi = sa->seq_hi,
			.oseq = sa->oseq,
			.oseq_hi = sa->oseq_hi,
		};

		mnl_attr_put(nlh, XFRMA_REPLAY_ESN_VAL, sizeof(esn), &esn);
	} else {
		const struct xfrm_replay_state replay = {
			.seq = sa->seq,
			.oseq = sa->oseq,
		};

		info.replay_window = sa->replay_window;
		mnl_attr_put(nlh, XFRMA_REPLAY_VAL, sizeof(replay), &replay);
	}
	mnl_attr_put(nlh, XFRMA_SA, sizeof(info), &info);
}

static void put_options(struct nlmsghdr *nlh, const struct sa *sa)
{
	if (sa->encap.encap_type)
		mnl_attr_put(nlh, XFRMA_ENCAP, sizeof(sa->encap), &sa->encap);
	if (sa->mark.m)
		mnl_attr_put(nlh, XFRMA_MARK, sizeof(sa->mark), &sa->mark);
	if (sa->output_mark.m) {
		mnl_attr_put_u32(nlh, XFRMA_SET_MARK, sa->output_mark.v);
		mnl_attr_put_u32(nlh, XFRMA_SET_MARK_MASK, sa->output_mark.m);
	}
	if (sa->extra_flags)
		mnl_attr_put_u32(nlh, XFRMA_SA_EXTRA_FLAGS, sa->extra_flags);
	if (sa->if_id)
		mnl_attr_put_u32(nlh, XFRMA_IF_ID, sa->if_id);
	if (sa->tfcpad)
		mnl_attr_put_u32(nlh, XFRMA_TFCPAD, sa->tfcpad);
	if (sa->dir)
		mnl_attr_put_u8(nlh, SILVER_CPFB_ESP_ATTR_DIR, sa->dir);
	if (sa->per_cpu)
		mnl_attr_put_u32(nlh, SILVER_CPFB_ESP_ATTR_PCPU, sa->cpu);
}

bool add_sa(const struct sa *sa)
{
	uint16_t family = find_esp_family();
	struct request request;
	struct nlmsghdr *nlh;
	int error;

	if (!family)
		return false;
	nlh = start_generic(&request, family, SILVER_CPFB_ESP_CMD_NEWSA,
			    SILVER_CPFB_ESP_GENL_VERSION);
	put_info_and_replay(nlh, sa);
	put_options(nlh, sa);
	put_aead(nlh, sa);
	error = request_send(&request, NULL, NULL);

	if (error == EPERM)
		return fail("adding an SA needs CAP_NET_ADMIN over this network namespace; run as root");
	if (error)
		return fail("the kernel refused the SA: %s", request.refusal);
	return true;
}

void send_sa(const struct sa *sa)
{
	if (!add_sa(sa))
		errx(EXIT_FAILURE, "%s", failure());
}
