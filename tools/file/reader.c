// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "header.h"
#include "reader.h"

static size_t tag_size(const struct reader *reader)
{
	return reader->stream->decrypt ? TAG_SIZE : 0;
}

static uint64_t offset_of(const struct reader *reader, uint64_t number)
{
	const struct stream *stream = reader->stream;

	return stream->decrypt ? sealed_offset(stream, number) : plain_offset(stream, number);
}

static uint64_t chunks_in(const struct reader *reader, uint64_t bytes)
{
	return bytes ? (bytes - 1) / (chunk_size(reader->stream) + tag_size(reader)) + 1 : 1;
}

uint64_t reader_chunks(const struct reader *reader)
{
	return chunks_in(reader, reader->in->size - offset_of(reader, 0));
}

uint64_t reader_plain_size(const struct reader *reader)
{
	uint64_t last = reader_chunks(reader) - 1;
	uint64_t rest = reader->in->size - offset_of(reader, last);

	return plain_offset(reader->stream, last) +
	       (rest > tag_size(reader) ? rest - tag_size(reader) : 0);
}

struct iovs piece_parts(struct piece *piece, const struct stream *stream, size_t count, size_t tag)
{
	for (size_t i = 0; i < count; i++) {
		piece->iov[i].iov_base = chunk_data(stream, &piece->run, i);
		piece->iov[i].iov_len = chunk_len(stream, &piece->run, i) + tag;
	}
	return (struct iovs){ piece->iov, count };
}

/* Only the first chunk of a file may be empty. */
static bool is_stub(const struct reader *reader, uint64_t number, size_t bytes)
{
	return bytes < tag_size(reader) + (number > 0);
}

/* Reads up to @count chunks from number @first on. */
static void read_run(struct reader *reader, struct piece *piece, uint64_t first, uint64_t count)
{
	const struct stream *stream = reader->stream;
	size_t tag = tag_size(reader), full = chunk_size(stream) + tag, rest;
	uint64_t offset = offset_of(reader, first);
	struct run *run = &piece->run;
	struct input *in = reader->in;
	ssize_t got;

	run->first = first;
	run->count = count < reader->run_chunks ? count : reader->run_chunks;
	run->final_len = chunk_size(stream);
	got = input_read(in, piece_parts(piece, stream, run->count, tag), offset, &run->ends_file);
	piece->error = got < 0 ? errno : 0;
	piece->ends_in_stub = false;
	if (got < 0 && !in->sized)
		return;
	/* Salvage goes on past a bad sector, and needs to know what the run should have held. */
	if (got < 0)
		got = run->ends_file ? in->size - offset : run->count * full;

	run->count = chunks_in(reader, got);
	rest = got - (run->count - 1) * full;
	piece->ends_in_stub = is_stub(reader, first + run->count - 1, rest);
	if (piece->ends_in_stub) {
		run->count--;
		run->ends_file = false;
	} else {
		run->final_len = rest - tag;
	}
}

static bool take_sized(struct reader *reader, struct piece *piece)
{
	uint64_t first;

	if (reader->stopped)
		return false;
	piece->ticket = reader->tickets++;
	first = reader->first + piece->ticket * reader->run_chunks;
	if (first >= reader->end)
		return false;
	read_run(reader, piece, first, reader->end - first);
	return true;
}

/* Chunks before the wanted ones are dropped, but for the last, which shows where the file ends. */
static bool take_in_order(struct reader *reader, struct piece *piece)
{
	const struct run *run = &piece->run;
	bool taken = false;

	pthread_mutex_lock(&reader->lock);
	while (!taken && !reader->stopped) {
		bool wanted = reader->next >= reader->first, ends;

		read_run(reader, piece, reader->next, wanted ? reader->end - reader->next : 1);
		reader->next += run->count;
		ends = piece->error || run->ends_file || piece->ends_in_stub;
		if (ends || reader->next == reader->end)
			reader->stopped = true;
		taken = wanted || ends;
	}
	if (taken)
		piece->ticket = reader->tickets++;
	pthread_mutex_unlock(&reader->lock);

	if (taken && piece->copy)
		memcpy(piece->copy, run->buffer, run->count * chunk_stride(reader->stream));
	return taken;
}

bool reader_take(struct reader *reader, struct piece *piece)
{
	return reader->in->sized ? take_sized(reader, piece) : take_in_order(reader, piece);
}

void reader_stop(struct reader *reader)
{
	reader->stopped = true;
	reader->in->abandoned = true;
}

bool reader_recall(struct reader *reader, struct piece *piece, uint64_t number,
		   struct sealed_chunk *chunk)
{
	const struct stream *stream = reader->stream;
	struct iovec room = { piece->copy, chunk_size(stream) + TAG_SIZE };
	const struct run *run = &piece->run;
	uint64_t i = number - run->first;
	ssize_t got;

	*chunk = (struct sealed_chunk){ .bytes = piece->copy, .number = number };
	if (!piece->copy)
		return false;
	if (!reader->in->sized) {
		if (i >= run->count)
			return false;
		chunk->bytes += i * chunk_stride(stream);
		chunk->len = chunk_len(stream, run, i);
		chunk->ends_file = run->ends_file && i + 1 == run->count;
		return true;
	}
	if (number >= reader_chunks(reader))
		return false;
	got = input_read(reader->in, (struct iovs){ &room, 1 }, offset_of(reader, number),
			 &chunk->ends_file);
	chunk->len = got - TAG_SIZE;
	return got >= 0 && !is_stub(reader, number, got);
}
