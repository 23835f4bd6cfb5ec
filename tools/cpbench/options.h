/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line. */
#ifndef CPBENCH_OPTIONS_H
#define CPBENCH_OPTIONS_H

#include "machine/clock.h"
#include "via/via.h"

/* The list of an option that was not given is empty. */
struct options {
	struct strings algs;
	struct strings plugins;
	bool all_drivers;
	bool vias[NR_VIAS];
	bool vias_named;
	const struct suite *suite;
	struct numbers layouts;
	struct numbers sizes;
	struct numbers key_sizes;
	struct numbers ads;
	struct numbers batches;
	struct numbers bursts;
	struct numbers threads;
	struct numbers cpus;
	bool directions[2];	/* encrypt, decrypt */
	bool rekey;
	enum clock_source clock;
	u32 samples;
	u32 seconds;
	u32 runs;
	struct strings json;
	struct strings csv;
	bool list;
	bool long_table;
};

void options_parse(struct options *options, int argc, char **argv);

#endif /* CPBENCH_OPTIONS_H */
