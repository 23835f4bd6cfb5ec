// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output/grid.h"

/* Adds a line before the next row.  It is dropped if no row follows.  @text is not copied. */
void grid_caption(struct grid *grid, const char *text)
{
	list_add(&grid->captions, (struct caption){ grid->cells.n, text });
}

void grid_row(struct grid *grid)
{
	grid->next = 0;
}

static void add_cell(struct grid *grid, const char *title, bool left, char *text)
{
	struct column *column;

	if (grid->next == grid->columns.n)
		list_add(&grid->columns, (struct column){ format("%s", title), left, 0 });
	column = &grid->columns.at[grid->next++];
	if (text)
		column->width = fmax(column->width, fmax(strlen(title), strlen(text)));
	list_add(&grid->cells, text);
}

/* Adds a cell that is aligned to the left.  With NULL, it has no value. */
void grid_text(struct grid *grid, const char *title, const char *text)
{
	add_cell(grid, title, true, text ? format("%s", text) : NULL);
}

/* The same, aligned to the right. */
void grid_right(struct grid *grid, const char *title, const char *text)
{
	add_cell(grid, title, false, text ? format("%s", text) : NULL);
}

/* With NaN, the cell has no value. */
void grid_number(struct grid *grid, const char *title, int decimals, double value)
{
	add_cell(grid, title, false, isfinite(value) ? format("%.*f", decimals, value) : NULL);
}

/* Prints @cells, or the columns' titles if that is NULL. */
static void print_row(const struct grid *grid, char *const *cells)
{
	int gap = 0;

	for (size_t i = 0; i < grid->columns.n; i++) {
		const struct column *column = &grid->columns.at[i];
		const char *text = cells ? cells[i] ?: "-" : column->title;
		int spare = column->width - strlen(text);

		if (!column->width)
			continue;
		printf("%*s%s", gap + (column->left ? 0 : spare), "", text);
		gap = 2 + (column->left ? spare : 0);
	}
	putchar('\n');
}

/* Prints the grid and frees it. */
void grid_print(struct grid *grid)
{
	if (grid->cells.n)
		print_row(grid, NULL);
	for (size_t i = 0; i < grid->cells.n; i += grid->columns.n) {
		list_for_each(caption, &grid->captions)
			if (caption->cell == i)
				puts(caption->text);
		print_row(grid, grid->cells.at + i);
	}
	list_for_each(cell, &grid->cells)
		free(*cell);
	list_for_each(column, &grid->columns)
		free(column->title);
	free(grid->captions.at);
	free(grid->cells.at);
	free(grid->columns.at);
}
