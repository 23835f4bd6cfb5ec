/* SPDX-License-Identifier: GPL-2.0-only */
/* Cuts long work into sections, so that the kernel can let other tasks run in between. */
#ifndef SC_PACER_H
#define SC_PACER_H

#include "cipher.h"

/*
 * The most AD and message bytes in one section.  It has room for a 4096-byte
 * sector and its AD, and is a multiple of what every main loop takes per turn.
 */
#define SC_SECTION_SIZE		4608

/* A message's set-up and tag count as this many bytes. */
#define SC_MESSAGE_COST		256

/**
 * struct sc_pacer - how the kernel bounds the time that it holds the FPU
 * @pause: lets others run, and then sets @room to SC_SECTION_SIZE
 * @room: how many more bytes may be done before a pause
 * @vectors: false if only the generic code may run
 *
 * User space passes NULL for a pacer.
 */
struct sc_pacer {
	void (*pause)(struct sc_pacer *pacer);
	u32 room;
	bool vectors;
};

/* Accounts for @len bytes, at most SC_SECTION_SIZE, that are about to be done. */
static __always_inline void sc_pace(struct sc_pacer *pacer, u32 len)
{
	if (!pacer)
		return;
	if (pacer->room < len)
		pacer->pause(pacer);
	pacer->room -= len;
}

/* Accounts for as many of @len bytes as fit this section or the next, and returns that. */
static __always_inline u32 sc_pace_some(struct sc_pacer *pacer, const struct sc_cipher *cipher,
					u32 len)
{
	if (!pacer)
		return len;
	if (len > pacer->room) {
		if (pacer->room < cipher->stride)
			pacer->pause(pacer);
		if (len > pacer->room)
			len = sc_whole_strides(cipher, pacer->room);
	}
	pacer->room -= len;
	return len;
}

/* These two take a span of any length, and call the step as often as the pacer needs. */
static __always_inline void sc_absorb_paced(struct sc_pacer *pacer,
					    const struct sc_cipher *cipher, sc_absorb_t *absorb,
					    struct sc_state *st, const u8 *ad, u32 len)
{
	u32 n;

	for (; len; len -= n, ad += n) {
		n = sc_pace_some(pacer, cipher, len);
		absorb(st, ad, n);
	}
}

static __always_inline void sc_crypt_paced(struct sc_pacer *pacer,
					   const struct sc_cipher *cipher, sc_crypt_t *crypt,
					   struct sc_state *st, const u8 *src, u8 *dst, u32 len)
{
	u32 n;

	for (; len; len -= n, src += n, dst += n) {
		n = sc_pace_some(pacer, cipher, len);
		crypt(st, src, dst, n);
	}
}

#endif /* SC_PACER_H */
