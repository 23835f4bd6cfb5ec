/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef THREADS_H
#define THREADS_H

#include <pthread.h>
#include <stdbool.h>

/* How many threads to use if the user has not said. */
unsigned int default_threads(void);

/* Returns false if a limit on processes or memory leaves no room for another thread. */
bool start_thread(pthread_t *thread, void *(*function)(void *), void *argument);

#endif /* THREADS_H */
