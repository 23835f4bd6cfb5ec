// SPDX-License-Identifier: GPL-2.0-only
/* Allocating and wiping the buffers of the copied way, which are too large for a stack. */
#include <linux/cpu.h>
#include <linux/string.h>

#include "buffer.h"

struct sc_buffers __percpu *sc_buffers;

/*
 * A request is never preempted while it has a buffer.  So none is in use if this
 * task is on their CPU with interrupts off, or if that CPU is unplugged.
 */
static void wipe(struct work_struct *work)
{
	struct sc_buffers *b = container_of(work, struct sc_buffers, wiper.work);

	cpus_read_lock();
	local_irq_disable();
	if (b->cpu == smp_processor_id() || !cpu_online(b->cpu))
		memzero_explicit(b->of_context, sizeof(b->of_context));
	else
		schedule_delayed_work_on(b->cpu, &b->wiper, 1);
	local_irq_enable();
	cpus_read_unlock();
}

int __init sc_buffers_init(void)
{
	unsigned int cpu;

	sc_buffers = alloc_percpu(struct sc_buffers);
	if (!sc_buffers)
		return -ENOMEM;

	for_each_possible_cpu(cpu) {
		struct sc_buffers *b = per_cpu_ptr(sc_buffers, cpu);

		INIT_DELAYED_WORK(&b->wiper, wipe);
		b->cpu = cpu;
	}
	return 0;
}

void sc_buffers_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct sc_buffers *b = per_cpu_ptr(sc_buffers, cpu);

		cancel_delayed_work_sync(&b->wiper);
		memzero_explicit(b->of_context, sizeof(b->of_context));
	}
	free_percpu(sc_buffers);
}
