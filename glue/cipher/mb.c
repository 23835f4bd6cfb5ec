// SPDX-License-Identifier: GPL-2.0-only
/*
 * The asynchronous drivers whose decryptions a worker gathers into batches:
 * those that are asked for by name, and the one that dm-crypt gets by default.
 *
 * A decryption joins the queue of the CPU that submits it, and wakes that CPU's
 * worker.  The worker takes whatever has gathered by the time it runs, and never
 * waits for more.  Encryption gains nothing from a batch, and is done at once.
 *
 * CPU hotplug needs no care here: a queue has a lock, and the workqueue runs the
 * work of a CPU that has gone on another, but never twice at once.
 */
#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/sched/task.h>
#include <linux/workqueue.h>

#include "mb.h"
#include "pool.h"
#include "request.h"

/* Beyond this a request is backlogged.  It bounds the wait of the last in line. */
#define MAX_QUEUED	128

/* Above that of every synchronous driver. */
#define DISK_PRIORITY	1000

/**
 * struct mb_queue - the decryptions that wait on one CPU
 * @lock: protects @requests and @waker
 * @requests: the decryptions
 * @waker: if not NULL, the task whose request woke the worker, with a reference
 * @work: the worker
 * @window: where the worker puts its batch
 * @was_lone: whether the last batch had only one request
 * @last_run: the last submitter's address plus the number of times that it had left its CPU
 */
struct mb_queue {
	spinlock_t lock;		/* taken with bottom halves off */
	struct crypto_queue requests;
	struct task_struct *waker;
	struct work_struct work;
	struct sc_window *window;
	bool was_lone;
	unsigned long last_run;
};

static DEFINE_PER_CPU(struct mb_queue, queues);
static struct workqueue_struct *workqueue;
static struct sc_pool pool;

static int enqueue(struct mb_queue *q, struct aead_request *req)
{
	int status;

	spin_lock_bh(&q->lock);
	status = crypto_enqueue_request(&q->requests, &req->base);
	/* A worker that finds requests goes on until there are none, so only the first wakes it. */
	if (q->requests.qlen == 1) {
		if (in_task() && !q->waker)
			q->waker = get_task_struct(current);
		/* Normally on the queue's own CPU, but any will do if the task has moved. */
		queue_work(workqueue, &q->work);
	}
	spin_unlock_bh(&q->lock);
	return status;
}

static int mb_decrypt(struct aead_request *req)
{
	return sc_may_queue(req) ? enqueue(raw_cpu_ptr(&queues), req) : sc_aead_decrypt(req);
}

/*
 * Guesses whether no other request will join this one, so that the worker would
 * only add two task switches to it.  That is so if the last batch was a lone
 * request, until some task submits twice without leaving the CPU in between.
 * A wrong guess costs only time, so the fields need no lock.
 */
static bool will_be_lone(struct mb_queue *q)
{
	unsigned long run = (unsigned long)current + current->nvcsw + current->nivcsw;
	bool same_run = READ_ONCE(q->last_run) == run;

	WRITE_ONCE(q->last_run, run);
	return !same_run && READ_ONCE(q->was_lone) && !READ_ONCE(q->requests.qlen);
}

/*
 * Whether the queue is full and the caller cannot wait for a place.  dm-crypt
 * cannot in a softirq, and older kernels mix up the tags when it tries again later.
 */
static bool would_overflow(const struct mb_queue *q, const struct aead_request *req)
{
	return READ_ONCE(q->requests.qlen) >= MAX_QUEUED &&
	       (in_interrupt() || !(req->base.flags & CRYPTO_TFM_REQ_MAY_BACKLOG));
}

static int disk_decrypt(struct aead_request *req)
{
	struct mb_queue *q = raw_cpu_ptr(&queues);
	int status;

	if (!sc_may_queue(req) || will_be_lone(q) || would_overflow(q, req))
		return sc_aead_decrypt(req);
	/* The queue can have filled since it was looked at. */
	status = enqueue(q, req);
	return status == -ENOSPC ? sc_aead_decrypt(req) : status;
}

/*
 * The scheduler may let the worker preempt the task that woke it, which would
 * then never get to submit a second request.  If it has, give the CPU back.
 * This does nothing if that task sleeps, or runs elsewhere.
 */
static void let_waker_go_on(struct mb_queue *q)
{
	struct task_struct *waker;
	bool has_room;

	spin_lock_bh(&q->lock);
	waker = q->waker;
	q->waker = NULL;
	has_room = q->requests.qlen && q->requests.qlen < SC_WINDOW;
	spin_unlock_bh(&q->lock);

	if (!waker)
		return;
	if (has_room && task_is_running(waker) && task_cpu(waker) == raw_smp_processor_id())
		yield_to(waker, false);
	put_task_struct(waker);
}

/* Completion functions expect to run as if in a softirq. */
static void complete_request(struct aead_request *req, int err)
{
	local_bh_disable();
	aead_request_complete(req, err);
	local_bh_enable();
}

/* Moves the oldest requests to the window, and gives their places to backlogged ones. */
static void fill_window(struct mb_queue *q, struct sc_window *w)
{
	struct crypto_async_request *backlog[SC_WINDOW];
	unsigned int i, admitted = 0;

	spin_lock_bh(&q->lock);
	for (w->n = 0; w->n < SC_WINDOW && q->requests.qlen; w->n++) {
		backlog[admitted] = crypto_get_backlog(&q->requests);
		admitted += !!backlog[admitted];
		w->reqs[w->n] = aead_request_cast(crypto_dequeue_request(&q->requests));
	}
	spin_unlock_bh(&q->lock);

	for (i = 0; i < admitted; i++)
		complete_request(aead_request_cast(backlog[i]), -EINPROGRESS);
}

static void mb_work(struct work_struct *work)
{
	struct mb_queue *q = container_of(work, struct mb_queue, work);
	struct sc_window *w = q->window;
	unsigned int i, served = 0;

	let_waker_go_on(q);
	for (fill_window(q, w); w->n; fill_window(q, w)) {
		sc_window_decrypt(w);
		served += w->n;
		WRITE_ONCE(q->was_lone, served == 1);
		for (i = 0; i < w->n; i++)
			complete_request(w->reqs[i], w->errs[i]);
		cond_resched();
	}
}

static int mb_init_tfm(struct crypto_aead *tfm)
{
	return sc_init_tfm(tfm) ?: sc_pool_get(&pool);
}

static void mb_exit_tfm(struct crypto_aead *tfm)
{
	sc_pool_put(&pool);
}

static void __init make_asynchronous(struct sc_driver *driver, const char *suffix)
{
	struct crypto_alg *base = &driver->aead.base;

	driver->aead.init = mb_init_tfm;
	driver->aead.exit = mb_exit_tfm;
	base->cra_flags |= CRYPTO_ALG_ASYNC;
	snprintf(base->cra_driver_name, CRYPTO_MAX_ALG_NAME, "%s-%s", driver->alg->driver, suffix);
}

/*
 * The algorithm name is the driver's own, so that no lookup of the synchronous
 * algorithm can end here, whatever its flags and whichever drivers are
 * registered at the time.
 */
void __init sc_make_mb_driver(struct sc_driver *driver)
{
	make_asynchronous(driver, "mb");
	driver->aead.decrypt = mb_decrypt;
	strscpy(driver->aead.base.cra_name, driver->alg->mb_name, CRYPTO_MAX_ALG_NAME);
}

void __init sc_make_disk_driver(struct sc_driver *driver)
{
	make_asynchronous(driver, "lanes");
	driver->aead.decrypt = disk_decrypt;
	driver->aead.base.cra_priority = DISK_PRIORITY;
}

int __init sc_mb_init(void)
{
	int cpu, err = sc_pool_init(&pool);

	if (err)
		return err;

	for_each_possible_cpu(cpu) {
		struct mb_queue *q = per_cpu_ptr(&queues, cpu);

		spin_lock_init(&q->lock);
		crypto_init_queue(&q->requests, MAX_QUEUED);
		INIT_WORK(&q->work, mb_work);
		q->window = per_cpu_ptr(pool.windows, cpu);
	}

	/* Swap may lie on dm-crypt, so reclaim can be waiting for this work. */
	workqueue = alloc_workqueue("cpfb_mb", WQ_MEM_RECLAIM | WQ_CPU_INTENSIVE | WQ_PERCPU, 0);
	if (workqueue)
		return 0;
	sc_pool_exit(&pool);
	return -ENOMEM;
}

/*
 * A request holds its transform, and that the module, so the queues are empty.
 * This waits for a worker that has completed its last request but not returned.
 */
void sc_mb_exit(void)
{
	destroy_workqueue(workqueue);
	sc_pool_exit(&pool);
}
