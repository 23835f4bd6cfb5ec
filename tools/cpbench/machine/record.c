// SPDX-License-Identifier: GPL-2.0-only
/* What a result file records of the machine. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "machine/machine.h"

/* Asks the CPU for its name.  If it gives none, the name is the first in /proc/cpuinfo. */
static void identify(struct machine *machine)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	const char *name = NULL;
	char line[256], value[128];
	bool uml = false;

	while (file && fgets(line, sizeof(line), file) && *line != '\n') {
		uml |= !!strstr(line, "User Mode Linux");
		if (sscanf(line, "model name : %127[^\n]", value) == 1)
			name = format("%s", value);
		if (sscanf(line, "microcode : %127s", value) == 1)
			machine->microcode = format("%s", value);
	}
	if (file)
		fclose(file);
	speed_identify(&machine->cpu, uml);
	if (name && !strcmp(machine->cpu.name, "unknown"))
		machine->cpu.name = name;
}

static const char *first_line(const char *path)
{
	char line[512];

	return read_line(path, line, sizeof(line)) ? format("%s", line) : NULL;
}

static void read_mitigations(struct machine *machine)
{
	glob_t found;

	if (glob(cpu_sysfs_path("vulnerabilities/*"), 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i], *state = first_line(path);

		if (state)
			list_add(&machine->mitigations,
				 (struct mitigation){ format("%s", basename(path)), state });
	}
	globfree(&found);
}

void machine_describe(struct machine *machine)
{
	identify(machine);
	machine->record = (struct cpu_record){ .family = -1, .model = -1, .stepping = -1 };
	arch_describe(&machine->record);
	uname(&machine->uname);
	machine->kernel_build = first_line("/proc/version");
	machine->online_cpus = sysconf(_SC_NPROCESSORS_ONLN);
	read_mitigations(machine);
}
