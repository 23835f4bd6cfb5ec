// SPDX-License-Identifier: GPL-2.0-only
/* Takes a job's messages through its transform, against the clock. */
#include <linux/jiffies.h>
#include <linux/sched/signal.h>

#include "layers.h"

#define MAX_RUN_JIFFIES	(10 * HZ)

int speed_set_key(struct speed_job *job)
{
	if (job->aead)
		return crypto_aead_setkey(job->aead, job->key.bytes, job->key.len);
	return crypto_skcipher_setkey(job->skcipher, job->key.bytes, job->key.len);
}

/*
 * Lets other tasks run, and says whether a signal or the deadline must end the run.  This is
 * inside the timed loop, so it makes no call unless there is something to do.
 */
static __always_inline int breathe(unsigned long deadline)
{
	if (need_resched())
		cond_resched();
	if (signal_pending(current))
		return -ERESTARTSYS;
	return time_after(jiffies, deadline) ? -ETIME : 0;
}

/* Takes @n messages through together, from number @first on. */
static int crypt_together(struct speed_job *job, u32 first, u32 n, bool decrypt)
{
	int err = 0;
	u32 i;

	if (job->spec.burst)
		return speed_run_burst(job, first, n, decrypt);
	if (!job->batch.crypt[decrypt](job->batch.work, job->aead_reqs + first, job->errs, n))
		return 0;
	for (i = 0; i < n; i++)
		err = err ?: job->errs[i];
	return err;
}

static __always_inline int crypt_one(struct speed_job *job, u32 i, bool decrypt)
{
	if (job->spec.rekey) {
		int err = speed_set_key(job);

		if (err)
			return err;
	}
	return crypto_wait_req(speed_submit(job, i, decrypt), &job->msgs[i].wait);
}

/* One call takes each of the job's messages through the transform once. */
int speed_make_calls(struct speed_job *job, u32 calls, bool decrypt)
{
	unsigned long deadline = jiffies + MAX_RUN_JIFFIES;
	u32 batch = job->spec.batch, n = job->nr_msgs, i;
	bool alone = batch == 1 && !job->spec.burst;
	bool layered = decrypt && job->layers;
	int err;

	while (calls--) {
		if (layered)
			speed_next_layer(job);
		for (i = 0; i < n; i += batch) {
			err = breathe(deadline);
			if (unlikely(err))
				return err;
			if (likely(alone))
				err = crypt_one(job, i, decrypt);
			else
				err = crypt_together(job, i, min(batch, n - i), decrypt);
			if (unlikely(err))
				return err;
		}
	}
	return 0;
}

void speed_set_lists(struct speed_job *job, u32 i, struct scatterlist *src,
		     struct scatterlist *dst, bool decrypt)
{
	struct speed_msg *msg = &job->msgs[i];
	u32 len = job->generated_iv_size + msg->len + (decrypt ? job->tag_size : 0);

	memcpy(msg->iv, job->iv, SPEED_MAX_IV);
	if (job->aead)
		aead_request_set_crypt(job->aead_reqs[i], src, dst, len, msg->iv);
	else
		skcipher_request_set_crypt(msg->skcipher_req, src, dst, len, msg->iv);
}

int speed_run(struct speed_job *job, u32 calls, bool chain, struct speed_time *time)
{
	int err;

	speed_start(time, chain);
	err = speed_make_calls(job, calls, job->spec.decrypt);
	speed_stop(time, chain);
	/* A call that failed leaves the messages at different layers, so have them restored. */
	if (err)
		job->layers_left = 0;
	return err;
}

int speed_run_fpu(u32 calls, bool chain, struct speed_time *time)
{
#if SPEED_HAS_FPU_SECTION
	unsigned long deadline = jiffies + MAX_RUN_JIFFIES;
	int err = 0;

	speed_start(time, chain);
	while (calls-- && !err) {
		speed_empty_fpu_section();
		err = breathe(deadline);
	}
	speed_stop(time, chain);
	return err;
#else
	return -EOPNOTSUPP;
#endif
}
