/* SPDX-License-Identifier: GPL-2.0-only */
/* From an AEAD request to the struct sc_msg that a cipher takes. */
#ifndef SC_GLUE_LOCATE_H
#define SC_GLUE_LOCATE_H

#include "aead.h"
#include "cursor.h"

/* ESP's AD is the SPI, a sequence number of 32 or 64 bits, and the IV. */
#define SC_ESP_ASSOCLEN		16
#define SC_ESP_ESN_ASSOCLEN	20

/* AD that is not contiguous is copied together if it is no longer than this. */
#define SC_GATHERED_AD_SIZE	64

/* Room for what a message needs and its request does not have in one piece. */
struct sc_extras {
	u8 nonce[SC_MAX_NONCE_SIZE];	/* It may hold the salt, so wipe it. */
	u8 ad[SC_GATHERED_AD_SIZE];
} __aligned(16);

/*
 * Fills in the nonce and the lengths of @msg, and says whether they are valid.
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

/* The address of the next @len bytes, or NULL if they are not in one segment. */
static __always_inline u8 *sc_take(struct sc_cursor *cur, u32 len)
{
	u8 *addr;

	if (!sc_cursor_seek(cur) || cur->sg->length - cur->pos < len)
		return NULL;
	addr = sc_cursor_map(cur);
	cur->pos += len;
	return addr;
}

/* Copies the next @len bytes to @buf, and says whether the list had them. */
static __always_inline bool sc_gather(struct sc_cursor *cur, u8 *buf, u32 len)
{
	u32 n;

	for (; len; len -= n, buf += n, cur->pos += n) {
		if (!sc_cursor_seek(cur))
			return false;
		n = min_t(u32, len, cur->sg->length - cur->pos);
		sc_copy_few(buf, sc_cursor_map(cur), n);
	}
	return true;
}

/*
 * Whether the request has a message, fits one section, and lies in the first
 * segment of each list.
 */
static __always_inline bool sc_is_linear(const struct aead_request *req, u32 tag_len,
					 enum sc_direction dir)
{
	u64 in = (u64)req->assoclen + req->cryptlen;

	return SC_DIRECT_MAP && req->cryptlen > (dir == SC_ENCRYPT ? 0 : tag_len) &&
	       in <= SC_SECTION_SIZE && req->src && req->src->length >= in && req->dst &&
	       req->dst->length >= (dir == SC_ENCRYPT ? in + tag_len : in - tag_len);
}

/* After sc_parse() of such a request, fills in the rest of @msg.  Returns the tag's address. */
static __always_inline u8 *sc_locate_linear(struct sc_msg *msg, const struct aead_request *req,
					    enum sc_direction dir)
{
	u8 *src = sg_virt(req->src), *dst = src;

	if (req->dst != req->src)
		dst = sg_virt(req->dst);
	msg->ad = src;
	msg->src = src + req->assoclen;
	msg->dst = dst + req->assoclen;
	return (dir == SC_ENCRYPT ? dst : src) + req->assoclen + msg->len;
}

/*
 * After sc_parse(), finds or gathers the AD, and leaves @src at the start of the
 * message.  It also fails if the message is empty, as the lists may then have no page.
 */
static __always_inline bool sc_locate_ad(struct sc_msg *msg, u8 buf[SC_GATHERED_AD_SIZE],
					 const struct aead_request *req, struct sc_cursor *src)
{
	if (!SC_DIRECT_MAP || unlikely(!msg->len || !req->src))
		return false;

	*src = (struct sc_cursor){ req->src, 0 };
	if (req->src->length >= msg->ad_len) {
		msg->ad = msg->ad_len ? sg_virt(req->src) : NULL;
		src->pos = req->assoclen;
		return true;
	}
	if (msg->ad_len > SC_GATHERED_AD_SIZE || !sc_gather(src, buf, msg->ad_len))
		return false;
	msg->ad = buf;
	src->pos += req->assoclen - msg->ad_len;
	return true;
}

/*
 * After sc_locate_ad(), fills in the rest of @msg and returns the tag's address.
 * The message and the tag may lie apart, as dm-crypt has them.  Returns NULL if
 * either is not contiguous, or if a list is too short.
 */
static __always_inline u8 *sc_locate_message(struct sc_msg *msg, const struct aead_request *req,
					     struct sc_cursor src, u32 tag_len,
					     enum sc_direction dir)
{
	struct sc_cursor dst = { req->dst, req->assoclen };

	msg->src = sc_take(&src, msg->len);
	if (!msg->src)
		return NULL;
	msg->dst = sc_take(&dst, msg->len);
	if (!msg->dst)
		return NULL;
	return sc_take(dir == SC_ENCRYPT ? &dst : &src, tag_len);
}

/* Must follow the writing of a message that was located. */
static __always_inline void sc_flush_output(const struct sc_msg *msg, const u8 *tag, u32 tag_len,
					    enum sc_direction dir)
{
	sc_flush(msg->dst, msg->len);
	if (dir == SC_ENCRYPT)
		sc_flush(tag, tag_len);
}

#endif /* SC_GLUE_LOCATE_H */
