/* SPDX-License-Identifier: GPL-2.0-only */
/* One measurement: what is timed, its samples, and what follows from them. */
#ifndef CPBENCH_JOB_H
#define CPBENCH_JOB_H

#include <silver_cpfb/speed_method.h>
#include "via/catalog.h"
#include "sample/stats.h"

/* The jobs of a series differ only in size. */
struct series {
	const struct via *via;
	const struct driver *driver;
	enum speed_layout layout;
	u32 key_size;
	u32 ad;
	u32 threads;
	u32 batch;
	bool burst;	/* @batch requests go through the driver's own queue */
	bool decrypt;
	bool rekey;
};

/* Which figure of a job's samples is meant: the median, or the tenth percentile. */
enum level { MEDIAN, LOW, NR_LEVELS };

/* A low figure over that of the fastest GCM.  Without one, @gcm is NULL and @value is NaN. */
struct ratio {
	double value;
	const struct series *gcm;
};

/* A job's share of one of the --runs. */
struct run {
	size_t samples;
	struct stats stats;
};

/**
 * struct job - one series at one size
 * @series: what is timed; its driver is NULL for a floor and for the empty FPU section
 * @size: bytes per message, or SPEED_SHUFFLED
 * @loop: the code of a floor
 * @idle: times only EVP's own part of @series, with a cipher that does nothing
 * @calls: per sample; zero until it is known
 * @call_seconds: roughly how long a call takes
 * @credit: the seconds left of its share of time; below zero, it sits out rounds
 * @failed: takes no more samples
 * @cpb: the samples, in cycles per byte
 * @gbps: the samples, in GB/s
 * @run_start: the index of the current run's first sample
 * @runs: the runs that have ended and in which it got samples
 * @stats: of @cpb
 * @rate: the median of @gbps
 * @floor_cpb: this and the rest are as in docs/results.md
 * @spread: between the runs
 * @speedup: over one thread
 * @batch_gain: over one message at a time
 * @glue_cycles: per message
 * @evp_cycles: per message
 * @ratio: to GCM at the same size
 */
struct job {
	struct series series;
	u32 size;
	void (*loop)(u32 calls);
	bool idle;

	u32 calls;
	double call_seconds;
	double credit;
	bool failed;
	struct doubles cpb;
	struct doubles gbps;
	size_t run_start;
	struct {
		struct run *at;
		size_t n;
	} runs;

	struct stats stats;
	double rate;
	double floor_cpb[NR_LEVELS];
	double spread;
	double speedup;
	double batch_gain[NR_LEVELS];
	double glue_cycles[NR_LEVELS];
	double evp_cycles;
	struct ratio ratio;
};

/* Every series is first tried with messages of this size, which all ciphers take. */
#define TRIAL_SIZE	64

int try_job(const struct job *job);
bool same_series(const struct series *a, const struct series *b);
double job_cpb(const struct job *job, enum level level);
double job_bytes_per_call(const struct job *job);
double job_message_size(const struct job *job);
double job_evp_share(const struct job *job);
const char *direction_name(bool decrypt);

#endif /* CPBENCH_JOB_H */
