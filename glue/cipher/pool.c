// SPDX-License-Identifier: GPL-2.0-only
/* What the two kinds of queue share: working memory on each CPU, and the count of batches. */
#include <linux/bottom_half.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/percpu.h>
#include <linux/sysfs.h>

#include "batch.h"
#include "pool.h"

static DEFINE_MUTEX(alloc_lock);	/* makes a new user wait for the working memory */
static DEFINE_SPINLOCK(users_lock);	/* protects the counts of users, and the freeing */

int __init sc_pool_init(struct sc_pool *pool)
{
	pool->windows = alloc_percpu(struct sc_window);
	return pool->windows ? 0 : -ENOMEM;
}

void sc_pool_exit(struct sc_pool *pool)
{
	free_percpu(pool->windows);
}

/*
 * AF_ALG can free a transform in a completion function, so this must not sleep.
 * A queue is done with its working memory before it completes a request.
 */
void sc_pool_put(struct sc_pool *pool)
{
	unsigned long flags;
	int cpu;

	spin_lock_irqsave(&users_lock, flags);
	if (!--pool->users) {
		for_each_possible_cpu(cpu) {
			struct sc_window *w = per_cpu_ptr(pool->windows, cpu);

			silver_cpfb_batch_free(w->batch);
			w->batch = NULL;
		}
	}
	spin_unlock_irqrestore(&users_lock, flags);
}

int sc_pool_get(struct sc_pool *pool)
{
	int cpu, err = 0;

	spin_lock_irq(&users_lock);
	pool->users++;
	spin_unlock_irq(&users_lock);

	mutex_lock(&alloc_lock);
	for_each_possible_cpu(cpu) {
		struct sc_window *w = per_cpu_ptr(pool->windows, cpu);

		if (!w->batch)
			w->batch = silver_cpfb_batch_alloc(GFP_KERNEL);
		if (!w->batch) {
			err = -ENOMEM;
			break;
		}
	}
	mutex_unlock(&alloc_lock);

	if (err)
		sc_pool_put(pool);
	return err;
}

/* A longer window counts as batches of this size and a rest, so that the requests add up. */
#define NR_SIZES	16

static DEFINE_PER_CPU(unsigned long [NR_SIZES], batch_sizes);

void sc_window_decrypt(struct sc_window *w)
{
	sc_batch_decrypt_own(w->batch, w->reqs, w->errs, w->n);
	local_bh_disable();
	__this_cpu_add(batch_sizes[NR_SIZES - 1], (w->n - 1) / NR_SIZES);
	__this_cpu_inc(batch_sizes[(w->n - 1) % NR_SIZES]);
	local_bh_enable();
}

static int get_batch_sizes(char *buf, const struct kernel_param *kp)
{
	int cpu, i, len = 0;

	for (i = 0; i < NR_SIZES; i++) {
		unsigned long sum = 0;

		for_each_possible_cpu(cpu)
			sum += READ_ONCE(per_cpu(batch_sizes[i], cpu));
		len += sysfs_emit_at(buf, len, "%lu%c", sum, i < NR_SIZES - 1 ? ' ' : '\n');
	}
	return len;
}

static int set_batch_sizes(const char *val, const struct kernel_param *kp)
{
	return -EPERM;
}

static const struct kernel_param_ops batch_sizes_ops = {
	.get = get_batch_sizes,
	.set = set_batch_sizes,
};
module_param_cb(mb_batch_sizes, &batch_sizes_ops, NULL, 0444);
MODULE_PARM_DESC(mb_batch_sizes, "Read-only: how many batches of 1, 2, ... 16 requests have run");
