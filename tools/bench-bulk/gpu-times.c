// SPDX-License-Identifier: GPL-2.0-only
/*
 * gpu-times REPEAT SIZE...: times the GPU's copies apart from its work.
 *
 * The tool overlaps the two, so this program does not: all SIZE bytes go to the
 * device, are sealed or opened there, and come back.  For comparison, one CPU
 * core does the same to data that is in its cache.  The program prints a line of
 * JSON for the device, and then one for each size, direction and repetition.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../file/gpu/device.h"
#include "../file/gpu/times.h"

#define CORE_SIZE	(256 << 10)
#define CORE_REPEAT	2000

static char why[ENGINE_WHY_SIZE];

static void print_device(void)
{
	const struct device *device = get_device(why);

	if (!device)
		errx(1, "%s", why);
	printf("{\"device_type\": \"%s\", \"device\": \"", device->is_cpu ? "cpu" : "gpu");
	for (const char *c = device->name; *c; c++)
		putchar(*c < ' ' || *c == '"' || *c == '\\' ? '?' : *c);
	puts("\"}");
}

/* Returns the seconds that the call took. */
static double crypt_copy(const struct engine_ops *ops, struct worker *worker, struct run *run,
			 const uint8_t *data, size_t bytes)
{
	struct timespec from, to;
	ssize_t good;

	run->buffer = memcpy(worker->buffer, data, bytes);
	clock_gettime(CLOCK_MONOTONIC, &from);
	good = ops->crypt(worker, run, why);
	clock_gettime(CLOCK_MONOTONIC, &to);
	if (good != (ssize_t)run->count)
		errx(1, "%s", good < 0 ? why : "the engine refused what it had sealed");
	return to.tv_sec - from.tv_sec + (to.tv_nsec - from.tv_nsec) * 1e-9;
}

/* Turns @data into its ciphertext or its plaintext, @repeat times after one that warms up. */
static void measure(const struct engine_ops *ops, const struct stream *stream, struct run run,
		    uint8_t *data, size_t size, int repeat)
{
	const size_t bytes = run.count * chunk_stride(stream);
	struct engine *engine = ops->open(stream, why);
	struct worker *worker;

	if (!engine)
		errx(1, "%s", why);
	engine->run_chunks = run.count;
	worker = ops->add_worker(engine, why);
	if (!worker)
		errx(1, "%s", why);
	crypt_copy(ops, worker, &run, data, bytes);
	while (repeat--) {
		struct gpu_times times = { .work = crypt_copy(ops, worker, &run, data, bytes) };

		if (ops == &gpu_engine && !gpu_last_times(worker, &times))
			errx(1, "the device does not report its times");
		printf("{\"on\": \"%s\", \"size\": %zu, \"direction\": \"%s\", ",
		       ops == &gpu_engine ? "device" : "core", size,
		       stream->decrypt ? "decrypt" : "encrypt");
		printf("\"copy\": %g, \"work\": %g}\n", times.copy, times.work);
	}
	memcpy(data, run.buffer, bytes);
	ops->remove_worker(worker);
	if (!ops->close(engine, why))
		errx(1, "%s", why);
}

static void measure_both_ways(const struct engine_ops *ops, size_t size, int repeat)
{
	struct stream stream = { .cipher = FILE_SILVER, .chunk_shift = DEFAULT_CHUNK_SHIFT };
	struct run run = { .count = (size - 1) / chunk_size(&stream) + 1, .ends_file = true };
	const size_t words = run.count * chunk_stride(&stream) / sizeof(uint32_t);
	uint32_t *data = calloc(words, sizeof(*data));

	if (!data)
		err(1, "%zu bytes", size);
	run.final_len = size - (run.count - 1) * chunk_size(&stream);
	/* Zeros would draw less power, and so allow a faster clock, than real data. */
	for (size_t i = 0; i < words; i++)
		data[i] = mrand48();
	memcpy(stream.key, data, sizeof(stream.key));

	measure(ops, &stream, run, (uint8_t *)data, size, repeat);
	stream.decrypt = true;
	measure(ops, &stream, run, (uint8_t *)data, size, repeat);
	free(data);
}

static long parse_count(const char *text)
{
	char *end;
	long n = strtol(text, &end, 10);

	if (n <= 0 || *end)
		errx(2, "'%s' is not a positive number", text);
	return n;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: gpu-times REPEAT SIZE...");
	print_device();
	for (int i = 2; i < argc; i++)
		measure_both_ways(&gpu_engine, parse_count(argv[i]), parse_count(argv[1]));
	measure_both_ways(&cpu_engine, CORE_SIZE, CORE_REPEAT);
	return 0;
}
