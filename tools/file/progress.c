// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "progress.h"

#define REDRAW_SECONDS	0.25
#define MIB		(1024.0 * 1024)
#define ERASE_LINE	"\r\033[K"

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

void progress_start(struct progress *progress, bool wanted, uint64_t total)
{
	*progress = (struct progress){ .wanted = wanted, .total = total, .start = now() };
	progress->next_draw = progress->start + REDRAW_SECONDS;
}

/*
 * A background job would draw over the line that the user is typing, or be stopped
 * for it.  A job can be moved there and back at any time.
 */
static bool in_background(void)
{
	pid_t foreground = tcgetpgrp(STDERR_FILENO);

	return foreground > 0 && foreground != getpgrp();
}

static void draw(struct progress *progress)
{
	double time = now(), done, total = progress->total / MIB, rate;

	if (time < progress->next_draw)
		return;
	progress->next_draw = time + REDRAW_SECONDS;
	progress->drawn = !in_background();
	if (!progress->drawn)
		return;

	done = progress->done / MIB;
	rate = done / (time - progress->start);
	if (total && rate)
		fprintf(stderr, ERASE_LINE "%.0f of %.0f MiB (%.0f%%), %.0f MiB/s, %.0f s left",
			done, total, 100 * done / total, rate, (total - done) / rate);
	else
		fprintf(stderr, ERASE_LINE "%.0f MiB, %.0f MiB/s", done, rate);
}

void progress_add(struct progress *progress, uint64_t bytes)
{
	progress->done += bytes;
	if (progress->wanted && !atomic_exchange(&progress->drawing, true)) {
		draw(progress);
		progress->drawing = false;
	}
}

void progress_erase(struct progress *progress)
{
	if (progress->drawn && !in_background())
		fputs(ERASE_LINE, stderr);
	progress->drawn = false;
}

double progress_end(struct progress *progress)
{
	progress_erase(progress);
	return now() - progress->start;
}
