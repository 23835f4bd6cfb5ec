/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The safe calls, which the module and the library share.  They check sizes,
 * compare the tag in constant time, and erase the plaintext if it is wrong.
 *
 * The caller makes sure that the implementation's registers may be used.  Most
 * of this is inline, because a function call would slow a short message by a
 * few percent.
 */
#ifndef SC_AEAD_H
#define SC_AEAD_H

#include "impl.h"
#include "pacer.h"

/* A cipher with its key.  Messages only read it, so any number can share it. */
struct sc_aead {
	struct sc_key key;
	const struct sc_cipher *cipher;
	const struct sc_impl *impl;
	const struct sc_ops *ops;
};

static inline bool sc_key_size_ok(const struct sc_cipher *cipher, u32 len)
{
	return len == cipher->min_key_size || len == cipher->max_key_size;
}

static inline bool sc_nonce_size_ok(const struct sc_cipher *cipher, u32 len)
{
	return len >= cipher->min_nonce_size && len <= cipher->max_nonce_size;
}

static inline bool sc_tag_size_ok(u32 len)
{
	return len >= SC_MIN_TAG_SIZE && len <= SC_TAG_SIZE;
}

/*
 * Gives a new key to an @aead whose other fields are set.  All implementations
 * expand a key alike, so @expander may be any that can run.  Returns -EINVAL,
 * and changes nothing, if the key has a wrong size.
 */
static __always_inline int sc_change_key(struct sc_aead *aead, const struct sc_impl *expander,
					 const u8 *key, u32 len)
{
	if (!sc_key_size_ok(aead->cipher, len))
		return -EINVAL;
	/* A short key must not leave the end of a long one's schedule behind. */
	if (aead->key.rounds > SC_AES128_ROUNDS)
		memzero_explicit(&aead->key, sizeof(aead->key));
	expander->expand_key(&aead->key, key, len);
	return 0;
}

/* Sets all of @aead but its key.  @impl must supply the cipher. */
void sc_aead_init(struct sc_aead *aead, const struct sc_cipher *cipher,
		  const struct sc_impl *impl);

/*
 * Fills in @aead.  Returns -EINVAL if the key has a wrong size or @impl lacks
 * the cipher.  The caller wipes @aead after its last use.
 */
int sc_set_key(struct sc_aead *aead, const struct sc_cipher *cipher,
	       const struct sc_impl *impl, const u8 *key, u32 len);

/*
 * Tags have 8 to 16 bytes, so their first and last eight cover them.  That
 * needs neither a loop nor a call.
 */
static __always_inline void sc_copy_tag(u8 *dst, const u8 *src, u32 len)
{
	put_unaligned_le64(get_unaligned_le64(src), dst);
	put_unaligned_le64(get_unaligned_le64(src + len - 8), dst + len - 8);
}

static __always_inline bool sc_tags_differ(const u8 *a, const u8 *b, u32 len)
{
	u64 diff = get_unaligned_le64(a) ^ get_unaligned_le64(b);

	OPTIMIZER_HIDE_VAR(diff);
	diff |= get_unaligned_le64(a + len - 8) ^ get_unaligned_le64(b + len - 8);
	OPTIMIZER_HIDE_VAR(diff);
	return diff;
}

static __always_inline bool sc_words_differ(struct sc_tag_words a, struct sc_tag_words b)
{
	u64 diff = a.low ^ b.low;

	OPTIMIZER_HIDE_VAR(diff);
	diff |= a.high ^ b.high;
	OPTIMIZER_HIDE_VAR(diff);
	return diff;
}

/* Zeroes @len bytes of some kind of output, and returns the place that follows them. */
typedef void *sc_zero_t(void *output, u32 len);

void *sc_zero_buffer(void *output, u32 len);
void sc_erase(sc_zero_t *zero, void *output, u32 len, struct sc_pacer *pacer);

/*
 * Ends a decryption that has computed the tag @right, and wipes that.  If @tag
 * differs, @zero erases the @len bytes of plaintext at @output.
 */
static __always_inline int sc_verify_output(sc_zero_t *zero, void *output, u32 len,
					    u8 right[SC_TAG_SIZE], const u8 *tag, u32 tag_len,
					    struct sc_pacer *pacer)
{
	bool forged = sc_tags_differ(right, tag, tag_len);

	memzero_explicit(right, SC_TAG_SIZE);
	if (!forged)
		return 0;
	sc_erase(zero, output, len, pacer);
	return -EBADMSG;
}

/* The same for a contiguous message. */
static __always_inline int sc_verify(const struct sc_msg *msg, u8 right[SC_TAG_SIZE],
				     const u8 *tag, u32 tag_len, struct sc_pacer *pacer)
{
	return sc_verify_output(sc_zero_buffer, msg->dst, msg->len, right, tag, tag_len, pacer);
}

/* sc_seal() and sc_open() for a caller that has checked the sizes beforehand. */
static __always_inline void sc_seal_sized(const struct sc_ops *ops, const struct sc_key *key,
					  const struct sc_msg *msg, u8 *tag, u32 tag_len)
{
	u8 full[SC_TAG_SIZE] __uninitialized;

	if (tag_len == SC_TAG_SIZE) {
		ops->whole[SC_ENCRYPT](key, msg, tag);
		return;
	}
	ops->whole[SC_ENCRYPT](key, msg, full);
	sc_copy_tag(tag, full, tag_len);
	memzero_explicit(full, sizeof(full));
}

static __always_inline int sc_open_sized(const struct sc_ops *ops, const struct sc_key *key,
					 const struct sc_msg *msg, const u8 *tag, u32 tag_len)
{
	u8 right[SC_TAG_SIZE] __uninitialized;
	struct sc_tag_words given;

	if (!ops->open || tag_len != SC_TAG_SIZE) {
		ops->whole[SC_DECRYPT](key, msg, right);
		return sc_verify(msg, right, tag, tag_len, NULL);
	}
	/* Loaded afterwards, it would wait for the masked store of the plaintext next to it. */
	given = (struct sc_tag_words){ get_unaligned_le64(tag), get_unaligned_le64(tag + 8) };
	if (!sc_words_differ(ops->open(key, msg), given))
		return 0;
	sc_erase(sc_zero_buffer, msg->dst, msg->len, NULL);
	return -EBADMSG;
}

static __always_inline bool sc_sizes_ok(const struct sc_aead *aead, const struct sc_msg *msg,
					u32 tag_len)
{
	return sc_nonce_size_ok(aead->cipher, msg->nonce_len) && sc_tag_size_ok(tag_len);
}

/* Encrypts @msg and writes its tag.  Returns 0, or -EINVAL having written nothing. */
static __always_inline int sc_seal(const struct sc_aead *aead, const struct sc_msg *msg,
				   u8 *tag, u32 tag_len)
{
	if (!sc_sizes_ok(aead, msg, tag_len))
		return -EINVAL;
	sc_seal_sized(aead->ops, &aead->key, msg, tag, tag_len);
	return 0;
}

/* The reverse.  It can also return -EBADMSG, with zeroes in place of the plaintext. */
static __always_inline int sc_open(const struct sc_aead *aead, const struct sc_msg *msg,
				   const u8 *tag, u32 tag_len)
{
	if (!sc_sizes_ok(aead, msg, tag_len))
		return -EINVAL;
	return sc_open_sized(aead->ops, &aead->key, msg, tag, tag_len);
}

#endif /* SC_AEAD_H */
