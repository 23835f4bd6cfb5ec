// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decrypting the ESP packets of one network poll together.
 *
 * xfrm hands packets over one by one, with bottom halves off.  They gather in
 * the CPU's window, and a tasklet decrypts them when the poll has ended.  It has
 * high priority, so that it runs before the next round of polls.
 *
 * A queue needs no lock.  Only its own CPU uses it, with bottom halves off, or
 * else that CPU is unplugged and its pending tasklet has moved to another.
 */
#include <linux/cpuhotplug.h>
#include <linux/interrupt.h>
#include <linux/percpu.h>

#include "burst.h"
#include "pool.h"
#include "request.h"

/**
 * struct burst_queue - the packets that wait on one CPU
 * @window: those that are yet to be decrypted
 * @decrypted: those that are yet to be completed, oldest first
 * @tasklet: serves both
 */
struct burst_queue {
	struct sc_window *window;
	struct list_head decrypted;
	struct tasklet_struct tasklet;
};

static DEFINE_PER_CPU(struct burst_queue, queues);
static struct sc_pool pool;
static int hotplug_state;

/*
 * A completion can submit a packet, if ESP lies within ESP, and so come here
 * again.  The window is free by then, and the shared list keeps the order.
 */
static void drain(struct burst_queue *q)
{
	struct sc_window *w = q->window;
	struct sc_packet *packet;
	unsigned int i;

	if (w->n)
		sc_window_decrypt(w);
	for (i = 0; i < w->n; i++) {
		packet = container_of(w->reqs[i], struct sc_packet, req);
		packet->err = w->errs[i];
		list_add_tail(&packet->req.base.list, &q->decrypted);
	}
	w->n = 0;

	while (!list_empty(&q->decrypted)) {
		packet = list_first_entry(&q->decrypted, struct sc_packet, req.base.list);
		list_del(&packet->req.base.list);
		aead_request_complete(&packet->req, packet->err);
	}
}

static void end_burst(struct tasklet_struct *tasklet)
{
	drain(container_of(tasklet, struct burst_queue, tasklet));
}

int sc_burst_decrypt(struct sc_packet *packet)
{
	struct burst_queue *q;
	struct sc_window *w;

	if (!in_softirq() || !sc_may_queue(&packet->req))
		return sc_aead_decrypt(&packet->req);

	q = this_cpu_ptr(&queues);
	w = q->window;
	/* ESP takes every completion as final, so a packet cannot be backlogged. */
	while (w->n == SC_WINDOW)
		drain(q);
	if (!w->n)
		tasklet_hi_schedule(&q->tasklet);
	w->reqs[w->n++] = &packet->req;
	return -EINPROGRESS;
}

int sc_burst_get(void)
{
	return sc_pool_get(&pool);
}

void sc_burst_put(void)
{
	sc_pool_put(&pool);
}

/* A CPU must not come back while another still runs the tasklet that it left behind. */
static int wait_for_tasklet(unsigned int cpu)
{
	tasklet_kill(&per_cpu(queues, cpu).tasklet);
	return 0;
}

int __init sc_burst_init(void)
{
	int cpu, err = sc_pool_init(&pool);

	if (err)
		return err;

	for_each_possible_cpu(cpu) {
		struct burst_queue *q = per_cpu_ptr(&queues, cpu);

		q->window = per_cpu_ptr(pool.windows, cpu);
		INIT_LIST_HEAD(&q->decrypted);
		tasklet_setup(&q->tasklet, end_burst);
	}

	hotplug_state = cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, "crypto/silver_cpfb:prepare",
						  wait_for_tasklet, NULL);
	if (hotplug_state >= 0)
		return 0;
	sc_pool_exit(&pool);
	return hotplug_state;
}

/* No packet is left, but a tasklet may not have returned from completing the last one. */
void sc_burst_exit(void)
{
	int cpu;

	cpuhp_remove_state_nocalls(hotplug_state);
	for_each_possible_cpu(cpu)
		wait_for_tasklet(cpu);
	sc_pool_exit(&pool);
}
