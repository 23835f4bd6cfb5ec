/* SPDX-License-Identifier: GPL-2.0-only */
/* The tests of libsilver-cpfb, which see only its public header and its shared object. */
#ifndef CALLS_H
#define CALLS_H

#include <errno.h>
#include <silver-cpfb.h>
#include <stdio.h>
#include <stdlib.h>

#include "../reference/random.h"

/* What a buffer holds before a call, to show which bytes the call wrote. */
#define FILL	0xa5

/* Evaluates to @condition, and says where it was false. */
#define expect(condition)	report(condition, #condition, __FILE__, __LINE__)

static inline bool report(bool ok, const char *text, const char *file, int line)
{
	if (!ok)
		printf("# %s:%d: expected %s\n", file, line, text);
	return ok;
}

static inline bool all_are(const uint8_t *bytes, size_t len, uint8_t value)
{
	while (len && bytes[len - 1] == value)
		len--;
	return !len;
}

/* Ends the program if the library refuses the key. */
struct silver_cpfb_key *key_for(const struct vector *v, size_t tag_len);

bool refuses_bad_keys(void);
bool refuses_bad_nonces(const struct variant *variant);
bool refuses_null_pointers(void);
bool refuses_overlaps(void);
bool refuses_excess(void);
bool takes_the_longest_message(void);

bool mixed_batches(void);
bool batches_without_memory(void);
bool threads_share_keys(void);

#endif /* CALLS_H */
