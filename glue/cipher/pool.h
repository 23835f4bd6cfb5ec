/* SPDX-License-Identifier: GPL-2.0-only */
/* What the two kinds of queue share: working memory on each CPU, and the count of batches. */
#ifndef SC_GLUE_POOL_H
#define SC_GLUE_POOL_H

#include <crypto/silver_cpfb.h>
#include <linux/irqflags.h>
#include <linux/preempt.h>

#include "aead.h"

#define SC_WINDOW	SILVER_CPFB_BATCH_WINDOW

/* The requests that one CPU's queue decrypts together, and their results. */
struct sc_window {
	struct silver_cpfb_batch *batch;
	unsigned int n;
	struct aead_request *reqs[SC_WINDOW];
	int errs[SC_WINDOW];
};

/* A window for each CPU.  They have their working memory only while a transform needs it. */
struct sc_pool {
	struct sc_window __percpu *windows;
	unsigned int users;
};

int sc_pool_init(struct sc_pool *pool);
void sc_pool_exit(struct sc_pool *pool);

/* A transform holds the pool from its init() to its exit().  Only the first may sleep. */
int sc_pool_get(struct sc_pool *pool);
void sc_pool_put(struct sc_pool *pool);

/* Decrypts the requests of @w, and counts them in the parameter mb_batch_sizes. */
void sc_window_decrypt(struct sc_window *w);

/*
 * A caller that only waits for @req can submit nothing that might share a batch with it.
 * The queues are guarded by turning bottom halves off, which interrupts may not do.
 */
static inline bool sc_may_queue(const struct aead_request *req)
{
	return req->base.complete && req->base.complete != crypto_req_done &&
	       !in_hardirq() && !irqs_disabled();
}

#endif /* SC_GLUE_POOL_H */
