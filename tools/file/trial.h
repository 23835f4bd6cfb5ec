/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A wrong tag does not say what is wrong.  A trial finds out, by opening the chunk
 * as it would be in a file that was cut, extended or reordered.
 */
#ifndef TRIAL_H
#define TRIAL_H

#include <time.h>

#include <silver-cpfb.h>

#include "reader.h"

struct trial {
	const struct stream *stream;
	struct silver_cpfb_key *key;
	uint8_t *plain;			/* what trial_opens() has last opened */
	size_t lanes;			/* how many chunks @plain has room for */
	clock_t time_left;		/* the CPU time that searches may still take */
};

/* Fails only for want of memory.  trial_end() is due in either case. */
bool trial_begin(struct trial *trial, const struct stream *stream);
void trial_end(struct trial *trial);

/* Whether @chunk is authentic, with the number, length and end mark that it claims. */
bool trial_opens(struct trial *trial, struct sealed_chunk chunk);

/* Whether the input's chunk @number can be recalled, and is authentic. */
bool trial_is_intact(struct trial *trial, struct reader *reader, struct piece *piece,
		     uint64_t number);

/* Whether @chunk ends the input, but was sealed with more to follow. */
bool trial_is_cut_after(struct trial *trial, struct sealed_chunk chunk);

/* Whether @chunk was sealed under another number nearby, which it then gets. */
bool trial_find_place(struct trial *trial, struct sealed_chunk *chunk);

/* Whether the file's true last chunk is at the start of @chunk, which is then cut down to it. */
bool trial_find_end(struct trial *trial, struct sealed_chunk *chunk);

#endif /* TRIAL_H */
