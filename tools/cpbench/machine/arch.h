/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What each architecture's folder supplies.  An architecture that has none gets generic/.
 */
#ifndef CPBENCH_ARCH_H
#define CPBENCH_ARCH_H

#include "util.h"

/**
 * struct arch_floor - a loop of ten-round AES blocks with nothing else in it
 * @loop: makes the given number of turns, which is not zero
 * @needs: the SC_CPU_* features that it uses
 * @width: bits per vector, if its blocks are independent; zero if each needs the last
 * @bytes: bytes per turn, if its blocks are independent; otherwise blocks per turn
 */
struct arch_floor {
	void (*loop)(u32 turns);
	unsigned int needs;
	u32 width;
	u32 bytes;
};

/* Ends with an entry that has no loop. */
extern const struct arch_floor arch_floors[];

/* What the InvMixColumns of a tweak adds to Silver's decryption, as a share of a block's cost. */
extern const double arch_inverse_tweak_cost;

/* Returns a figure that rises when another thread shares the core, whatever the clock's rate. */
double sibling_probe(void);

/**
 * struct cpu_record - what tells one CPU from another in a result file
 * @vendor: the maker, or NULL
 * @family: this and the next two are as the maker numbers them; -1 if unknown
 * @model: the model
 * @stepping: the revision
 * @flags: the features that matter to ciphers, named as in /proc/cpuinfo
 */
struct cpu_record {
	const char *vendor;
	int family;
	int model;
	int stepping;
	struct strings flags;
};

/* Fills in what the architecture can tell.  The rest stays unknown. */
void arch_describe(struct cpu_record *record);

#endif /* CPBENCH_ARCH_H */
