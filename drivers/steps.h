/* SPDX-License-Identifier: GPL-2.0-only */
/* Macros that make a struct sc_ops of functions called CIPHER_STEP_IMPL. */
#ifndef SC_STEPS_H
#define SC_STEPS_H

#include "cipher.h"

/* Declares steps that are written in assembly. */
#define SC_DECLARE_STEPS(cipher, impl)						\
	extern sc_start_t cipher##_start_##impl;				\
	extern sc_absorb_t cipher##_absorb_##impl;				\
	extern sc_crypt_t cipher##_encrypt_##impl, cipher##_decrypt_##impl;	\
	extern sc_finish_t cipher##_finish_##impl

#define SC_DEFINE_IN_STEPS(name, cipher, crypt, impl)				\
static noinline void name(const struct sc_key *key, const struct sc_msg *msg,	\
			  u8 *tag)						\
{										\
	struct sc_state st __uninitialized;					\
										\
	cipher##_start_##impl(&st, key, msg);					\
	if (msg->ad_len)							\
		cipher##_absorb_##impl(&st, msg->ad, msg->ad_len);		\
	if (msg->len)								\
		cipher##_##crypt##_##impl(&st, msg->src, msg->dst, msg->len);	\
	cipher##_finish_##impl(&st, tag);					\
}

/* Defines the two functions for a whole message, which call the steps in turn. */
#define SC_DEFINE_WHOLE(cipher, impl)						\
	static sc_whole_t cipher##_encrypt_whole_##impl, cipher##_decrypt_whole_##impl;\
	SC_DEFINE_IN_STEPS(cipher##_encrypt_whole_##impl, cipher, encrypt, impl)\
	SC_DEFINE_IN_STEPS(cipher##_decrypt_whole_##impl, cipher, decrypt, impl)

#define SC_OPS(cipher, impl, ...) {						\
	.start = cipher##_start_##impl,						\
	.absorb = cipher##_absorb_##impl,					\
	.crypt = { cipher##_encrypt_##impl, cipher##_decrypt_##impl },		\
	.finish = cipher##_finish_##impl,					\
	.whole = { cipher##_encrypt_whole_##impl,				\
		   cipher##_decrypt_whole_##impl },				\
	__VA_ARGS__								\
}

#endif /* SC_STEPS_H */
