/* SPDX-License-Identifier: GPL-2.0-only */
/* Messages, memory and small files. */
#ifndef CPBENCH_UTIL_H
#define CPBENCH_UTIL_H

#include <linux/types.h>
#include <signal.h>

#include "tools/common/fail.h"

#define ARRAY_SIZE(a)		(sizeof(a) / sizeof((a)[0]))
#define __printf(fmt, args)	__attribute__((__format__(printf, fmt, args)))
#define __noreturn		__attribute__((__noreturn__))

/* A list is any struct with an array @at of @n items.  All zeroes is an empty one. */
#define list_add(list, ...) do {						\
	typeof(list) l_ = (list);						\
										\
	l_->at = resize(l_->at, l_->n + 1, sizeof(*l_->at));			\
	l_->at[l_->n] = __VA_ARGS__;						\
	l_->n++;								\
} while (0)

/* @list is evaluated in each iteration, and must not grow during the loop. */
#define list_for_each(p, list) \
	for (__auto_type p = (list)->at; p != (list)->at + (list)->n; p++)

struct numbers {
	u32 *at;
	size_t n;
};

struct strings {
	const char **at;
	size_t n;
};

struct doubles {
	double *at;
	size_t n;
};

/* The signal that asked the run to end, or zero. */
extern volatile sig_atomic_t stop_signal;

/* All that caution() has printed. */
extern struct strings warnings;

__printf(2, 3) void __noreturn die(int status, const char *fmt, ...);
__printf(1, 2) void caution(const char *fmt, ...);
bool finish_stdout(void);

/* These exit when memory runs out. */
void *resize(void *array, size_t n, size_t size);
__printf(1, 2) char *format(const char *fmt, ...);

bool has_prefix(const char *text, const char *prefix);
bool has_number(const struct numbers *list, u32 value);
bool has_string(const struct strings *list, const char *text);
void add_number(struct numbers *list, u32 value);
char *cpu_sysfs_path(const char *name);
bool read_line(const char *path, char *buf, size_t size);
bool write_line(const char *path, const char *text);
double seconds(void);

#endif /* CPBENCH_UTIL_H */
