/* SPDX-License-Identifier: GPL-2.0-only */
/* Text in columns.  Every row has the same cells; a column with no value is left out. */
#ifndef CPBENCH_GRID_H
#define CPBENCH_GRID_H

#include "util.h"

struct column {
	char *title;
	bool left;
	int width;	/* zero while it has no value */
};

/* A line of its own, before the row that starts with cell number @cell. */
struct caption {
	size_t cell;
	const char *text;
};

struct grid {
	struct {
		struct column *at;
		size_t n;
	} columns;
	struct {
		char **at;
		size_t n;
	} cells;
	struct {
		struct caption *at;
		size_t n;
	} captions;
	size_t next;
};

void grid_caption(struct grid *grid, const char *text);
void grid_row(struct grid *grid);
void grid_text(struct grid *grid, const char *title, const char *text);
void grid_right(struct grid *grid, const char *title, const char *text);
void grid_number(struct grid *grid, const char *title, int decimals, double value);
void grid_print(struct grid *grid);

#endif /* CPBENCH_GRID_H */
