// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "machine/machine.h"

struct cpu_mask {
	cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
};

/* Pins the calling thread. */
int pin_to(u32 cpu)
{
	struct cpu_mask mask = {};

	CPU_SET_S(cpu, sizeof(mask), mask.sets);
	return sched_setaffinity(0, sizeof(mask), mask.sets) ? -errno : 0;
}

/* The lowest-numbered CPU of @cpu's core. */
static u32 core_of(u32 cpu)
{
	char name[64], siblings[64], *path;

	snprintf(name, sizeof(name), "cpu%u/topology/thread_siblings_list", cpu);
	path = cpu_sysfs_path(name);
	if (read_line(path, siblings, sizeof(siblings)))
		cpu = strtoul(siblings, NULL, 10);
	free(path);
	return cpu;
}

/*
 * One CPU of each core comes before any second thread.  CPU 0 takes more than its share
 * of interrupts, so its core comes after the others, and it after its siblings.
 */
static void order_cpus(struct numbers *order, const struct numbers *allowed)
{
	bool with_zero = allowed->at[0] == 0;
	struct numbers cores = {};
	u32 busy_core = core_of(0);

	for (int pass = 0; pass < 3; pass++) {
		for (size_t i = 0; i < allowed->n; i++) {
			u32 cpu = allowed->at[(i + with_zero) % allowed->n], core = core_of(cpu);

			if (has_number(order, cpu) || (pass < 1 && core == busy_core) ||
			    (pass < 2 && has_number(&cores, core)))
				continue;
			list_add(&cores, core);
			list_add(order, cpu);
		}
	}
	free(cores.at);
}

static void choose_cpus(struct machine *machine, const struct numbers *wanted)
{
	struct numbers allowed = {};
	struct cpu_mask mask = {};

	if (sched_getaffinity(0, sizeof(mask), mask.sets))
		die(EXIT_FAILURE, "cannot read the affinity mask: %m");
	for (u32 cpu = 0; cpu < MAX_CPUS; cpu++)
		if (CPU_ISSET_S(cpu, sizeof(mask), mask.sets))
			list_add(&allowed, cpu);

	list_for_each(cpu, wanted) {
		if (!has_number(&allowed, *cpu))
			die(EXIT_FAILURE, "CPU %u is outside the affinity mask; choose one that `taskset -cp $$` lists, such as --cpu %u",
			    *cpu, allowed.at[0]);
		list_add(&machine->cpus, *cpu);
	}
	if (!wanted->n)
		order_cpus(&machine->cpus, &allowed);
	free(allowed.at);
}

/* Also pins the calling thread to the first CPU. */
void machine_init(struct machine *machine, const struct numbers *wanted_cpus)
{
	choose_cpus(machine, wanted_cpus);
	if (pin_to(machine->cpus.at[0]))
		die(EXIT_FAILURE, "cannot pin to CPU %u: %m; choose another with --cpu",
		    machine->cpus.at[0]);
	/* This must follow the pinning, as one machine's cores can be of different kinds. */
	machine_describe(machine);
}

bool machine_is(const struct machine *machine, const char *kind)
{
	return !strcmp(machine->cpu.kind, kind);
}
