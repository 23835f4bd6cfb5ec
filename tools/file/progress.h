/* SPDX-License-Identifier: GPL-2.0-only */
/* One line on standard error that shows how far a long job is. */
#ifndef PROGRESS_H
#define PROGRESS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct progress {
	bool wanted;
	bool drawn;
	uint64_t total;			/* bytes of plaintext; 0 if that is not known */
	atomic_uint_least64_t done;
	atomic_bool drawing;		/* set by the one thread that may draw */
	double start, next_draw;
};

void progress_start(struct progress *progress, bool wanted, uint64_t total);

/* Several threads may call this at once. */
void progress_add(struct progress *progress, uint64_t bytes);

/* Makes room for a message.  No thread may be in progress_add(). */
void progress_erase(struct progress *progress);

/* Erases the line, and returns the seconds since the start. */
double progress_end(struct progress *progress);

#endif /* PROGRESS_H */
