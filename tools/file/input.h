/* SPDX-License-Identifier: GPL-2.0-only */
/* The file or pipe that is read. */
#ifndef INPUT_H
#define INPUT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "../common/iov.h"

struct input {
	const char *name;
	int fd;
	struct stat stat;

	/* A sized input can be read at any offset, by several threads at once. */
	bool sized;
	uint64_t start;			/* where the descriptor stood when it was opened */
	uint64_t size;			/* the bytes from there on */

	/* Any other is read in order, one byte ahead, since the last chunk is marked. */
	bool has_ahead;
	uint8_t ahead;
	atomic_bool abandoned;		/* makes a read that waits for data give up */

	/* Reads from a sized input.  MPI-IO takes the place of the default. */
	ssize_t (*read_at)(struct input *in, struct iovs parts, uint64_t offset);
};

/* A NULL @path means standard input.  Only what has @min_sized bytes counts as sized. */
bool input_open(struct input *in, const char *path, uint64_t min_sized);

/*
 * Fills @parts, which it spoils, and sets @at_end if nothing follows.  Returns
 * the number of bytes, which falls short only at the end, or -1 with errno set.
 */
ssize_t input_read(struct input *in, struct iovs parts, uint64_t offset, bool *at_end);

/* Before the first read, waits until it is clear whether there is any byte to read. */
bool input_is_empty(struct input *in, bool *empty);

/* Fails if a sized input has another size by now. */
bool input_finish(struct input *in);
void input_close(struct input *in);

#endif /* INPUT_H */
