/* SPDX-License-Identifier: GPL-2.0-only */
/* The known answers that an implementation must give before it is used. */
#ifndef SC_SELFTEST_H
#define SC_SELFTEST_H

#include "batch.h"

#define SC_SELFTEST_SIZE	(SC_SECTION_SIZE + 512)
#define SC_SELFTEST_JOBS	16

/* Scratch memory.  After a wrong answer, @digest is the answer that was given. */
struct sc_selftest {
	struct sc_batch batch;
	struct sc_aead aead;
	struct sc_job jobs[SC_SELFTEST_JOBS];
	struct sc_pacer *pacer;
	u64 digest;
	u8 plain[SC_SELFTEST_SIZE];
	u8 sealed[SC_SELFTEST_SIZE];
	u8 opened[SC_SELFTEST_SIZE];
	u8 tags[SC_SELFTEST_JOBS][SC_TAG_SIZE];
};

/* Tries @cipher in @impl with each key size.  Returns what went wrong, or NULL. */
const char *sc_selftest(struct sc_selftest *t, const struct sc_cipher *cipher,
			const struct sc_impl *impl, struct sc_pacer *pacer);

/* The test data, and a digest that is carried on from @hash.  Neither is cryptographic. */
void sc_selftest_fill(u8 *buf, u32 len, u8 seed);
u64 sc_selftest_digest(u64 hash, const u8 *buf, u32 len);

#endif /* SC_SELFTEST_H */
