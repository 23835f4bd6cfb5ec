// SPDX-License-Identifier: GPL-2.0-only
/* The CPU's record comes from CPUID, as user-mode Linux's /proc/cpuinfo does not have it. */
#include "machine/arch.h"
#include "tools/lib/native/x86.h"

void arch_describe(struct cpu_record *record)
{
	struct x86_cpu cpu;

	x86_identify(&cpu);
	record->vendor = format("%s", cpu.vendor);
	record->family = cpu.family;
	record->model = cpu.model;
	record->stepping = cpu.stepping;
	for (enum x86_feature feature = 0; feature < X86_NR_FEATURES; feature++)
		if (cpu.has[feature])
			list_add(&record->flags, x86_feature_name(feature));
}
