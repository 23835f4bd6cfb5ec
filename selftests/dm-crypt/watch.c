// SPDX-License-Identifier: GPL-2.0-only
/*
 * watch DEVICE READS TEXT: reads the start of DEVICE with O_DIRECT, READS times,
 * while a second thread looks for TEXT at the start of the buffer.  Prints how
 * many reads failed, and in how many the thread saw TEXT.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define READ_SIZE	(4 * 4096)

static _Alignas(4096) _Atomic uint64_t buffer[READ_SIZE / sizeof(uint64_t)];
static atomic_bool seen;
static uint64_t text;

static void *watch(void *unused)
{
	(void)unused;
	for (;;)
		if (buffer[0] == text)
			seen = 1;
	return NULL;
}

int main(int argc, char **argv)
{
	int fd, reads, failed = 0, sightings = 0;
	pthread_t watcher;

	if (argc != 4 || strlen(argv[3]) != sizeof(text))
		errx(2, "usage: watch DEVICE READS EIGHT-CHARACTERS");
	memcpy(&text, argv[3], sizeof(text));
	fd = open(argv[1], O_RDONLY | O_DIRECT);
	if (fd < 0 || pthread_create(&watcher, NULL, watch, NULL))
		err(2, "%s", argv[1]);

	for (reads = atoi(argv[2]); reads > 0; reads--) {
		failed += pread(fd, buffer, READ_SIZE, 0) < 0;
		sightings += atomic_exchange(&seen, 0);
	}
	printf("%d %d\n", failed, sightings);
	return 0;
}
