/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sections: the stretches of work between which the scheduler may run.
 *
 * Vector code runs only inside a section that holds the FPU.  Where the FPU
 * is unusable the section holds nothing, and the generic code serves instead.
 * A section has room for SC_SECTION_SIZE bytes, and its pacer then starts another.
 */
#ifndef SC_GLUE_SECTION_H
#define SC_GLUE_SECTION_H

#include <linux/crypto.h>

#include "aead.h"
#include SC_ARCH_HEADER

struct sc_section {
	struct sc_pacer pacer;
	bool may_sleep;
	struct sc_fpu fpu;
};

void sc_section_pause(struct sc_pacer *pacer);

/* Takes the FPU if @want_fpu and this context may; @sec->pacer.vectors says whether. */
static __always_inline void sc_section_begin(struct sc_section *sec, bool want_fpu,
					     u32 req_flags)
{
	sec->pacer.pause = sc_section_pause;
	sec->pacer.room = SC_SECTION_SIZE;
	sec->pacer.vectors = want_fpu && sc_fpu_usable();
	sec->may_sleep = req_flags & CRYPTO_TFM_REQ_MAY_SLEEP;
	if (sec->pacer.vectors)
		sc_fpu_begin(&sec->fpu);
}

static __always_inline void sc_section_end(struct sc_section *sec)
{
	if (sec->pacer.vectors)
		sc_fpu_end(&sec->fpu);
}

/* The implementation whose copying and zeroing may be used for @aead in @sec. */
static __always_inline const struct sc_impl *sc_section_impl(const struct sc_section *sec,
							     const struct sc_aead *aead)
{
	return sec->pacer.vectors ? aead->impl : &sc_generic;
}

/* Counts @n requests that the generic code serves because the FPU is unusable. */
void sc_count_fallbacks(unsigned int n);

/* The code that serves one request of @ctx in @sec.  It counts a fallback. */
static __always_inline const struct sc_ops *sc_section_ops(const struct sc_section *sec,
							   const struct sc_ctx *ctx)
{
	if (likely(sec->pacer.vectors == ctx->wants_fpu))
		return ctx->aead.ops;
	sc_count_fallbacks(1);
	return ctx->aead.cipher->generic;
}

#endif /* SC_GLUE_SECTION_H */
