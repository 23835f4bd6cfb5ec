// SPDX-License-Identifier: GPL-2.0-only
/*
 * Submits requests as ESP and dm-crypt do: one after another, without waiting, and with a
 * completion function of the caller's own.  A driver may queue such requests and serve them
 * together, so the time of a burst includes that of the queue and of the completions.
 */
#include <linux/bottom_half.h>

#include "job.h"

#ifdef SC_HAVE_COMPLETION_DATA
static void request_done(void *data, int err)
{
	struct speed_burst *burst = data;
#else
static void request_done(struct crypto_async_request *req, int err)
{
	struct speed_burst *burst = req->data;
#endif

	/* This only says that a backlogged request has entered the queue. */
	if (err == -EINPROGRESS)
		return;
	if (err)
		WRITE_ONCE(burst->err, err);
	if (atomic_dec_and_test(&burst->pending))
		complete(&burst->done);
}

/* Gives the job's requests the flags of the caller that its layout stands for. */
void speed_prepare_burst(struct speed_job *job)
{
	struct speed_burst *burst = &job->burst;
	u32 i;

	init_completion(&burst->done);
	burst->in_softirq = speed_is_packet_layout(job->spec.layout);
	burst->flags = burst->in_softirq ? 0 : CRYPTO_TFM_REQ_MAY_BACKLOG;
	for (i = 0; i < job->nr_msgs; i++) {
		if (job->aead)
			aead_request_set_callback(job->aead_reqs[i], burst->flags, request_done,
						  burst);
		else
			skcipher_request_set_callback(job->msgs[i].skcipher_req, burst->flags,
						      request_done, burst);
	}
}

/* Takes @n messages through, from number @first on, and returns when all have completed. */
int speed_run_burst(struct speed_job *job, u32 first, u32 n, bool decrypt)
{
	struct speed_burst *burst = &job->burst;
	u32 served_at_once = 0, i;

	burst->err = 0;
	atomic_set(&burst->pending, n + 1);
	if (burst->in_softirq)
		local_bh_disable();
	for (i = first; i < first + n; i++) {
		int err = speed_submit(job, i, decrypt);

		if (err == -EINPROGRESS ||
		    (err == -EBUSY && burst->flags & CRYPTO_TFM_REQ_MAY_BACKLOG))
			continue;
		served_at_once++;
		if (err)
			WRITE_ONCE(burst->err, err);
	}
	/* This runs the softirqs that the driver has raised, as the end of a poll would. */
	if (burst->in_softirq)
		local_bh_enable();
	if (!atomic_sub_and_test(served_at_once + 1, &burst->pending))
		wait_for_completion(&burst->done);
	return burst->err;
}
