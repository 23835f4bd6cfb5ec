// SPDX-License-Identifier: GPL-2.0-only
/* The drivers of IPsec SAs, called as ESP calls them: their IVs, and their bursts. */
#include <linux/unaligned.h>

#include "test.h"

#define MAX_LEN		10000
#define MAX_BURST	150	/* more than twice what a queue holds */

struct sa {
	const struct subject *sub;
	struct rnd_state *rng;
	u32 count;
	struct sample samples[MAX_BURST];
	struct job *jobs[MAX_BURST];
};

/* ESP counts the IV as data, where a sample has it at the end of its AD. */
static int prepare(struct sa *sa, unsigned int i, enum job_kind kind)
{
	struct job *job = sa->jobs[i];
	int err = job_prepare(job, sa->sub, &sa->samples[i], kind, sa->rng);

	if (err)
		return err;
	job->req->assoclen -= ESP_IV_SIZE;
	job->req->cryptlen += ESP_IV_SIZE;
	job->req->base.flags = 0;
	/* This is where xfrm puts the sequence number, which must play no part. */
	memset(job->iv, 0, sizeof(job->iv));
	return 0;
}

static void pick_packet(struct sa *sa, struct sample *s)
{
	u32 longest = one_in(sa->rng, 32) ? MAX_LEN : one_in(sa->rng, 4) ? 1600 : 200;

	sample_fill(s, below(sa->rng, 2), below(sa->rng, longest), sa->rng);
}

static int encrypt_anything(struct sa *sa, u64 *iv)
{
	struct sample *s = sa->samples;
	struct job *job = sa->jobs[0];
	__be64 sent;
	int err;

	pick_packet(sa, s);
	err = prepare(sa, 0, JOB_ENCRYPT) ?: crypto_aead_encrypt(job->req);
	if (err)
		return err;
	sg_pcopy_to_buffer(job->req->dst, sg_nents(job->req->dst), &sent, sizeof(sent),
			   job->req->assoclen);
	*iv = be64_to_cpu(sent);
	return 0;
}

/* The list starts with another IV than @iv, and must end with that one. */
static int encrypt_with(struct sa *sa, u64 iv)
{
	struct sample *s = sa->samples;
	struct job *job = sa->jobs[0];
	int err;

	pick_packet(sa, s);
	put_unaligned_be64(iv, s->iv);
	sample_seal(s);
	err = prepare(sa, 0, JOB_ENCRYPT);
	if (err)
		return err;
	layout_expect(job->out, s->ad_len - ESP_IV_SIZE, s->iv, ESP_IV_SIZE);
	job_submit(job);
	return job_check(job);
}

static int refuse(struct sa *sa, u32 assoclen, u32 cryptlen)
{
	struct job *job = sa->jobs[0];
	int err = prepare(sa, 0, JOB_ENCRYPT);

	if (err)
		return err;
	layout_fill(job->out, NULL, 0);
	job->req->assoclen = assoclen;
	job->req->cryptlen = cryptlen;
	if (crypto_aead_encrypt(job->req) != -EINVAL || crypto_aead_decrypt(job->req) != -EINVAL)
		return wrong("assoclen %u and cryptlen %u were not refused", assoclen, cryptlen);
	return layout_check(job->out, "a refused request's output");
}

static int count_ivs(struct sa *sa)
{
	static u64 last_start;
	u64 iv = 0;
	int i, err = encrypt_anything(sa, &iv);

	if (!err && iv == last_start)
		return wrong("two transforms started at the IV %llx", iv);
	last_start = iv;
	for (i = 0; !err && i < sa->count; i++)
		err = encrypt_with(sa, ++iv) ?: breathe();
	return err ?: refuse(sa, 8, ESP_IV_SIZE - 1) ?: refuse(sa, 16, 24) ?:
	       refuse(sa, U32_MAX, 24) ?: refuse(sa, 8, U32_MAX);
}

/* With @nested, the second half is submitted by the completions of the first. */
static int one_burst(struct sa *sa, unsigned int n, bool nested)
{
	unsigned int i, outer = nested ? n - n / 2 : n;
	int err = 0;

	for (i = 0; !err && i < n; i++) {
		sample_copy_key(&sa->samples[i], sa->samples);
		pick_packet(sa, &sa->samples[i]);
		sample_seal(&sa->samples[i]);
		err = prepare(sa, i, one_in(sa->rng, 8) ? JOB_FORGED : JOB_DECRYPT);
		if (i >= outer)
			sa->jobs[i - outer]->next = sa->jobs[i];
	}
	if (err)
		return err;

	local_bh_disable();
	for (i = 0; i < outer; i++)
		job_submit(sa->jobs[i]);
	local_bh_enable();

	for (i = 0; i < n; i++)
		job_wait(sa->jobs[i]);
	for (i = 0; !err && i < n; i++) {
		struct job *job = sa->jobs[i];

		if (sa->sub->async && job->status != -EINPROGRESS)
			return wrong("packet %u of %u was not queued: %d", i, n, job->status);
		if (sa->sub->async && i && i != outer && job->rank < sa->jobs[i - 1]->rank)
			return wrong("packet %u of %u overtook the one before", i, n);
		err = job_check(job);
	}
	return err;
}

static int bursts(struct sa *sa)
{
	int i, err = 0;

	for (i = 0; !err && i < sa->count; i++)
		err = one_burst(sa, i ? 1 + below(sa->rng, MAX_BURST) : MAX_BURST,
				sa->sub->async && i % 2) ?: breathe();
	return err;
}

static int on_each_sa(struct run *run, int (*fn)(struct sa *sa))
{
	struct sa *sa = kvzalloc(sizeof(*sa), GFP_KERNEL);
	int i, err = 0;

	if (!sa)
		return -ENOMEM;
	sa->rng = &run->rng;
	sa->count = run->count;
	for (i = 0; !err && i < MAX_BURST; i++) {
		sa->jobs[i] = job_alloc(MAX_LEN);
		err = sa->jobs[i] ? sample_init(&sa->samples[i], MAX_LEN) : -ENOMEM;
	}

	for_each_subject(sa->sub, run) {
		if (err)
			break;
		sample_pick_key(sa->samples, sa->sub->alg, sa->rng);
		err = subject_set_key(sa->sub, sa->samples) ?: fn(sa);
	}

	for (i = 0; i < MAX_BURST; i++) {
		job_free(sa->jobs[i]);
		sample_free(&sa->samples[i]);
	}
	kvfree(sa);
	return err;
}

/* COUNT packets, whose IVs must count up whatever the request holds. */
int test_sa_ivs(struct run *run)
{
	return on_each_sa(run, count_ivs);
}

/* COUNT bursts, with forgeries and fragments, which must complete in order. */
int test_sa_bursts(struct run *run)
{
	return on_each_sa(run, bursts);
}
