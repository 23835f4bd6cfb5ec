// SPDX-License-Identifier: GPL-2.0-only
/*
 * A driver's compiler may get a kernel wrong, and a kernel that skips blocks leaves them as
 * plaintext.  Which loops run, and on how many work-items, depends on the size of a chunk
 * and of a run, so this check uses the very sizes that the file will.
 */
#include <stdlib.h>

#include "../common/fail.h"
#include "check-gpu.h"

#define SHORT_RUN	3

/* An engine with one worker. */
struct side {
	const struct engine_ops *ops;
	struct stream stream;
	struct engine *engine;
	struct worker *worker;
};

struct check {
	struct side cpu, sealer, opener;
	uint8_t *plain;
};

/* @run_chunks overrules the engine's choice, unless it is zero. */
static bool side_begin(struct side *side, size_t run_chunks)
{
	char why[ENGINE_WHY_SIZE];

	side->engine = side->ops->open(&side->stream, why);
	if (side->engine && run_chunks)
		side->engine->run_chunks = run_chunks;
	if (side->engine)
		side->worker = side->ops->add_worker(side->engine, why);
	return side->worker || fail("%s", why);
}

/* A device that cannot wipe is found out here, before it gets a secret. */
static bool side_end(struct side *side, bool ok)
{
	char why[ENGINE_WHY_SIZE];

	if (side->worker)
		side->ops->remove_worker(side->worker);
	if (side->engine && !side->ops->close(side->engine, why) && ok)
		return fail("the GPU cannot wipe its memory; leave out --gpu, or try another driver");
	return ok;
}

static bool differs(const struct side *side)
{
	return fail("the GPU does not %s as the CPU does; %s",
		    side->stream.decrypt ? "decrypt" : "encrypt",
		    "leave out --gpu, or try another OpenCL driver");
}

/* Whether @side finds @good chunks in @in, and turns them into @want, unless that is NULL. */
static bool gives(const struct side *side, struct run run, const uint8_t *in, const uint8_t *want,
		  size_t good)
{
	const struct stream *stream = &side->stream;
	char why[ENGINE_WHY_SIZE];
	ssize_t got;

	run.buffer = memcpy(side->worker->buffer, in, run.count * chunk_stride(stream));
	got = side->ops->crypt(side->worker, &run, why);
	if (got < 0)
		return fail("%s", why);
	for (size_t i = 0; want && i < good; i++)
		if (memcmp(chunk_data(stream, &run, i), want + i * chunk_stride(stream),
			   chunk_len(stream, &run, i) + (stream->decrypt ? 0 : TAG_SIZE)))
			return differs(side);
	return (size_t)got == good || differs(side);
}

/* This leaves the sealed run in the CPU's buffer. */
static bool agrees(const struct check *c, struct run run)
{
	const uint8_t *sealed = c->cpu.worker->buffer;

	return gives(&c->cpu, run, c->plain, NULL, run.count) &&
	       gives(&c->sealer, run, c->plain, sealed, run.count) &&
	       gives(&c->opener, run, sealed, c->plain, run.count);
}

/* In both runs the chunks' numbers reach 2^32.  The last chunk has whole blocks and a rest. */
static bool try_runs(struct check *c, size_t most)
{
	const struct stream *stream = &c->cpu.stream;
	const size_t size = most * chunk_stride(stream), few = most < SHORT_RUN ? most : SHORT_RUN;
	const struct run full = { NULL, (1ULL << 32) - most / 2, most, chunk_size(stream), false };
	const struct run last = { c->cpu.worker->buffer, (1ULL << 32) - few / 2, few,
				  chunk_size(stream) / 2 + 21, true };

	c->plain = malloc(size);
	if (!c->plain)
		return fail("out of memory; leave out --gpu");
	for (size_t i = 0; i < size; i++)
		c->plain[i] = i % 251;
	if (!agrees(c, full) || !agrees(c, last))
		return false;
	chunk_data(stream, &last, few - 1)[last.final_len] ^= 1;
	return gives(&c->opener, last, last.buffer, c->plain, few - 1);
}

bool check_gpu(const struct engine_ops *ops, unsigned int chunk_shift)
{
	/* The key is fixed, as a file's own must seal nothing but that file. */
	const struct stream stream = { FILE_SILVER, chunk_shift, false, "a key for checks" };
	struct check c = {
		.cpu = { .ops = &cpu_engine, .stream = stream },
		.sealer = { .ops = ops, .stream = stream },
		.opener = { .ops = ops, .stream = stream },
	};
	bool ok;

	c.opener.stream.decrypt = true;
	ok = side_begin(&c.sealer, 0) && side_begin(&c.opener, c.sealer.engine->run_chunks) &&
	     side_begin(&c.cpu, c.sealer.engine->run_chunks) &&
	     try_runs(&c, c.sealer.engine->run_chunks);
	free(c.plain);
	ok = side_end(&c.cpu, ok);
	ok = side_end(&c.opener, ok);
	return side_end(&c.sealer, ok);
}
