// SPDX-License-Identifier: GPL-2.0-only
/* The CPU's engine in the place of the GPU's, with the fault that MOCK_FAULT names. */
#include <stdio.h>
#include <stdlib.h>

#include "engine.h"

struct mock_engine {
	struct engine base, *real;
	const struct stream *stream;
};

struct mock_worker {
	struct worker base, *real;
	const struct stream *stream;
};

static bool has_fault(const char *name)
{
	return !strcmp(getenv("MOCK_FAULT") ?: "", name);
}

static struct engine *mock_open(const struct stream *stream, char why[ENGINE_WHY_SIZE])
{
	struct mock_engine *engine;

	if (has_fault("no-device")) {
		strcpy(why, "the mock has no device");
		return NULL;
	}
	engine = malloc(sizeof(*engine));
	engine->real = cpu_engine.open(stream, why);
	engine->base = *engine->real;
	engine->stream = stream;
	return &engine->base;
}

static struct worker *mock_add_worker(struct engine *base, char why[ENGINE_WHY_SIZE])
{
	const struct mock_engine *engine = (struct mock_engine *)base;
	struct mock_worker *worker = malloc(sizeof(*worker));

	worker->real = cpu_engine.add_worker(engine->real, why);
	worker->base = *worker->real;
	worker->stream = engine->stream;
	return &worker->base;
}

static ssize_t mock_crypt(struct worker *base, const struct run *run, char why[ENGINE_WHY_SIZE])
{
	const struct mock_worker *worker = (struct mock_worker *)base;
	const struct stream *stream = worker->stream;
	uint8_t *final = chunk_data(stream, run, run->count - 1);
	struct run seen = *run;
	ssize_t good;

	if (has_fault("32-bit-numbers"))
		seen.first = (int32_t)run->first;
	good = cpu_engine.crypt(worker->real, &seen, why);
	if (has_fault("wrong-tag") && !stream->decrypt)
		final[run->final_len + TAG_SIZE - 1] ^= 1;
	if (has_fault("wrong-plaintext") && stream->decrypt)
		final[run->final_len - 1] ^= 1;
	if (has_fault("wrong-in-long-runs") && run->count > 3)
		*final ^= 1;
	if (has_fault("wrong-in-large-chunks") && run->final_len > 1 << DEFAULT_CHUNK_SHIFT)
		*final ^= 1;
	if (has_fault("accepts-forgeries"))
		return run->count;
	strcpy(why, "the mock is lost");
	return has_fault("fails-at-chunk-8") && run->first == 8 ? -1 : good;
}

static void mock_remove_worker(struct worker *base)
{
	cpu_engine.remove_worker(((struct mock_worker *)base)->real);
	free(base);
}

static bool mock_close(struct engine *base, char why[ENGINE_WHY_SIZE])
{
	bool ok = cpu_engine.close(((struct mock_engine *)base)->real, why);

	free(base);
	return ok;
}

const struct engine_ops gpu_engine = {
	.version = ENGINE_VERSION,
	.open = mock_open,
	.add_worker = mock_add_worker,
	.crypt = mock_crypt,
	.remove_worker = mock_remove_worker,
	.close = mock_close,
};
