/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tables share. */
#ifndef CPBENCH_TABLE_H
#define CPBENCH_TABLE_H

#include "bench.h"
#include "output/grid.h"

/* More sizes than this do not fit across a terminal. */
#define MAX_SIZE_COLUMNS	8

/* rows.c */
bool is_brief(const struct bench *bench);
bool is_shown(const struct bench *bench, const struct series *series);
struct numbers sizes_of(const struct bench *bench, const struct via *via);
const char *title_of(const struct via *via);
const char *size_name(char name[16], u32 size);
void figure(struct grid *grid, const char *title, double value);
void begin_row(struct grid *grid, const struct bench *bench, const char *label,
	       const struct series *series);
void medians_row(struct grid *grid, const struct bench *bench, const struct summary *summary,
		 const struct numbers *sizes);

/* ratios.c */
void print_with_ratios(struct grid *grid, const struct bench *bench, const struct numbers *sizes);

/* brief.c */
void print_brief(const struct bench *bench);

#endif /* CPBENCH_TABLE_H */
