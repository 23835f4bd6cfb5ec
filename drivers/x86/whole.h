/* SPDX-License-Identifier: GPL-2.0-only */
/* Which assembly function does a whole message, by its lengths and the implementation. */
#ifndef SC_X86_WHOLE_H
#define SC_X86_WHOLE_H

#include "../cpfb/cpfb.h"

/* The functions for a whole message take the AD block by block, so more is left to the steps. */
#define MAX_FUSED_AD		64

/* Up to these lengths, the short functions were the faster on Zen 4. */
#define SILVER_MAX_SHORT	95
#define CPFB_MAX_SHORT		96

/* This is not inline, so that a message with little AD needs no frame on the stack. */
static noinline struct sc_tag_words open_with(const struct sc_key *key, const struct sc_msg *msg,
					      sc_whole_t *decrypt)
{
	struct sc_tag_words words;
	u8 tag[SC_TAG_SIZE];

	decrypt(key, msg, tag);
	words = (struct sc_tag_words){ get_unaligned_le64(tag), get_unaligned_le64(tag + 8) };
	memzero_explicit(tag, sizeof(tag));
	return words;
}

/* Without the barriers, GCC joins the two stores by way of the stack, and leaves a copy there. */
static __always_inline void store_tag(u8 *tag, struct sc_tag_words words)
{
	u64 low = words.low, high = words.high;

	OPTIMIZER_HIDE_VAR(low);
	OPTIMIZER_HIDE_VAR(high);
	put_unaligned_le64(low, tag);
	put_unaligned_le64(high, tag + 8);
}

/*
 * Defines Silver's three functions for a whole message.  The names of those that they
 * call are silver_encrypt_ and silver_decrypt_, followed by @for_short or @for_long.
 */
#define DEFINE_SILVER_WHOLE(impl, for_short, for_long)					\
SC_DECLARE_STEPS(silver, impl);								\
extern sc_whole_t silver_encrypt_##for_short, silver_encrypt_##for_long;		\
extern sc_open_t silver_decrypt_##for_short, silver_decrypt_##for_long;			\
SC_DEFINE_IN_STEPS(silver_encrypt_in_steps_##impl, silver, encrypt, impl)		\
SC_DEFINE_IN_STEPS(silver_decrypt_in_steps_##impl, silver, decrypt, impl)		\
											\
static void silver_encrypt_whole_##impl(const struct sc_key *key,			\
					const struct sc_msg *msg, u8 *tag)		\
{											\
	if (msg->ad_len > MAX_FUSED_AD)							\
		silver_encrypt_in_steps_##impl(key, msg, tag);				\
	else if (msg->len > SILVER_MAX_SHORT)						\
		silver_encrypt_##for_long(key, msg, tag);				\
	else										\
		silver_encrypt_##for_short(key, msg, tag);				\
}											\
											\
static struct sc_tag_words silver_open_##impl(const struct sc_key *key,			\
					      const struct sc_msg *msg)			\
{											\
	if (msg->ad_len > MAX_FUSED_AD)							\
		return open_with(key, msg, silver_decrypt_in_steps_##impl);		\
	if (msg->len > SILVER_MAX_SHORT)							\
		return silver_decrypt_##for_long(key, msg);				\
	return silver_decrypt_##for_short(key, msg);					\
}											\
											\
static void silver_decrypt_whole_##impl(const struct sc_key *key,			\
					const struct sc_msg *msg, u8 *tag)		\
{											\
	store_tag(tag, silver_open_##impl(key, msg));					\
}

/* Defines AES-CPFB's two.  cpfb_encrypt_@held takes messages of up to @max_len bytes. */
#define DEFINE_CPFB_WHOLE(impl, held, max_len)						\
CPFB_DECLARE_ASSEMBLY(impl);								\
extern sc_whole_t cpfb_encrypt_##held;							\
SC_DEFINE_IN_STEPS(cpfb_encrypt_in_steps_##impl, cpfb, encrypt, impl)			\
SC_DEFINE_IN_STEPS(cpfb_decrypt_whole_##impl, cpfb, decrypt, impl)			\
											\
static void cpfb_encrypt_whole_##impl(const struct sc_key *key,				\
				      const struct sc_msg *msg, u8 *tag)		\
{											\
	if (msg->len <= (max_len) && msg->ad_len <= MAX_FUSED_AD &&			\
	    key->rounds == SC_AES128_ROUNDS)						\
		cpfb_encrypt_##held(key, msg, tag);					\
	else										\
		cpfb_encrypt_in_steps_##impl(key, msg, tag);				\
}

#endif /* SC_X86_WHOLE_H */
