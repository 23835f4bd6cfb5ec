/* SPDX-License-Identifier: GPL-2.0-only */
/* The nonce and the lengths of an AEAD request, as a cipher takes them. */
#ifndef SC_GLUE_PARSE_H
#define SC_GLUE_PARSE_H

#include <linux/unaligned.h>

#include "aead.h"

/* ESP's AD is the SPI, a sequence number of 32 or 64 bits, and the IV. */
#define SC_ESP_ASSOCLEN		16
#define SC_ESP_ESN_ASSOCLEN	20

/*
 * Fills in the nonce and the lengths of @msg, and says whether they are valid.
 * @nonce may be given the salt, so the caller wipes it.
 *
 * A nonce is stored as two 64-bit halves, and the assembly loads it in the same
 * way.  A load that spans two stores would have to wait for them to retire.
 */
static __always_inline bool sc_parse(struct sc_msg *msg, u8 nonce[SC_MAX_NONCE_SIZE],
				     const struct aead_request *req, const struct sc_ctx *ctx,
				     u32 tag_len, enum sc_direction dir)
{
	u64 low, high;

	msg->nonce = req->iv;
	msg->nonce_len = ctx->nonce_size;
	msg->ad_len = req->assoclen;
	msg->len = req->cryptlen;

	if (dir == SC_DECRYPT) {
		if (unlikely(msg->len < tag_len))
			return false;
		msg->len -= tag_len;
	}

	if (ctx->iv_rule == SC_IV_NONCE)
		return true;

	if (ctx->iv_rule == SC_IV_FOLDED) {
		high = get_unaligned_le64(req->iv + 8);
		low = get_unaligned_le64(req->iv) ^ (high & 0xffULL << 56);
	} else {
		if (unlikely(msg->ad_len != SC_ESP_ASSOCLEN && msg->ad_len != SC_ESP_ESN_ASSOCLEN))
			return false;
		msg->ad_len -= SC_ESP_IV_SIZE;
		low = get_unaligned_le64(ctx->salt);
		high = get_unaligned_le64(req->iv);
		if (ctx->salt_size == 4) {
			low = (u32)low | high << 32;
			high >>= 32;
		}
	}
	put_unaligned_le64(low, nonce);
	put_unaligned_le64(high, nonce + 8);
	msg->nonce = nonce;
	return true;
}

#endif /* SC_GLUE_PARSE_H */
