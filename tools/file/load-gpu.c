// SPDX-License-Identifier: GPL-2.0-only
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "../common/fail.h"
#include "load-gpu.h"

#define CHECK_CHUNKS	3

/* An engine with one worker, and the run that the check gives it. */
struct trial {
	const struct engine_ops *ops;
	struct engine *engine;
	struct worker *worker;
	struct run run;
	ssize_t good;
};

/* The engine lies in one of two folders near the program: as built, or as installed. */
static bool find_engine(char path[PATH_MAX])
{
	static const char *const folders[] = { "gpu", "../lib/silver-cpfb" };
	char program[PATH_MAX] = "";
	const char *home;

	if (readlink("/proc/self/exe", program, sizeof(program) - 1) < 0)
		return fail("--gpu needs /proc/self/exe to find its engine: %m");
	home = dirname(program);
	for (size_t i = 0; i < sizeof(folders) / sizeof(*folders); i++) {
		int len = snprintf(path, PATH_MAX, "%s/%s/" GPU_ENGINE_FILE, home, folders[i]);

		if (len < PATH_MAX && !access(path, F_OK))
			return true;
	}
	return fail("--gpu needs %s, which is not installed; %s", GPU_ENGINE_FILE,
		    "install silver-cpfb-file-gpu, or OpenCL's headers and build again");
}

static bool trial_begin(struct trial *trial, const struct stream *stream)
{
	char why[ENGINE_WHY_SIZE];

	trial->engine = trial->ops->open(stream, why);
	if (trial->engine)
		trial->worker = trial->ops->add_worker(trial->engine, why);
	if (!trial->worker)
		return fail("%s", why);

	/* The chunks' numbers cross 2^32, and the last has both whole blocks and a rest. */
	trial->run = (struct run){
		.buffer = trial->worker->buffer,
		.first = UINT32_MAX,
		.count = CHECK_CHUNKS,
		.final_len = chunk_size(stream) / 2 + 21,
		.ends_file = true,
	};
	if (trial->engine->run_chunks < CHECK_CHUNKS)
		return fail("the GPU has too little memory; leave out --gpu");
	return true;
}

static bool trial_crypt(struct trial *trial)
{
	char why[ENGINE_WHY_SIZE];

	trial->good = trial->ops->crypt(trial->worker, &trial->run, why);
	return trial->good >= 0 || fail("%s", why);
}

static void trial_end(struct trial *trial)
{
	if (trial->worker)
		trial->ops->remove_worker(trial->worker);
	if (trial->engine)
		trial->ops->close(trial->engine);
}

/* Gives the GPU what the CPU's buffer holds, and compares what the two make of it. */
static bool agree(struct trial *cpu, struct trial *gpu, const struct stream *stream)
{
	bool same;

	memcpy(gpu->run.buffer, cpu->run.buffer, CHECK_CHUNKS * chunk_stride(stream));
	if (!trial_crypt(cpu) || !trial_crypt(gpu))
		return false;
	same = cpu->good == gpu->good;
	for (ssize_t i = 0; same && i < cpu->good; i++)
		same = !memcmp(chunk_data(stream, &cpu->run, i), chunk_data(stream, &gpu->run, i),
			       chunk_len(stream, &cpu->run, i) + (stream->decrypt ? 0 : TAG_SIZE));
	return same || fail("the GPU does not %s as the CPU does; %s",
			    stream->decrypt ? "decrypt" : "encrypt",
			    "leave out --gpu, or try another OpenCL driver");
}

/*
 * The check has a fixed key, as a file's own must seal nothing but that file.
 * It seals a run, and opens it again both intact and with a wrong last tag.
 */
static bool check_engine(const struct engine_ops *ops)
{
	struct stream seal = { FILE_SILVER, MIN_CHUNK_SHIFT, false, "a key for checks" };
	uint8_t sealed[CHECK_CHUNKS * ((1 << MIN_CHUNK_SHIFT) + CHUNK_GAP)];
	struct trial cpu = { .ops = &cpu_engine }, gpu = { .ops = ops };
	struct trial cpu_back = cpu, gpu_back = gpu;
	struct stream open = seal;
	bool ok;

	open.decrypt = true;
	ok = trial_begin(&cpu, &seal) && trial_begin(&gpu, &seal);
	if (ok) {
		for (size_t i = 0; i < sizeof(sealed); i++)
			cpu.run.buffer[i] = i % 251;
		ok = agree(&cpu, &gpu, &seal);
		memcpy(sealed, cpu.run.buffer, sizeof(sealed));
	}
	trial_end(&gpu);
	trial_end(&cpu);

	ok = ok && trial_begin(&cpu_back, &open) && trial_begin(&gpu_back, &open);
	for (int forged = 0; ok && forged <= 1; forged++) {
		const struct run *run = &cpu_back.run;

		memcpy(run->buffer, sealed, sizeof(sealed));
		chunk_data(&open, run, CHECK_CHUNKS - 1)[run->final_len] ^= forged;
		ok = agree(&cpu_back, &gpu_back, &open);
	}
	trial_end(&gpu_back);
	trial_end(&cpu_back);
	return ok;
}

const struct engine_ops *load_gpu_engine(const struct stream *stream)
{
	const struct engine_ops *ops = NULL;
	char path[PATH_MAX];
	void *object;

	if (stream->cipher != FILE_SILVER) {
		set_failure("--gpu runs only Silver, and this is AES-CPFB; leave out --gpu");
		return NULL;
	}
	if (!find_engine(path))
		return NULL;
	object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	if (object)
		ops = dlsym(object, GPU_ENGINE_SYMBOL);
	if (!ops)
		set_failure("--gpu cannot load its engine: %s; install OpenCL", dlerror());
	else if (ops->version != ENGINE_VERSION)
		set_failure("%s is from another release; install the one that matches", path);
	else if (check_engine(ops))
		return ops;
	return NULL;
}
