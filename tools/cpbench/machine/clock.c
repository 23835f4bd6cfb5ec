// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <silver_cpfb/speed_method.h>
#include "machine/clock.h"

/* What the counter covers, best first.  Only the whole CPU includes a driver's workers. */
static enum { WHOLE_CPU, THREAD, THREAD_IN_USER_MODE } scope;

const char *const clock_names[NR_CLOCKS] = { "pmu", "imul", "tsc", "ns" };

/* A counter of cycles for the calling thread, which is pinned to @cpu; or -1. */
int pmu_open(u32 cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.pinned = 1,
		.exclude_kernel = scope == THREAD_IN_USER_MODE,
		.exclude_hv = scope == THREAD_IN_USER_MODE,
	};

	return syscall(SYS_perf_event_open, &attr, scope == WHOLE_CPU ? -1 : 0, (int)cpu, -1,
		       PERF_FLAG_FD_CLOEXEC);
}

/* Zero if the counter has been taken away. */
u64 pmu_read(int fd)
{
	u64 count;

	return read(fd, &count, sizeof(count)) == sizeof(count) ? count : 0;
}

/* Some hypervisors, and one kind of core on some CPUs, offer a counter that never counts. */
static bool pmu_counts(u32 cpu)
{
	int fd = pmu_open(cpu);
	u64 start, end;

	if (fd < 0)
		return false;
	start = pmu_read(fd);
	speed_chain();
	end = pmu_read(fd);
	close(fd);
	return end > start + (SPEED_HAS_CHAIN ? SPEED_CHAIN_CYCLES : 0);
}

static bool choose_scope(bool user_only, u32 cpu)
{
	for (scope = WHOLE_CPU; scope <= (user_only ? THREAD_IN_USER_MODE : THREAD); scope++)
		if (pmu_counts(cpu))
			return true;
	return false;
}

/*
 * Returns the system's time, and sets @tick to the moment at which that was read.  Of a few
 * tries it takes the quickest, which was not interrupted.
 */
static double read_both(u64 *tick)
{
	u64 least = UINT64_MAX;
	double time = 0;

	for (int i = 0; i < 8; i++) {
		u64 before = speed_ticks();
		double now = seconds();
		u64 span = speed_ticks() - before;

		if (span < least) {
			least = span;
			*tick = before + span / 2;
			time = now;
		}
	}
	return time;
}

static double measure_tick_hz(void)
{
	u64 first = 0, last = 0;
	double start = read_both(&first), end;

	do {
		end = read_both(&last);
	} while (end - start < 0.02);
	return (last - first) / (end - start);
}

/*
 * @wanted is NR_CLOCKS for the best clock that works.  @user_only says that nothing is timed
 * in the kernel, so that a counter of user mode alone will do.
 */
void clock_init(struct clock *clock, enum clock_source wanted, bool user_only, u32 cpu)
{
	clock->tick_hz = SPEED_HAS_COUNTER ? measure_tick_hz() : 1e9;
	clock->source = wanted;
	if (wanted == NR_CLOCKS)
		clock->source = choose_scope(user_only, cpu) ? CLOCK_PMU :
				SPEED_HAS_CHAIN ? CLOCK_IMUL : CLOCK_NS;
	else if (wanted == CLOCK_PMU && !choose_scope(user_only, cpu))
		die(EXIT_FAILURE, "no cycle counter: the machine has none, or the sysctl kernel.perf_event_paranoid forbids it; run as root, or leave out --clock");
	else if ((wanted == CLOCK_IMUL && !SPEED_HAS_CHAIN) ||
		 (wanted == CLOCK_TSC && !SPEED_HAS_COUNTER))
		die(EXIT_FAILURE, "this architecture has no --clock %s; leave it out",
		    clock_names[wanted]);
}

const char *clock_description(const struct clock *clock)
{
	static const char *const descriptions[NR_CLOCKS] = {
		"core cycles, counted by the PMU",
		"core cycles, from the TSC and a chain of multiplications",
		"reference ticks of the TSC, not core cycles",
		"nanoseconds, not cycles",
	};

	return descriptions[clock->source];
}
