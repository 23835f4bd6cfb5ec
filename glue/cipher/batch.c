// SPDX-License-Identifier: GPL-2.0-only
/*
 * The batch calls of <crypto/silver_cpfb.h>.
 *
 * Requests with a contiguous message become the jobs of sc_run_batch(), and
 * share its sections.  Any other is walked by itself.
 */
#include <crypto/silver_cpfb.h>
#include <linux/export.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "../../drivers/batch.h"
#include "locate.h"
#include "request.h"
#include "section.h"

static_assert(SILVER_CPFB_BATCH_WINDOW <= SC_BATCH_SIZE);

/* Jobs that wait to be run.  Each has its result's place in @errs. */
struct window {
	struct sc_job jobs[SC_BATCH_SIZE];
	struct sc_extras extras[SC_BATCH_SIZE];
	int *errs[SC_BATCH_SIZE];
};

/* Generic jobs have a window of their own, so that they never hold the FPU. */
struct silver_cpfb_batch {
	struct sc_batch work;
	struct window generic;
	struct window vector;
};

struct silver_cpfb_batch *silver_cpfb_batch_alloc(gfp_t gfp)
{
	/* kmalloc() aligns a power of two to itself. */
	return kzalloc(roundup_pow_of_two(sizeof(struct silver_cpfb_batch)), gfp);
}
EXPORT_SYMBOL_GPL(silver_cpfb_batch_alloc);

void silver_cpfb_batch_free(struct silver_cpfb_batch *batch)
{
	kfree(batch);
}
EXPORT_SYMBOL_GPL(silver_cpfb_batch_free);

/* Runs the first @n jobs of @w, and returns how many failed. */
static unsigned int run_window(struct silver_cpfb_batch *batch, struct window *w, unsigned int n,
			       enum sc_direction dir, u32 flags)
{
	struct sc_section sec __uninitialized;
	bool want_fpu = w == &batch->vector;
	unsigned int i, failed = 0;

	if (!n)
		return 0;

	sc_section_begin(&sec, want_fpu, flags);
	if (want_fpu && !sec.pacer.vectors)
		sc_count_fallbacks(n);
	sc_run_batch(&batch->work, w->jobs, n, dir, &sec.pacer);
	sc_section_end(&sec);

	for (i = 0; i < n; i++) {
		const struct sc_job *job = &w->jobs[i];

		sc_flush_output(&job->msg, job->tag, job->tag_len, dir);
		memzero_explicit(w->extras[i].nonce, sizeof(w->extras[i].nonce));
		*w->errs[i] = job->err;
		failed += job->err != 0;
	}
	return failed;
}

/* Makes @req job number @i of @w, if its message is contiguous. */
static __always_inline bool add_job(struct window *w, unsigned int i, struct aead_request *req,
				    const struct sc_ctx *ctx, u32 tag_len, enum sc_direction dir)
{
	struct sc_extras *extras = &w->extras[i];
	struct sc_job *job = &w->jobs[i];
	struct sc_cursor src;

	job->aead = &ctx->aead;
	job->tag_len = tag_len;
	if (!sc_parse(&job->msg, extras->nonce, req, ctx, tag_len, dir))
		return false;

	if (likely(sc_is_linear(req, tag_len, dir)))
		job->tag = sc_locate_linear(&job->msg, req, dir);
	else if (sc_locate_ad(&job->msg, extras->ad, req, &src))
		job->tag = sc_locate_message(&job->msg, req, src, tag_len, dir);
	else
		job->tag = NULL;
	if (!job->tag)
		memzero_explicit(extras->nonce, sizeof(extras->nonce));
	return job->tag;
}

static int check_tfm(struct crypto_aead *tfm)
{
	if (!sc_owns_tfm(tfm))
		return -EINVAL;
	return crypto_aead_get_flags(tfm) & CRYPTO_TFM_NEED_KEY ? -ENOKEY : 0;
}

/* Serves at most SC_BATCH_SIZE requests, and returns how many failed. */
static __always_inline unsigned int crypt_some(struct silver_cpfb_batch *batch,
					       struct aead_request *const reqs[], int errs[],
					       unsigned int n, enum sc_direction dir, u32 flags)
{
	unsigned int i, nr_generic = 0, nr_vector = 0, failed = 0;
	const struct crypto_aead *checked = NULL;

	for (i = 0; i < n; i++) {
		struct crypto_aead *tfm = crypto_aead_reqtfm(reqs[i]);
		const struct sc_ctx *ctx = crypto_aead_ctx(tfm);
		u32 tag_len = crypto_aead_authsize(tfm);
		unsigned int at;
		struct window *w;
		bool vectors;

		if (tfm != checked) {
			errs[i] = check_tfm(tfm);
			if (errs[i]) {
				failed++;
				continue;
			}
			checked = tfm;
		}

		vectors = ctx->wants_fpu;
		w = vectors ? &batch->vector : &batch->generic;
		at = vectors ? nr_vector : nr_generic;
		if (add_job(w, at, reqs[i], ctx, tag_len, dir)) {
			w->errs[at] = &errs[i];
			nr_vector += vectors;
			nr_generic += !vectors;
		} else {
			errs[i] = sc_walk(reqs[i], ctx, tag_len, dir, flags);
			failed += errs[i] != 0;
		}
	}
	return failed + run_window(batch, &batch->vector, nr_vector, dir, flags) +
	       run_window(batch, &batch->generic, nr_generic, dir, flags);
}

static __always_inline unsigned int crypt_batch(struct silver_cpfb_batch *batch,
						struct aead_request *const reqs[], int errs[],
						unsigned int n, enum sc_direction dir)
{
	unsigned int i, some, failed = 0;
	u32 flags = U32_MAX;

	for (i = 0; i < n; i++)
		flags &= reqs[i]->base.flags;

	for (i = 0; i < n; i += some) {
		if (i && flags & CRYPTO_TFM_REQ_MAY_SLEEP)
			cond_resched();
		some = min_t(unsigned int, n - i, SC_BATCH_SIZE);
		failed += crypt_some(batch, reqs + i, errs + i, some, dir, flags);
	}
	return failed;
}

unsigned int silver_cpfb_batch_encrypt(struct silver_cpfb_batch *batch,
				       struct aead_request *const reqs[],
				       int errs[], unsigned int n)
{
	return crypt_batch(batch, reqs, errs, n, SC_ENCRYPT);
}
EXPORT_SYMBOL_GPL(silver_cpfb_batch_encrypt);

unsigned int silver_cpfb_batch_decrypt(struct silver_cpfb_batch *batch,
				       struct aead_request *const reqs[],
				       int errs[], unsigned int n)
{
	return crypt_batch(batch, reqs, errs, n, SC_DECRYPT);
}
EXPORT_SYMBOL_GPL(silver_cpfb_batch_decrypt);
