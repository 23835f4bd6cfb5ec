/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lets threads act in the order of their tickets, which count from 0.  A thread
 * holds one ticket at a time, so each has a semaphore to itself, and passing the
 * turn wakes only the thread that is next.
 */
#ifndef TURNS_H
#define TURNS_H

#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

struct turns {
	sem_t *ready;
	unsigned int threads;
};

static inline bool turns_init(struct turns *turns, unsigned int threads)
{
	*turns = (struct turns){ calloc(threads, sizeof(sem_t)), threads };
	for (unsigned int i = 0; turns->ready && i < threads; i++)
		sem_init(&turns->ready[i], 0, i == 0);
	return turns->ready;
}

static inline void turns_wait(struct turns *turns, uint64_t ticket)
{
	/* Only a signal makes this fail. */
	while (sem_wait(&turns->ready[ticket % turns->threads]))
		;
}

/* Every ticket must be waited for and passed, even after a failure. */
static inline void turns_pass(struct turns *turns, uint64_t ticket)
{
	sem_post(&turns->ready[(ticket + 1) % turns->threads]);
}

static inline void turns_free(struct turns *turns)
{
	free(turns->ready);
}

#endif /* TURNS_H */
