/* SPDX-License-Identifier: GPL-2.0-only */
/* The hardware's limits, sampled as the ciphers are. */
#ifndef CPBENCH_FLOORS_H
#define CPBENCH_FLOORS_H

#include "plan/job.h"

#define NR_WIDTHS	3
#define WIDTH_BITS(i)	(128U << (i))

/*
 * The job of a floor that the CPU lacks has no via.  @latency counts each block as one byte,
 * so its cycles per byte are cycles per block.
 */
struct floors {
	struct job throughput[NR_WIDTHS];
	struct job latency;
};

void floors_init(struct floors *floors);
double floor_of(const struct floors *floors, const struct series *series, enum level level);

#endif /* CPBENCH_FLOORS_H */
