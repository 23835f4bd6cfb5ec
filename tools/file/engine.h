/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An engine seals and opens runs of chunks, and knows nothing of files.
 *
 * Each thread makes one worker, and then repeats three steps: it reads a run
 * into the worker's buffer, calls crypt(), and writes the run out.  Different
 * workers are used at the same time, so one worker's copies to and from a device
 * overlap another's work, and both overlap reading and writing.
 *
 * A call that fails writes the cause and the remedy to @why, as one line with no
 * full stop.  An engine neither prints nor exits.
 */
#ifndef ENGINE_H
#define ENGINE_H

#include <sys/types.h>

#include "chunks.h"

/* Raise this with any change to the structures here or in chunks.h. */
#define ENGINE_VERSION		2
#define ENGINE_WHY_SIZE		512

/* The GPU's engine is a shared object, so that nothing else depends on OpenCL. */
#define GPU_ENGINE_FILE		"silver-cpfb-file-gpu.so"
#define GPU_ENGINE_SYMBOL	"gpu_engine"

/* An engine embeds these two in structures of its own. */
struct engine {
	size_t run_chunks;		/* the most chunks in one run */
	unsigned int workers;		/* how many keep it busy; 0 for one per CPU */
};

struct worker {
	uint8_t *buffer;		/* run_chunks * chunk_stride() bytes, for struct run */
};

struct engine_ops {
	unsigned int version;		/* ENGINE_VERSION */

	/* Returns NULL on failure.  @stream stays valid until close(). */
	struct engine *(*open)(const struct stream *stream, char why[ENGINE_WHY_SIZE]);

	/* Returns NULL on failure.  Several threads may call it at once. */
	struct worker *(*add_worker)(struct engine *engine, char why[ENGINE_WHY_SIZE]);

	/*
	 * Seals or opens @run, whose buffer is the worker's, and waits for the
	 * result.  Returns the number of chunks before the first one with a wrong
	 * tag, so run->count if all is well, or -1 if the engine itself has
	 * failed.  A chunk with a wrong tag is left as zeros.
	 */
	ssize_t (*crypt)(struct worker *worker, const struct run *run, char why[ENGINE_WHY_SIZE]);

	/*
	 * Both wipe what they free, on the host and on the device.  close() comes
	 * last, and returns false if any wipe has failed.
	 */
	void (*remove_worker)(struct worker *worker);
	bool (*close)(struct engine *engine, char why[ENGINE_WHY_SIZE]);
};

extern const struct engine_ops cpu_engine;
extern const struct engine_ops gpu_engine;

#endif /* ENGINE_H */
