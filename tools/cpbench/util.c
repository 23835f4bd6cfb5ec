// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "util.h"

volatile sig_atomic_t stop_signal;
struct strings warnings;

static __printf(1, 0) char *vformat(const char *fmt, va_list ap)
{
	char *text;

	if (vasprintf(&text, fmt, ap) < 0) {
		fputs("cpbench: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return text;
}

char *format(const char *fmt, ...)
{
	va_list ap;
	char *text;

	va_start(ap, fmt);
	text = vformat(fmt, ap);
	va_end(ap);
	return text;
}

void die(int status, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	fprintf(stderr, "cpbench: %s\n", vformat(fmt, ap));
	va_end(ap);
	exit(status);
}

void caution(const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	list_add(&warnings, vformat(fmt, ap));
	va_end(ap);
	fprintf(stderr, "cpbench: warning: %s\n", warnings.at[warnings.n - 1]);
}

/* Returns whether all of standard output was written.  A closed pipe needs no message. */
bool finish_stdout(void)
{
	if (!fflush(stdout) && !ferror(stdout))
		return true;
	if (errno != EPIPE)
		fprintf(stderr, "cpbench: cannot write to standard output: %m\n");
	return false;
}

void *resize(void *array, size_t n, size_t size)
{
	array = reallocarray(array, n, size);
	if (!array)
		die(EXIT_FAILURE, "out of memory; ask for fewer or smaller measurements");
	return array;
}

bool has_prefix(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool has_number(const struct numbers *list, u32 value)
{
	list_for_each(p, list)
		if (*p == value)
			return true;
	return false;
}

bool has_string(const struct strings *list, const char *text)
{
	list_for_each(p, list)
		if (!strcmp(*p, text))
			return true;
	return false;
}

/* Keeps @list in rising order, with no value twice. */
void add_number(struct numbers *list, u32 value)
{
	size_t i;

	if (has_number(list, value))
		return;
	list_add(list, value);
	for (i = list->n - 1; i && list->at[i - 1] > value; i--)
		list->at[i] = list->at[i - 1];
	list->at[i] = value;
}

char *cpu_sysfs_path(const char *name)
{
	return format("%s/devices/system/cpu/%s", secure_getenv("CPBENCH_SYSFS") ?: "/sys", name);
}

/* The first line of a file, without its newline. */
bool read_line(const char *path, char *buf, size_t size)
{
	FILE *file = fopen(path, "re");
	bool ok = file && fgets(buf, size, file);

	if (file)
		fclose(file);
	if (ok)
		buf[strcspn(buf, "\n")] = '\0';
	return ok;
}

/* Replaces the contents of a file that exists.  Leaves errno set if it fails. */
bool write_line(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC), err;

	if (fd < 0)
		return false;
	err = dprintf(fd, "%s\n", text) < 0 ? errno : 0;
	close(fd);
	errno = err;
	return !err;
}

double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec * 1e-9;
}
