// SPDX-License-Identifier: GPL-2.0-only
/*
 * The machine that cpbench sees in the host's tests, set by the environment:
 *
 *   MOCK_PMU_GHZ		a cycle counter that runs at this rate; by default none
 *   MOCK_AF_ALG_ERRNO		the error from socket(AF_ALG), or 0; by default EAFNOSUPPORT
 *   MOCK_SHARED_PERCENT	how many probes find the core shared; by default they are real
 *   MOCK_CPUS			how many CPUs there seem to be; by default the real ones
 *
 * There is never a crypto_user.  Writes to the fake sysfs have the kernel's side effects.
 */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>

#include "mock.h"

static _Thread_local int counter = -1;
static _Thread_local long ghz;

/* Every system call but perf_event_open() seems to be missing, which cpbench can do without. */
long __wrap_syscall(long number, ...)
{
	const char *rate = getenv("MOCK_PMU_GHZ");

	errno = ENOENT;
	if (!rate || number != SYS_perf_event_open)
		return -1;
	ghz = strtol(rate, NULL, 10);
	counter = open("/dev/null", O_RDONLY);
	return counter;
}

ssize_t __wrap_read(int fd, void *buf, size_t len)
{
	struct timespec now;
	uint64_t count;

	if (fd != counter || len != sizeof(count))
		return __real_read(fd, buf, len);
	clock_gettime(CLOCK_MONOTONIC, &now);
	count = ghz * (now.tv_sec * 1000000000ULL + now.tv_nsec);
	memcpy(buf, &count, len);
	return len;
}

int __wrap_socket(int domain, int type, int protocol)
{
	const char *error = getenv("MOCK_AF_ALG_ERRNO");

	if (domain != AF_ALG)
		errno = EPROTONOSUPPORT;
	else
		errno = error ? strtol(error, NULL, 10) : EAFNOSUPPORT;
	return errno ? -1 : open("/dev/null", O_RDONLY);
}

double __wrap_sibling_probe(void)
{
	const char *percent = getenv("MOCK_SHARED_PERCENT");
	static long probes;

	if (!percent)
		return __real_sibling_probe();
	return probes++ % 100 < strtol(percent, NULL, 10) ? 2 : 1;
}

int __wrap_sched_getaffinity(pid_t pid, size_t size, cpu_set_t *mask)
{
	const char *cpus = getenv("MOCK_CPUS");

	if (!cpus)
		return __real_sched_getaffinity(pid, size, mask);
	for (long cpu = strtol(cpus, NULL, 10); cpu--;)
		CPU_SET_S(cpu, size, mask);
	return 0;
}

int __wrap_sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *mask)
{
	return getenv("MOCK_CPUS") ? 0 : __real_sched_setaffinity(pid, size, mask);
}

static void write_matching(const char *pattern, const char *text)
{
	char path[4096];
	glob_t found;

	snprintf(path, sizeof(path), "%s/devices/system/cpu/%s", getenv("CPBENCH_SYSFS"), pattern);
	if (glob(path, 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		__real_write_line(found.gl_pathv[i], text);
	globfree(&found);
}

bool __wrap_write_line(const char *path, const char *text)
{
	if (!__real_write_line(path, text))
		return false;
	if (strstr(path, "/cpu/cpufreq/boost"))
		write_matching("cpu*/cpufreq/boost", text);
	if (strstr(path, "/no_turbo") && !strcmp(text, "1"))
		write_matching("intel_pstate/min_perf_pct", "10");
	if (strstr(path, "/scaling_governor"))
		write_matching("cpu*/cpufreq/energy_performance_preference", "performance");
	return true;
}
