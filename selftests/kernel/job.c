// SPDX-License-Identifier: GPL-2.0-only
/* One request: set it up at random, submit it, and check all that it left behind. */
#include "compat.h"
#include "test.h"

struct job *job_alloc(u32 max_len)
{
	struct job *job = kvzalloc(sizeof(*job), GFP_KERNEL);

	if (job && (layout_init(&job->src, max_len) || layout_init(&job->dst, max_len))) {
		job_free(job);
		return NULL;
	}
	return job;
}

void job_free(struct job *job)
{
	if (!job)
		return;
	aead_request_free(job->req);
	layout_free(&job->src);
	layout_free(&job->dst);
	kvfree(job);
}

static void job_done(completion_arg *arg, int err)
{
	static atomic64_t completed;
	struct job *job = completion_data(arg);

	if (err == -EINPROGRESS) {
		/* A notice after the end counts as a second end. */
		atomic_inc(atomic_read(&job->completions) ? &job->completions : &job->notices);
		return;
	}
	job->err = err;
	job->rank = atomic64_inc_return(&completed);
	if (job->next)
		job_submit(job->next);
	atomic_inc(&job->completions);
	complete(&job->done);
}

/* Spoils byte @pos of a decryption's input: the output must then be zeros. */
void job_forge(struct job *job, u32 pos, struct rnd_state *rng)
{
	job->kind = JOB_FORGED;
	layout_flip(&job->src, pos, BIT(below(rng, 8)));
	layout_expect(job->out, job->sample->ad_len, NULL, job->sample->len);
}

static u32 pick_authenticated_byte(const struct sample *s, struct rnd_state *rng)
{
	if (s->ad_len && one_in(rng, 4))
		return below(rng, s->ad_len - (s->alg->salt_len ? ESP_IV_SIZE : 0));
	return s->ad_len + below(rng, s->len + s->tag_len);
}

int job_prepare(struct job *job, const struct subject *sub, const struct sample *s,
		enum job_kind kind, struct rnd_state *rng)
{
	bool encrypt = kind == JOB_ENCRYPT;
	u32 in_tag = encrypt ? 0 : s->tag_len, out_tag = s->tag_len - in_tag;
	bool in_place = one_in(rng, 2);
	struct scatterlist *dst_sg = job->src.sg;

	aead_request_free(job->req);
	job->req = aead_request_alloc(sub->tfm, GFP_KERNEL);
	if (!job->req)
		return -ENOMEM;
	job->sub = sub;
	job->sample = s;
	job->kind = kind;
	job->out = in_place ? &job->src : &job->dst;
	job->status = 0;
	job->next = NULL;
	atomic_set(&job->notices, 0);
	atomic_set(&job->completions, 0);
	init_completion(&job->done);
	memcpy(job->iv, s->iv, s->iv_len);

	layout_scatter(&job->src, s->ad_len, s->len, in_place ? s->tag_len : in_tag, rng);
	layout_fill(&job->src, encrypt ? s->plain : s->sealed, s->ad_len + s->len + in_tag);
	layout_link(&job->src, job->src.sg, rng);
	if (!in_place)
		layout_scatter(&job->dst, s->ad_len, s->len, out_tag, rng);
	/* dm-crypt works in place through two lists of the same memory. */
	if (!in_place || one_in(rng, 4)) {
		dst_sg = job->dst.sg;
		layout_link(job->out, dst_sg, rng);
	}

	if (kind == JOB_FORGED)
		job_forge(job, pick_authenticated_byte(s, rng), rng);
	else
		layout_expect(job->out, s->ad_len, (encrypt ? s->sealed : s->plain) + s->ad_len,
			      s->len + out_tag);

	aead_request_set_callback(job->req, CRYPTO_TFM_REQ_MAY_BACKLOG, job_done, job);
	aead_request_set_ad(job->req, s->ad_len);
	aead_request_set_crypt(job->req, job->src.sg, dst_sg, s->len + in_tag, job->iv);
	return 0;
}

static bool job_is_queued(const struct job *job)
{
	return job->status == -EINPROGRESS || job->status == -EBUSY;
}

/* Context: any. */
void job_submit(struct job *job)
{
	int depth = preempt_count();

	if (job->kind == JOB_ENCRYPT)
		job->status = crypto_aead_encrypt(job->req);
	else
		job->status = crypto_aead_decrypt(job->req);
	if (!job_is_queued(job))
		job->err = job->status;

	WARN_ONCE(preempt_count() != depth, "%s left an FPU section open\n", job->sub->driver);
}

void job_wait(struct job *job)
{
	if (job_is_queued(job))
		wait_for_completion(&job->done);
}

static int check_outcome(const struct job *job)
{
	int want = job->kind == JOB_FORGED ? -EBADMSG : 0;
	int completions = atomic_read(&job->completions);
	int notices = atomic_read(&job->notices);

	if (job->err != want)
		return wrong("result %d, not %d", job->err, want);
	if (job_is_queued(job) && !job->sub->async)
		return wrong("a synchronous driver queued a request");
	if (completions != job_is_queued(job) || notices != (job->status == -EBUSY))
		return wrong("status %d, then %d notices and %d completions", job->status, notices,
			     completions);
	if (job->out == &job->src)
		return layout_check(&job->src, "buffer");
	return layout_check(&job->src, "source") ?: layout_check(&job->dst, "destination");
}

int job_check(struct job *job)
{
	static const char * const kinds[] = { "encryption", "decryption", "forgery" };
	const struct sample *s = job->sample;

	if (check_outcome(job))
		return wrong("%s: %s with key %u, AD %u, message %u, tag %u", job->sub->driver,
			     kinds[job->kind], s->key_len, s->ad_len, s->len, s->tag_len);
	return 0;
}
