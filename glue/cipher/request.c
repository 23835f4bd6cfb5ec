// SPDX-License-Identifier: GPL-2.0-only
/*
 * The crypto API's entry points, and the two ways to serve a request with a
 * single call of the cipher.
 *
 * A request whose message is contiguous, and that fits one section, is served
 * where it lies.  A packet in fragments is copied together first: that costs
 * less than a step of the cipher for each fragment and for each block that
 * straddles two.  Any other request is walked.
 */
#include "locate.h"
#include "request.h"
#include "section.h"

/*
 * The longest message that is copied.  It is enough for an Ethernet frame,
 * except on 32-bit kernels, whose stack is too small for that.
 */
#define MAX_COPIED	(IS_ENABLED(CONFIG_64BIT) ? 1536 : 512)

/* This is no error number: the request is yet to be served. */
#define NOT_SERVED	1

static __always_inline bool fpu_is_ready(const struct sc_ctx *ctx)
{
	return !ctx->wants_fpu || likely(sc_fpu_usable());
}

static __always_inline int call_cipher(const struct sc_aead *aead, const struct sc_msg *msg,
				       u8 *tag, u32 tag_len, enum sc_direction dir)
{
	if (dir == SC_DECRYPT)
		return sc_open_sized(aead->ops, &aead->key, msg, tag, tag_len);
	sc_seal_sized(aead->ops, &aead->key, msg, tag, tag_len);
	return 0;
}

static __always_inline void take_fpu(const struct sc_ctx *ctx, struct sc_fpu *fpu)
{
	if (ctx->wants_fpu)
		sc_fpu_begin(fpu);
}

static __always_inline void release_fpu(const struct sc_ctx *ctx, struct sc_fpu *fpu)
{
	if (ctx->wants_fpu)
		sc_fpu_end(fpu);
}

/* Serves a message that has been located. */
static __always_inline int crypt_located(const struct sc_ctx *ctx, const struct sc_msg *msg,
					 u8 *tag, u32 tag_len, enum sc_direction dir)
{
	int err = call_cipher(&ctx->aead, msg, tag, tag_len, dir);

	sc_flush_output(msg, tag, tag_len, dir);
	return err;
}

/* Copies between @buf and the next @len bytes of a list that is long enough. */
static __always_inline void copy_fragments(const struct sc_impl *impl, struct sc_cursor cur,
					   u8 *buf, u32 len, bool to_list)
{
	u32 n;

	for (; len; len -= n, buf += n) {
		u8 *addr, *from, *to;

		n = sc_cursor_span(&cur, len);
		addr = sc_cursor_map(&cur);
		from = to_list ? buf : addr;
		to = to_list ? addr : buf;
		if (n < SC_MIN_COPY_SIZE)
			sc_copy_few(to, from, n);
		else if (impl->copy)
			impl->copy(to, from, n);
		else
			memcpy(to, from, n);
		sc_cursor_unmap(&cur, addr, n, to_list);
	}
}

/*
 * Serves a message that starts at @src.  It is not inline, so that the buffer is
 * on the stack only when it is needed.
 */
static noinline int crypt_copied(const struct aead_request *req, const struct sc_ctx *ctx,
				 struct sc_msg *msg, struct sc_cursor src, u32 tag_len,
				 enum sc_direction dir)
{
	u32 in_len = req->cryptlen, out_len = msg->len + (dir == SC_ENCRYPT ? tag_len : 0);
	u8 room[MAX_COPIED + SC_TAG_SIZE + 31] __uninitialized;
	struct sc_cursor dst = { req->dst, req->assoclen };
	const struct sc_impl *impl = ctx->aead.impl;
	u8 *buf = PTR_ALIGN(&room[0], 32), *in, *out;
	int err;

	/* One check is enough for a request in place. */
	if (req->src == req->dst ? !sc_cursor_has(src, max(in_len, out_len)) :
	    !sc_cursor_has(src, in_len) || !sc_cursor_has(dst, out_len))
		return -EINVAL;
	in = sc_take(&src, in_len) ?: buf;
	out = sc_take(&dst, out_len) ?: buf;
	msg->src = in;
	msg->dst = out;

	if (in == buf)
		copy_fragments(impl, src, buf, in_len, false);
	err = call_cipher(&ctx->aead, msg, (dir == SC_ENCRYPT ? out : in) + msg->len, tag_len, dir);
	if (out == buf)
		copy_fragments(impl, dst, buf, out_len, true);
	else
		sc_flush(out, out_len);

	/* Only plaintext needs wiping, and encryption within the buffer leaves none. */
	if (dir == SC_DECRYPT ? out == buf : in == buf && out != buf)
		sc_impl_wipe(impl, buf, round_up(msg->len, SC_MIN_COPY_SIZE));
	return err;
}

static __always_inline int crypt_scattered(struct aead_request *req, const struct sc_ctx *ctx,
					   u32 tag_len, enum sc_direction dir)
{
	struct sc_extras extras __uninitialized;
	struct sc_msg msg __uninitialized;
	struct sc_fpu fpu __uninitialized;
	int err = NOT_SERVED;
	struct sc_cursor src;
	u8 *tag;

	if ((u64)req->assoclen + req->cryptlen > SC_SECTION_SIZE || !fpu_is_ready(ctx) ||
	    !sc_parse(&msg, extras.nonce, req, ctx, tag_len, dir) ||
	    !sc_locate_ad(&msg, extras.ad, req, &src))
		goto out;
	tag = sc_locate_message(&msg, req, src, tag_len, dir);
	if (!tag && msg.len > MAX_COPIED)
		goto out;

	take_fpu(ctx, &fpu);
	if (tag)
		err = crypt_located(ctx, &msg, tag, tag_len, dir);
	else
		err = crypt_copied(req, ctx, &msg, src, tag_len, dir);
	release_fpu(ctx, &fpu);
out:
	memzero_explicit(extras.nonce, sizeof(extras.nonce));
	return err == NOT_SERVED ? sc_walk(req, ctx, tag_len, dir, req->base.flags) : err;
}

/* These two are not inline, so that a linear request does not pay for their registers. */
static noinline int encrypt_scattered(struct aead_request *req, const struct sc_ctx *ctx,
				      u32 tag_len)
{
	return crypt_scattered(req, ctx, tag_len, SC_ENCRYPT);
}

static noinline int decrypt_scattered(struct aead_request *req, const struct sc_ctx *ctx,
				      u32 tag_len)
{
	return crypt_scattered(req, ctx, tag_len, SC_DECRYPT);
}

static __always_inline int crypt_linear(struct aead_request *req, const struct sc_ctx *ctx,
					u32 tag_len, enum sc_direction dir)
{
	u8 nonce[SC_MAX_NONCE_SIZE] __uninitialized;
	struct sc_msg msg __uninitialized;
	struct sc_fpu fpu __uninitialized;
	u8 *tag;
	int err;

	if (!sc_parse(&msg, nonce, req, ctx, tag_len, dir))
		return -EINVAL;
	tag = sc_locate_linear(&msg, req, dir);
	take_fpu(ctx, &fpu);
	err = crypt_located(ctx, &msg, tag, tag_len, dir);
	release_fpu(ctx, &fpu);
	memzero_explicit(nonce, sizeof(nonce));
	return err;
}

static __always_inline int crypt(struct aead_request *req, enum sc_direction dir)
{
	struct crypto_aead *tfm = crypto_aead_reqtfm(req);
	const struct sc_ctx *ctx = crypto_aead_ctx(tfm);
	u32 tag_len = crypto_aead_authsize(tfm);

	if (likely(sc_is_linear(req, tag_len, dir) && fpu_is_ready(ctx)))
		return crypt_linear(req, ctx, tag_len, dir);
	return dir == SC_ENCRYPT ? encrypt_scattered(req, ctx, tag_len) :
				   decrypt_scattered(req, ctx, tag_len);
}

int sc_aead_encrypt(struct aead_request *req)
{
	return crypt(req, SC_ENCRYPT);
}

int sc_aead_decrypt(struct aead_request *req)
{
	return crypt(req, SC_DECRYPT);
}
