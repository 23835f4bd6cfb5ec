// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sample/stats.h"

static int rising(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

static double quantile(const double *sorted, size_t n, double q)
{
	double pos = q * (n - 1);
	size_t below = floor(pos), above = ceil(pos);

	return sorted[below] + (pos - below) * (sorted[above] - sorted[below]);
}

/*
 * The largest k for which the k-th lowest and k-th highest of @n samples hold the
 * true median between them 95% of the time, whatever the distribution; or zero.
 */
static size_t interval_rank(size_t n)
{
	double tail = 0;
	size_t k;

	for (k = 0;; k++) {
		tail += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
		if (tail > 0.025)
			return k;
	}
}

static double *sorted_copy(const struct doubles *samples)
{
	size_t n = samples->n;
	double *sorted = memcpy(resize(NULL, n, sizeof(double)), samples->at, n * sizeof(double));

	qsort(sorted, n, sizeof(double), rising);
	return sorted;
}

/* The sample with @rank others below it. */
double order_statistic(const struct doubles *samples, size_t rank)
{
	double *sorted, value;

	if (rank >= samples->n)
		return NAN;
	sorted = sorted_copy(samples);
	value = sorted[rank];
	free(sorted);
	return value;
}

struct stats stats_of(const struct doubles *samples)
{
	struct stats stats = { NAN, NAN, { NAN, NAN } };
	size_t n = samples->n, k;
	double *sorted;

	if (!n)
		return stats;
	sorted = sorted_copy(samples);
	stats.median = quantile(sorted, n, 0.5);
	stats.low = quantile(sorted, n, 0.1);
	k = interval_rank(n);
	if (k) {
		stats.ci[0] = sorted[k - 1];
		stats.ci[1] = sorted[n - k];
	}
	free(sorted);
	return stats;
}

/* Minimises the squares of the relative errors.  Absolute ones would fit only long messages. */
void fit_line(const struct doubles *x, const struct doubles *y, double *intercept, double *slope)
{
	double sw = 0, sx = 0, sy = 0, sxx = 0, sxy = 0;

	for (size_t i = 0; i < x->n; i++) {
		double w = 1 / (y->at[i] * y->at[i]);

		sw += w;
		sx += w * x->at[i];
		sy += w * y->at[i];
		sxx += w * x->at[i] * x->at[i];
		sxy += w * x->at[i] * y->at[i];
	}
	*slope = x->n < 2 ? NAN : (sw * sxy - sx * sy) / (sw * sxx - sx * sx);
	*intercept = (sy - *slope * sx) / sw;
}
