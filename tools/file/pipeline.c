// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each thread takes the next run of chunks, reads it, has it sealed or opened,
 * and writes it.  The data stays in one core's cache throughout.
 *
 * A draft or /dev/null takes runs in any order, so no thread waits for another.
 * For any other output the threads take turns, and nothing after a fault is
 * written.  Either way every run before a fault is finished, so the fault that is
 * reported is the first in the file.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "../common/fail.h"
#include "cpu-engine.h"
#include "diagnose.h"
#include "header.h"
#include "pipeline.h"
#include "threads.h"
#include "turns.h"

/* Diagnosis needs two more copies of a chunk, and a thread has under 32 MiB. */
#define MAX_DIAGNOSED_SHIFT	23
#define OUT_OF_MEMORY		"out of memory; raise the limit on it, or free some"

struct shared {
	struct pipeline *pipeline;
	const struct stream *stream;
	struct engine *engine;
	struct silver_cpfb_key *reseal_key;
	struct reader reader;
	struct progress progress;
	uint64_t plain_size;		/* known once the last chunk has been done */

	bool in_turns;
	struct turns turns;
	bool halted;			/* tells the later turns to do nothing */
};

enum fault { FAULT_NONE, FAULT_DAMAGE, FAULT_OTHER };

struct thread {
	struct shared *shared;
	pthread_t id;
	struct worker *worker;
	struct piece piece;

	enum fault fault;
	uint64_t bad_chunk;		/* of FAULT_DAMAGE */
	char *failure;			/* of FAULT_OTHER */
};

/* Returns how many chunks have been sealed or opened, or -1 on failure. */
static ssize_t crypt_run(struct thread *thread)
{
	const struct shared *shared = thread->shared;
	const struct pipeline *pipeline = shared->pipeline;
	const struct run *run = &thread->piece.run;
	char why[ENGINE_WHY_SIZE];
	ssize_t good;

	/* Salvage reads the chunks again one by one, and loses only those on bad sectors. */
	if (thread->piece.error)
		return pipeline->salvage && pipeline->in->sized && thread->piece.error == EIO ? 0 : -1;
	if (!run->count)
		return 0;
	good = pipeline->ops->crypt(thread->worker, run, why);
	if (pipeline->reseal && good == (ssize_t)run->count)
		good = cpu_crypt_run(pipeline->reseal, shared->reseal_key, run, why);
	if (good < 0)
		set_failure("%s", why);
	return good;
}

/* Writes the first @count chunks of the run, or the part of them that is wanted. */
static bool write_run(struct thread *thread, size_t count)
{
	struct shared *shared = thread->shared;
	const struct pipeline *pipeline = shared->pipeline;
	const struct stream *stream = shared->stream;
	const struct run *run = &thread->piece.run;
	bool sealed = !stream->decrypt || pipeline->reseal;
	struct output *out = pipeline->out;
	struct range held, wanted;
	struct iovs parts;
	uint64_t offset;

	if (!count)
		return true;
	held.start = plain_offset(stream, run->first);
	held.end = held.start + plain_offset(stream, count - 1) + chunk_len(stream, run, count - 1);
	if (run->ends_file && count == run->count)
		shared->plain_size = held.end;
	wanted = range_overlap(held, pipeline->range);

	parts = piece_parts(&thread->piece, stream, count, sealed ? TAG_SIZE : 0);
	offset = sealed ? sealed_offset(stream, run->first) : wanted.start - pipeline->range.start;
	if (!sealed) {
		iovs_advance(&parts, wanted.start - held.start);
		iovs_limit(&parts, wanted.end - wanted.start);
	}
	if (out && !out->write_at(out, parts, offset))
		return false;
	progress_add(&shared->progress, wanted.end - wanted.start);
	return true;
}

static bool write_zeros(struct shared *shared, uint64_t end)
{
	const struct pipeline *pipeline = shared->pipeline;
	struct range left = range_overlap((struct range){ 0, end }, pipeline->range);
	static uint8_t zeros[1 << DEFAULT_CHUNK_SHIFT];

	for (size_t len; pipeline->out && left.start < left.end; left.start += len) {
		len = left.end - left.start < sizeof(zeros) ? left.end - left.start : sizeof(zeros);
		if (!output_write(pipeline->out, zeros, len, left.start - pipeline->range.start))
			return false;
		progress_add(&shared->progress, len);
	}
	return true;
}

/* A wrong key must not turn into a file of zeros, so they are held back while it is in doubt. */
static bool salvage_and_write(struct thread *thread, size_t good)
{
	struct shared *shared = thread->shared;
	struct salvage *salvage = shared->pipeline->salvage;
	const struct run *run = &thread->piece.run;
	bool held_back = salvage->key_in_doubt;

	if (!salvage_run(salvage, &shared->reader, &thread->piece, good))
		return false;
	if (salvage->key_in_doubt)
		return true;
	return (!held_back || write_zeros(shared, plain_offset(shared->stream, run->first))) &&
	       write_run(thread, run->count);
}

static enum fault deliver(struct thread *thread, ssize_t good)
{
	const struct pipeline *pipeline = thread->shared->pipeline;
	const struct piece *piece = &thread->piece;

	if (good < 0)
		return FAULT_OTHER;
	if (pipeline->salvage)
		return salvage_and_write(thread, good) ? FAULT_NONE : FAULT_OTHER;
	thread->bad_chunk = piece->run.first + good;
	/* A run with a bad chunk has not been sealed again, so rekey must write none of it. */
	if (pipeline->reseal && (size_t)good < piece->run.count)
		return FAULT_DAMAGE;
	if (!write_run(thread, good))
		return FAULT_OTHER;
	return (size_t)good < piece->run.count || piece->ends_in_stub ? FAULT_DAMAGE : FAULT_NONE;
}

static void move_runs(struct thread *thread)
{
	struct shared *shared = thread->shared;
	struct piece *piece = &thread->piece;

	while (!thread->fault && reader_take(&shared->reader, piece)) {
		ssize_t good = crypt_run(thread);

		if (!shared->in_turns) {
			thread->fault = deliver(thread, good);
			continue;
		}
		turns_wait(&shared->turns, piece->ticket);
		if (!shared->halted) {
			thread->fault = deliver(thread, good);
			shared->halted = thread->fault || piece->run.ends_file;
			if (shared->halted)
				reader_stop(&shared->reader);
		}
		turns_pass(&shared->turns, piece->ticket);
	}
	if (thread->fault)
		reader_stop(&shared->reader);
	if (thread->fault == FAULT_OTHER)
		thread->failure = strdup(failure());
}

static bool equip(struct thread *thread)
{
	const struct shared *shared = thread->shared;
	const struct pipeline *pipeline = shared->pipeline;
	const struct stream *stream = shared->stream;
	size_t chunks = shared->engine->run_chunks;
	bool copy = pipeline->salvage ||
		    (stream->decrypt && stream->chunk_shift <= MAX_DIAGNOSED_SHIFT);
	struct piece *piece = &thread->piece;
	char why[ENGINE_WHY_SIZE];

	piece->iov = calloc(chunks, sizeof(*piece->iov));
	if (copy)
		piece->copy = malloc((pipeline->in->sized ? 1 : chunks) * chunk_stride(stream));
	if (!piece->iov || (copy && !piece->copy))
		return fail(OUT_OF_MEMORY);
	thread->worker = pipeline->ops->add_worker(shared->engine, why);
	if (!thread->worker)
		return fail("%s", why);
	piece->run.buffer = thread->worker->buffer;
	return true;
}

static void unequip(struct thread *thread)
{
	if (thread->worker)
		thread->shared->pipeline->ops->remove_worker(thread->worker);
	free(thread->piece.copy);
	free(thread->piece.iov);
	free(thread->failure);
}

/* A helper that gets no memory leaves the work to the others. */
static void *help(void *thread)
{
	if (equip(thread))
		move_runs(thread);
	return NULL;
}

static bool report_first_fault(struct thread *threads, unsigned int count)
{
	struct thread *first = NULL;

	for (struct thread *thread = threads; thread < threads + count; thread++)
		if (thread->fault && (!first || thread->piece.ticket < first->piece.ticket))
			first = thread;
	if (first && first->fault == FAULT_DAMAGE)
		diagnose(&first->shared->reader, &first->piece, first->bad_chunk);
	else if (first)
		set_failure("%s", first->failure ?: OUT_OF_MEMORY);
	return !first;
}

/* Works on as many of @wanted threads as the process's limits allow, this one included. */
static bool run_threads(struct shared *shared, unsigned int wanted)
{
	struct thread *threads = calloc(wanted, sizeof(*threads));
	unsigned int count = 1;
	bool ok;

	if (!threads || !turns_init(&shared->turns, wanted)) {
		free(threads);
		return fail(OUT_OF_MEMORY);
	}
	for (unsigned int i = 0; i < wanted; i++)
		threads[i].shared = shared;
	ok = equip(threads);
	if (ok) {
		while (count < wanted && start_thread(&threads[count].id, help, &threads[count]))
			count++;
		move_runs(threads);
		for (unsigned int i = 1; i < count; i++)
			pthread_join(threads[i].id, NULL);
		ok = report_first_fault(threads, count);
	}
	for (unsigned int i = 0; i < count; i++)
		unequip(&threads[i]);
	turns_free(&shared->turns);
	free(threads);
	return ok;
}

/* A range that starts beyond the end still gets the last chunk, which shows if the file was cut. */
static void choose_chunks(const struct pipeline *pipeline, struct reader *reader)
{
	const struct range *range = &pipeline->range;
	unsigned int shift = pipeline->stream->chunk_shift, share = pipeline->share;
	uint64_t chunks, each, extra;

	reader->first = range->start >> shift;
	reader->end = range->end > range->start ? ((range->end - 1) >> shift) + 1 : reader->first + 1;
	if (!pipeline->in->sized)
		return;
	chunks = reader_chunks(reader);
	if (reader->first >= chunks)
		reader->first = chunks - 1;
	if (reader->end > chunks)
		reader->end = chunks;

	each = (reader->end - reader->first) / pipeline->shares;
	extra = (reader->end - reader->first) % pipeline->shares;
	reader->first += share * each + (share < extra ? share : extra);
	reader->end = reader->first + each + (share < extra);
}

static unsigned int choose_threads(const struct shared *shared)
{
	const struct reader *reader = &shared->reader;
	uint64_t runs = (reader->end - reader->first - 1) / reader->run_chunks + 1;
	unsigned int threads = shared->pipeline->threads ?: shared->engine->workers ?:
			       default_threads();

	return threads < runs ? threads : runs;
}

static bool move_chunks(struct shared *shared)
{
	struct pipeline *pipeline = shared->pipeline;
	struct range all = { 0, pipeline->in->sized ? reader_plain_size(&shared->reader) : 0 };
	struct salvage *salvage = pipeline->salvage;
	bool ok;

	if ((pipeline->reseal && stream_key_new(pipeline->reseal, &shared->reseal_key)) ||
	    (salvage && !trial_begin(&salvage->trial, shared->stream)))
		return fail(OUT_OF_MEMORY);
	if (salvage)
		salvage->progress = &shared->progress;
	shared->reader.run_chunks = shared->engine->run_chunks;

	all = range_overlap(all, pipeline->range);
	progress_start(&shared->progress, pipeline->show_progress, all.end - all.start);
	ok = run_threads(shared, choose_threads(shared));
	pipeline->seconds = progress_end(&shared->progress);
	pipeline->bytes = shared->progress.done;

	if (!ok || !input_finish(pipeline->in) || (salvage && !salvage_finish(salvage)))
		return false;
	return pipeline->range.start <= shared->plain_size ||
	       fail("--range starts beyond the end of %s, which holds %" PRIu64 " bytes",
		    pipeline->in->name, shared->plain_size);
}

bool pipeline_run(struct pipeline *pipeline)
{
	struct shared shared = {
		.pipeline = pipeline,
		.stream = pipeline->stream,
		.reader = { pipeline->in, pipeline->stream, .lock = PTHREAD_MUTEX_INITIALIZER },
		.plain_size = UINT64_MAX,
		.in_turns = pipeline->salvage || !pipeline->out->any_order,
	};
	char why[ENGINE_WHY_SIZE];
	bool ok;

	choose_chunks(pipeline, &shared.reader);
	if (shared.reader.first == shared.reader.end)
		return true;
	shared.engine = pipeline->ops->open(pipeline->stream, why);
	if (!shared.engine)
		return fail("%s", why);
	ok = move_chunks(&shared);
	if (pipeline->salvage)
		trial_end(&pipeline->salvage->trial);
	silver_cpfb_key_free(shared.reseal_key);
	pipeline->ops->close(shared.engine);
	return ok;
}
