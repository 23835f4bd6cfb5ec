// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "cpu-engine.h"
#include "header.h"
#include "trial.h"

#define MAX_MOVE	1024		/* how far from its place a chunk is recognised */
#define SEARCH_SECONDS	3		/* of CPU time, which large chunks would exceed */

bool trial_begin(struct trial *trial, const struct stream *stream)
{
	*trial = (struct trial){
		.stream = stream,
		.lanes = stream->chunk_shift <= DEFAULT_CHUNK_SHIFT ? LANE_CHUNKS : 1,
		.time_left = SEARCH_SECONDS * CLOCKS_PER_SEC,
	};
	trial->plain = malloc(trial->lanes * chunk_stride(stream));
	return trial->plain && !stream_key_new(stream, &trial->key);
}

void trial_end(struct trial *trial)
{
	if (trial->plain)
		explicit_bzero(trial->plain, trial->lanes * chunk_stride(trial->stream));
	free(trial->plain);
	silver_cpfb_key_free(trial->key);
}

/* Tries @count lengths at once, from that of @chunk up.  Returns the index of one that opens. */
static size_t try_lengths(struct trial *trial, struct sealed_chunk chunk, size_t count)
{
	const struct run run = { .first = chunk.number, .count = 1, .ends_file = chunk.ends_file };
	struct silver_cpfb_message batch[LANE_CHUNKS];
	uint8_t nonce[MAX_NONCE_SIZE];
	size_t nonce_len = chunk_nonce(trial->stream, &run, 0, nonce), i;

	for (i = 0; i < count; i++)
		batch[i] = (struct silver_cpfb_message){
			.key = trial->key,
			.in = chunk.bytes,
			.out = trial->plain + i * chunk_stride(trial->stream),
			.len = chunk.len + i,
			.tag = (uint8_t *)chunk.bytes + chunk.len + i,
			.nonce = nonce,
			.nonce_len = nonce_len,
		};
	if (!silver_cpfb_open_batch(batch, count))
		return 0;
	for (i = 0; i < count && batch[i].result;)
		i++;
	return i;
}

bool trial_opens(struct trial *trial, struct sealed_chunk chunk)
{
	return try_lengths(trial, chunk, 1) == 0;
}

bool trial_is_intact(struct trial *trial, struct reader *reader, struct piece *piece,
		     uint64_t number)
{
	struct sealed_chunk chunk;

	return reader_recall(reader, piece, number, &chunk) && trial_opens(trial, chunk);
}

static bool opens_before_more(struct trial *trial, struct sealed_chunk chunk)
{
	chunk.ends_file = false;
	return chunk.len == chunk_size(trial->stream) && trial_opens(trial, chunk);
}

bool trial_is_cut_after(struct trial *trial, struct sealed_chunk chunk)
{
	return chunk.ends_file && opens_before_more(trial, chunk);
}

/* Takes the time since @since from what is left, and returns whether any remains. */
static bool has_time(struct trial *trial, clock_t *since)
{
	clock_t now = clock();

	trial->time_left -= now - *since;
	*since = now;
	return trial->time_left > 0;
}

static bool belongs_at(struct trial *trial, struct sealed_chunk *chunk, uint64_t number)
{
	struct sealed_chunk moved = { chunk->bytes, number, chunk->len, true };

	if (!opens_before_more(trial, moved) && !trial_opens(trial, moved))
		return false;
	chunk->number = number;
	return true;
}

bool trial_find_place(struct trial *trial, struct sealed_chunk *chunk)
{
	uint64_t number = chunk->number;
	clock_t since = clock();

	for (uint64_t move = 1; move <= MAX_MOVE && has_time(trial, &since); move++)
		if (belongs_at(trial, chunk, number + move) ||
		    (move <= number && belongs_at(trial, chunk, number - move)))
			return true;
	return false;
}

/* Tries @count ends, from that of a last chunk of @len bytes on, as far as @chunk has room. */
static bool ends_near(struct trial *trial, struct sealed_chunk *chunk, size_t len, size_t count)
{
	struct sealed_chunk last = { chunk->bytes, chunk->number, len, true };
	size_t end = len + count <= chunk->len ? len + count : chunk->len + 1, n, found;

	/* Only the first chunk of a file may be empty. */
	for (last.len += !len && chunk->number; last.len < end; last.len += n) {
		n = end - last.len < trial->lanes ? end - last.len : trial->lanes;
		found = try_lengths(trial, last, n);
		if (found < n) {
			last.len += found;
			*chunk = last;
			return true;
		}
	}
	return false;
}

/* Most extensions are a line end, padding with one byte, or a second encrypted file. */
static bool guess_end(struct trial *trial, struct sealed_chunk *chunk)
{
	const uint8_t *body = chunk->bytes + TAG_SIZE;
	const uint8_t *second = memmem(body, chunk->len, MAGIC, strlen(MAGIC));
	size_t near = strlen(MAGIC), unpadded = chunk->len;

	while (unpadded && body[unpadded - 1] == body[chunk->len - 1])
		unpadded--;
	/* The tag's last bytes may happen to equal the padding. */
	return ends_near(trial, chunk, unpadded, near) ||
	       (second && ends_near(trial, chunk, second - body, 1)) ||
	       ends_near(trial, chunk, chunk->len > near ? chunk->len - near : 0, near + 1);
}

bool trial_find_end(struct trial *trial, struct sealed_chunk *chunk)
{
	clock_t since = clock();

	if (guess_end(trial, chunk))
		return true;
	for (size_t len = 0; len < chunk->len && has_time(trial, &since); len += trial->lanes)
		if (ends_near(trial, chunk, len, trial->lanes))
			return true;
	return false;
}
