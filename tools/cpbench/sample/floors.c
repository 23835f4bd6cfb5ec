// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "machine/arch.h"
#include "sample/floors.h"
#include "tools/lib/native/cpu.h"
#include "via/via.h"

static int floor_run(struct session *session, u32 calls, bool chain, struct speed_time *time)
{
	speed_start(time, chain);
	session->job->loop(calls);
	speed_stop(time, chain);
	return 0;
}

void floors_init(struct floors *floors)
{
	static const struct via via = { .name = "native", .run = floor_run };

	for (const struct arch_floor *floor = arch_floors; floor->loop; floor++) {
		struct job *job = &floors->latency;

		for (int i = 0; i < NR_WIDTHS; i++)
			if (floor->width == WIDTH_BITS(i))
				job = &floors->throughput[i];
		if (!(floor->needs & ~native_cpu_features()))
			*job = (struct job){
				.series = { .via = &via, .threads = 1, .batch = 1 },
				.size = floor->bytes,
				.loop = floor->loop,
			};
	}
}

/*
 * Each AES block carries one stride of the message.  In decryption a block needs the result
 * of the one before it, so only the messages of a batch overlap.
 */
static double cpfb_floor(const struct floors *floors, const struct series *series, enum level level,
			 double throughput)
{
	const struct driver *driver = series->driver;
	double rounds = series->key_size - driver->entry->salt_size == 32 ? 1.4 : 1;
	double block = throughput * SC_BLOCK_SIZE;

	if (series->decrypt)
		block = fmax(block, job_cpb(&floors->latency, level) / series->batch);
	return rounds * block / driver->cipher->stride;
}

/* The fewest cycles per byte that the cipher's AES rounds can take, or NaN if that is unknown. */
double floor_of(const struct floors *floors, const struct series *series, enum level level)
{
	const struct driver *driver = series->driver;
	const struct sc_impl *impl = driver->impl;
	double t = NAN;

	/* Our asynchronous drivers and IV generators run the best implementation. */
	if (!impl && driver->cipher && (driver->async || speed_is_generator(driver->alg)))
		impl = sc_best_impl(driver->cipher, native_cpu_features());
	for (int i = 0; impl && i < NR_WIDTHS; i++)
		if (impl->width == WIDTH_BITS(i))
			t = job_cpb(&floors->throughput[i], level);
	if (isnan(t))
		return NAN;

	switch (driver->cipher->id) {
	case SC_SILVER:
		return series->decrypt ? (1 + arch_inverse_tweak_cost) * t : t;
	case SC_CPFB:
		return cpfb_floor(floors, series, level, t);
	default:
		return NAN;
	}
}
