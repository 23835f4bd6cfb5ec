// SPDX-License-Identifier: GPL-2.0-only
/* The pause between two sections, and the count of requests that could not have the FPU. */
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/sysfs.h>

#include "section.h"

void sc_section_pause(struct sc_pacer *pacer)
{
	struct sc_section *sec = container_of(pacer, struct sc_section, pacer);

	sc_section_end(sec);
	/* The call would keep the CPU from overlapping one section with the next. */
	if (sec->may_sleep && need_resched())
		cond_resched();
	if (pacer->vectors)
		sc_fpu_begin(&sec->fpu);
	pacer->room = SC_SECTION_SIZE;
}

static DEFINE_PER_CPU(unsigned long, fallbacks);

void sc_count_fallbacks(unsigned int n)
{
	this_cpu_add(fallbacks, n);
}

static int get_fallbacks(char *buf, const struct kernel_param *kp)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(fallbacks, cpu));
	return sysfs_emit(buf, "%lu\n", sum);
}

static int set_fallbacks(const char *val, const struct kernel_param *kp)
{
	return -EPERM;
}

static const struct kernel_param_ops fallbacks_ops = {
	.get = get_fallbacks,
	.set = set_fallbacks,
};
module_param_cb(generic_fallbacks, &fallbacks_ops, NULL, 0444);
MODULE_PARM_DESC(generic_fallbacks,
		 "Read-only: how many requests the generic code served because the FPU was unusable");
