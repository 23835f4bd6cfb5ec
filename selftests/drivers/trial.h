/* SPDX-License-Identifier: GPL-2.0-only */
/* One message through one implementation, with every buffer guarded. */
#ifndef TRIAL_H
#define TRIAL_H

#include "guard.h"
#include "harness.h"

struct trial {
	enum placement where;
	bool in_place;
	/*
	 * If not zero, use the separate steps.  The first call of each takes
	 * this many strides, and later ones a random number.
	 */
	u32 first_call;
};

struct trial random_trial(u32 first_call);

/* Whether @s turns the plaintext of @v into its ciphertext and back, with the right tags. */
bool trial_passes(const struct subject *s, const struct vector *v, struct trial t);

/* random_vector(), with a nonce of any size that the cipher takes. */
struct vector *vector_for(const struct subject *s, size_t ad_len, size_t len);

/* The buffers of a message that is being tried, for calls that take several. */
struct stage {
	struct guarded raw_key, key, nonce, ad, src, dst, tag;
	struct sc_msg msg;
};

/* Lays out the inputs of @v, and expands its key. */
void stage_set(struct stage *g, const struct subject *s, const struct vector *v,
	       enum sc_direction dir, struct trial t);
/* Whether the outputs are right, and nothing else was written. */
bool stage_is_right(const struct stage *g, const struct vector *v, enum sc_direction dir);

#endif /* TRIAL_H */
