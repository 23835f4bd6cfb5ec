/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine, and the CPUs that the workers run on. */
#ifndef CPBENCH_MACHINE_H
#define CPBENCH_MACHINE_H

#include <sys/utsname.h>

#include <silver_cpfb/speed_arch.h>
#include "machine/arch.h"

#define MAX_CPUS	8192

struct mitigation {
	const char *name;
	const char *state;
};

/*
 * @cpus are those that may be used, in the order in which workers take them.  The rest
 * is as in docs/results.md, with NULL for text that is unknown.
 */
struct machine {
	struct speed_cpu cpu;
	struct cpu_record record;
	const char *microcode;
	struct utsname uname;
	const char *kernel_build;
	struct {
		struct mitigation *at;
		size_t n;
	} mitigations;
	u32 online_cpus;
	struct numbers cpus;
	const char *boost;
	const char *governor;
};

/* record.c */
void machine_describe(struct machine *machine);

/* machine.c */
void machine_init(struct machine *machine, const struct numbers *wanted_cpus);
bool machine_is(const struct machine *machine, const char *kind);
int pin_to(u32 cpu);

#endif /* CPBENCH_MACHINE_H */
