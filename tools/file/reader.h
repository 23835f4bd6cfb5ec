/* SPDX-License-Identifier: GPL-2.0-only */
/* Cuts the input into runs of chunks, and hands them to several threads. */
#ifndef READER_H
#define READER_H

#include <pthread.h>

#include "chunks.h"
#include "input.h"

struct reader {
	struct input *in;
	const struct stream *stream;
	size_t run_chunks;
	uint64_t first, end;		/* the chunks that are wanted */

	atomic_uint_least64_t tickets;
	atomic_bool stopped;

	/* An input that is not sized is read by one thread at a time. */
	pthread_mutex_t lock;
	uint64_t next;
};

/* The run that one thread holds. */
struct piece {
	struct run run;			/* it may have no chunk if @ends_in_stub is set */
	uint64_t ticket;		/* how many runs come before it */
	int error;			/* the errno of a failed read, which has left a message */
	bool ends_in_stub;		/* less than a chunk follows the run, and ends the input */
	struct iovec *iov;		/* room for one for each chunk of a run */

	/*
	 * Opening a chunk in place destroys it.  Of a sized input, this has room to
	 * read one chunk again.  Of any other it keeps the whole run.  It may be NULL.
	 */
	uint8_t *copy;
};

/* One chunk as it stands in an encrypted file. */
struct sealed_chunk {
	const uint8_t *bytes;
	uint64_t number;
	size_t len;			/* without the tag */
	bool ends_file;
};

/* For a sized input.  Even an empty one has a chunk, and a stub counts as one. */
uint64_t reader_chunks(const struct reader *reader);
uint64_t reader_plain_size(const struct reader *reader);

/* Reads the next run into the buffer of @piece.  Returns false if none is left. */
bool reader_take(struct reader *reader, struct piece *piece);

/* No more runs are handed out, and a thread that waits for data gives up. */
void reader_stop(struct reader *reader);

/* Points at the first @count chunks of the run, each with @tag more bytes. */
struct iovs piece_parts(struct piece *piece, const struct stream *stream, size_t count, size_t tag);

/* Gets a chunk for a second look, if it can be had.  It is valid until the next call. */
bool reader_recall(struct reader *reader, struct piece *piece, uint64_t number,
		   struct sealed_chunk *chunk);

#endif /* READER_H */
