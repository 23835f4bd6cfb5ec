/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef RANGE_H
#define RANGE_H

#include <stdint.h>

/* Bytes of plaintext, from @start up to but not including @end. */
struct range {
	uint64_t start, end;
};

#define WHOLE_RANGE	((struct range){ 0, UINT64_MAX })

/* The bytes that are in both.  If there are none, @start equals @end. */
static inline struct range range_overlap(struct range a, struct range b)
{
	uint64_t start = a.start > b.start ? a.start : b.start, end = a.end < b.end ? a.end : b.end;

	return (struct range){ start, end > start ? end : start };
}

#endif /* RANGE_H */
