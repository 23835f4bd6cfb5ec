// SPDX-License-Identifier: GPL-2.0-only
#include <sched.h>
#include <stdlib.h>

#include "threads.h"

/* By this many threads, any output but /dev/null is the limit. */
#define MAX_DEFAULT_THREADS	8
/* The C library's default is 8 MiB with glibc, and too little for a GPU's driver with musl. */
#define STACK_SIZE		(1 << 20)

/* Batch systems say in OMP_NUM_THREADS how many CPUs a job has been given. */
unsigned int default_threads(void)
{
	const char *given = getenv("OMP_NUM_THREADS");
	long cpus = given ? atol(given) : 0;
	cpu_set_t allowed;

	if (cpus < 1 && !sched_getaffinity(0, sizeof(allowed), &allowed))
		cpus = CPU_COUNT(&allowed);
	/* sched_getaffinity() fails only if there are more CPUs than a cpu_set_t holds. */
	return cpus >= 1 && cpus < MAX_DEFAULT_THREADS ? cpus : MAX_DEFAULT_THREADS;
}

bool start_thread(pthread_t *thread, void *(*function)(void *), void *argument)
{
	pthread_attr_t attributes;
	bool ok;

	if (pthread_attr_init(&attributes))
		return false;
	ok = !pthread_attr_setstacksize(&attributes, STACK_SIZE) &&
	     !pthread_create(thread, &attributes, function, argument);
	pthread_attr_destroy(&attributes);
	return ok;
}
