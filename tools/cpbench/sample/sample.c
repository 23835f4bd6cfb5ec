// SPDX-License-Identifier: GPL-2.0-only
/* One sample: the time of N + 1 calls less the time of one, on each worker at once. */
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench.h"

/* A sample is this short so that most see no interrupt and no change of the clock's rate. */
#define SAMPLE_SECONDS		100e-6
/* With several workers it is this long, so that their uneven start hardly counts. */
#define SCALING_SECONDS		10e-3
#define WARM_UP_SECONDS		(SPEED_WARM_UP_NS / 1e9)
/* A call this long needs no warming up, and no second try. */
#define SLOW_CALL_SECONDS	1e-3
#define FEWEST_CALLS		4
#define TRIES			3

/* The cost of some calls: in the clock's unit, and in ticks. */
struct cost {
	double cycles;
	double ticks;
};

struct worker {
	const struct bench *bench;
	struct session session;
	pthread_t thread;
	u32 cpu;
	int pmu;
	int err;
	struct cost cost;	/* of the job's N calls */
	u64 start, end;		/* ticks around its N + 1 calls */
};

static struct worker *workers;
static pthread_barrier_t barrier;

static void meet(const struct worker *worker)
{
	if (worker->session.job->series.threads > 1)
		pthread_barrier_wait(&barrier);
}

/*
 * Times @calls calls.  After an error this does nothing, but the worker carries on, since
 * the others would wait for it at the barrier for ever.
 */
static struct cost run(struct worker *worker, u32 calls, bool chain, struct speed_time *time)
{
	bool counted = worker->bench->clock.source == CLOCK_PMU;
	u64 before, after;

	*time = (struct speed_time){};
	if (worker->err)
		return (struct cost){};
	before = counted ? pmu_read(worker->pmu) : 0;
	worker->err = worker->session.job->series.via->run(&worker->session, calls, chain, time);
	after = counted ? pmu_read(worker->pmu) : 0;
	if (counted && after <= before && !worker->err)
		worker->err = -EBUSY;
	return (struct cost){ after - before, time->ticks };
}

static double run_seconds(struct worker *worker, u32 calls)
{
	struct speed_time time;

	return (run(worker, calls, false, &time).ticks + 1) / worker->bench->clock.tick_hz;
}

static void choose_calls(struct worker *worker, struct job *job)
{
	bool scaling = job->series.driver && worker->bench->machine.cpus.n > 1;
	double target = scaling ? SCALING_SECONDS : SAMPLE_SECONDS;
	double spent;
	u32 calls;

	for (calls = 1;; calls *= 4) {
		spent = run_seconds(worker, calls);
		if (spent < 100 * SLOW_CALL_SECONDS)
			spent = fmin(spent, run_seconds(worker, calls));
		if (worker->err || spent > SAMPLE_SECONDS / 4 || calls > SPEED_MAX_CALLS / 16)
			break;
	}
	job->call_seconds = spent / calls;
	job->calls = fmin(fmax(target / job->call_seconds,
			       job->call_seconds < SLOW_CALL_SECONDS ? FEWEST_CALLS : 1),
			  SPEED_MAX_CALLS - 1);
}

/* If the single call was held up and took longer than all the others, estimates its share. */
static double subtract(double many, double one, u32 calls)
{
	return many > one ? many - one : many * calls / (calls + 1);
}

/* Returns whether the clock kept its rate, and the single call was not held up. */
static bool try_sample(struct worker *worker)
{
	const struct clock *clock = &worker->bench->clock;
	const struct job *job = worker->session.job;
	struct speed_time time, unused;
	struct cost one, many, *cost = &worker->cost;
	bool chain = clock->source == CLOCK_IMUL;

	one = run(worker, 1, false, &unused);
	meet(worker);
	worker->start = speed_ticks();
	many = run(worker, job->calls + 1, chain, &time);
	worker->end = speed_ticks();
	if (job->call_seconds < SLOW_CALL_SECONDS) {
		struct cost again = run(worker, 1, false, &unused);

		one = (struct cost){ fmin(one.cycles, again.cycles), fmin(one.ticks, again.ticks) };
	}

	cost->ticks = subtract(many.ticks + 1, one.ticks + 1, job->calls);
	if (clock->source == CLOCK_PMU)
		cost->cycles = subtract(many.cycles, one.cycles, job->calls);
	else if (chain)
		cost->cycles = cost->ticks * SPEED_CHAIN_CYCLES / (speed_chain_ticks(&time) ?: 1);
	else
		cost->cycles = cost->ticks * (clock->source == CLOCK_NS ? 1e9 / clock->tick_hz : 1);
	return many.ticks > one.ticks &&
	       fabs((double)time.chain[0] - time.chain[1]) <= 0.01 * speed_chain_ticks(&time);
}

static void work(struct worker *worker, struct job *job)
{
	const struct via *via = job->series.via;
	struct speed_time unused;
	bool opened, quick;

	worker->session.job = job;
	if (!worker->err && via->open)
		worker->err = via->open(&worker->session);
	opened = !worker->err;
	meet(worker);
	if (worker == workers && !job->calls)
		choose_calls(worker, job);
	meet(worker);

	/* Wakes the wide vector units, and lets the clock settle at the rate they allow. */
	quick = job->call_seconds < SLOW_CALL_SECONDS;
	if (quick)
		run(worker, fmin(ceil(WARM_UP_SECONDS / job->call_seconds), SPEED_MAX_CALLS), false,
		    &unused);
	for (int tries = quick && job->series.threads == 1 ? TRIES : 1; tries--;)
		if (try_sample(worker) || worker->err)
			break;
	if (opened && via->close)
		via->close(&worker->session);
}

static void open_counter(struct worker *worker)
{
	worker->pmu = -1;
	if (worker->err || worker->bench->clock.source != CLOCK_PMU)
		return;
	worker->pmu = pmu_open(worker->cpu);
	if (worker->pmu < 0)
		worker->err = -EBUSY;
}

static void *worker_thread(void *arg)
{
	struct worker *worker = arg;

	worker->err = pin_to(worker->cpu);
	open_counter(worker);
	work(worker, (struct job *)worker->session.job);
	if (worker->pmu >= 0)
		close(worker->pmu);
	return NULL;
}

/* The first worker is the calling thread. */
static void init_workers(const struct bench *bench)
{
	const struct numbers *cpus = &bench->machine.cpus;

	workers = resize(NULL, cpus->n, sizeof(*workers));
	for (size_t i = 0; i < cpus->n; i++)
		workers[i] = (struct worker){ .bench = bench, .cpu = cpus->at[i] };
	open_counter(workers);
}

void renew_buffers(const struct bench *bench)
{
	for (size_t i = 0; workers && i < bench->machine.cpus.n; i++)
		messages_free(&workers[i].session.messages);
}

static void run_workers(struct job *job)
{
	u32 n = job->series.threads;

	pthread_barrier_init(&barrier, NULL, n);
	for (u32 i = 1; i < n; i++) {
		workers[i].session.job = job;
		errno = pthread_create(&workers[i].thread, NULL, worker_thread, &workers[i]);
		if (errno)
			die(EXIT_FAILURE, "cannot start %u threads: %m; lower --threads", n);
	}
	workers->err = 0;
	work(workers, job);
	for (u32 i = 1; i < n; i++)
		pthread_join(workers[i].thread, NULL);
	pthread_barrier_destroy(&barrier);
}

/* Adds a sample to @job, or returns an error: -EBUSY if the cycle counter has gone. */
int take_sample(struct bench *bench, struct job *job)
{
	double bytes = job_bytes_per_call(job), cycles = 0, ticks = 0, ticks_per_call;
	u64 start = UINT64_MAX, end = 0;
	u32 n = job->series.threads;

	if (!workers)
		init_workers(bench);
	run_workers(job);
	for (const struct worker *worker = workers; worker < workers + n; worker++) {
		if (worker->err)
			return worker->err;
		cycles += worker->cost.cycles;
		ticks += worker->cost.ticks;
		start = worker->start < start ? worker->start : start;
		end = worker->end > end ? worker->end : end;
	}
	/* From the first start to the last end: workers that take turns gain nothing. */
	ticks_per_call = n > 1 ? (end - start) / (job->calls + 1.0) : ticks / job->calls;

	list_add(&job->cpb, cycles / n / job->calls / bytes);
	list_add(&job->gbps, n * bytes * bench->clock.tick_hz / ticks_per_call / 1e9);
	list_add(&bench->ghz, cycles / ticks * bench->clock.tick_hz / 1e9);
	return 0;
}
