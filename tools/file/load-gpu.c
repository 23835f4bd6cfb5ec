// SPDX-License-Identifier: GPL-2.0-only
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "../common/fail.h"
#include "check-gpu.h"
#include "keep-signals.h"
#include "load-gpu.h"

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

static const struct engine_ops *open_plugin(void)
{
	const struct engine_ops *ops = NULL;
	char path[PATH_MAX];
	void *object;

	if (!find_engine(path))
		return NULL;
	object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	if (object)
		ops = dlsym(object, GPU_ENGINE_SYMBOL);
	if (!ops)
		set_failure("--gpu cannot load its engine: %s; install OpenCL", dlerror());
	else if (ops->version != ENGINE_VERSION)
		set_failure("%s is from another release; install the one that matches", path);
	else
		return ops;
	return NULL;
}

const struct engine_ops *load_gpu_engine(const struct stream *stream)
{
	/* verify comes here for each of its files, and one check serves all of a chunk size. */
	static const struct engine_ops *checked[MAX_CHUNK_SHIFT + 1];
	const struct engine_ops *ops = checked[stream->chunk_shift];
	struct kept_signals signals;

	if (stream->cipher != FILE_SILVER) {
		set_failure("--gpu runs only Silver, and this is AES-CPFB; leave out --gpu");
		return NULL;
	}
	if (ops)
		return ops;
	/* The check also has the driver compile its kernels, which is when some take signals. */
	signals_save(&signals);
	ops = open_plugin();
	if (ops && check_gpu(ops, stream->chunk_shift))
		checked[stream->chunk_shift] = ops;
	signals_restore(&signals);
	return checked[stream->chunk_shift];
}
