// SPDX-License-Identifier: GPL-2.0-only
/* Sets up and frees what a measurement needs: transform, key, buffers and requests. */
#include <linux/module.h>
#include <linux/slab.h>

#include "job.h"

static int check_spec(const struct speed_spec *spec)
{
	if (!spec->alg || !*spec->alg || strlen(spec->alg) >= CRYPTO_MAX_ALG_NAME ||
	    !spec->batch || (spec->rekey && (spec->batch > 1 || spec->burst)))
		return -EINVAL;
	if (spec->size > SPEED_MAX_SIZE || spec->ad > SPEED_MAX_AD ||
	    spec->key_size > SPEED_MAX_KEY || spec->batch > SPEED_MAX_BATCH)
		return -ERANGE;
	return 0;
}

/* Whether @name is that of an AEAD or skcipher, and not of one of its drivers. */
static bool is_algorithm(const char *name)
{
	struct crypto_aead *aead = crypto_alloc_aead(name, 0, 0);
	struct crypto_skcipher *skcipher;
	bool differs;

	if (!IS_ERR(aead)) {
		differs = strcmp(name, crypto_tfm_alg_driver_name(crypto_aead_tfm(aead)));
		crypto_free_aead(aead);
		return differs;
	}
	skcipher = crypto_alloc_skcipher(name, 0, 0);
	if (IS_ERR(skcipher))
		return false;
	differs = strcmp(name, crypto_skcipher_driver_name(skcipher));
	crypto_free_skcipher(skcipher);
	return differs;
}

/* Refuses a name whose look-up would nest instances: see speed_wrapped_len(). */
static int check_wrappers(const char *name)
{
	char inner[CRYPTO_MAX_ALG_NAME];
	size_t start, len;

	/* Go backwards, so that an inner wrapper is checked before the name around it is used. */
	for (start = strlen(name); start--;) {
		len = speed_wrapped_len(name + start);
		if (!len)
			continue;
		strscpy(inner, name + start + SPEED_WRAPPER_LEN, len + 1);
		if (is_algorithm(inner))
			return -ELOOP;
	}
	return 0;
}

static int adopt_aead(struct speed_job *job, struct crypto_aead *aead)
{
	struct speed_spec *spec = &job->spec;
	u32 iv_size = crypto_aead_ivsize(aead);

	job->aead = aead;
	job->tfm = crypto_aead_tfm(aead);
	job->tag_size = crypto_aead_authsize(aead);
	spec->ad = speed_layout_ad(spec->layout, iv_size, spec->ad);
	if (speed_is_packet_layout(spec->layout) &&
	    speed_is_generator(crypto_tfm_alg_name(job->tfm)))
		job->generated_iv_size = iv_size;
	if (iv_size > SPEED_MAX_IV)
		return -ERANGE;
	return spec->ad < job->generated_iv_size ? -EINVAL : 0;
}

static int alloc_tfm(struct speed_job *job)
{
	const struct speed_spec *spec = &job->spec;
	struct crypto_skcipher *skcipher;
	struct crypto_aead *aead;

	if (spec->type != SPEED_SKCIPHER) {
		aead = crypto_alloc_aead(spec->alg, 0, 0);
		if (!IS_ERR(aead))
			return adopt_aead(job, aead);
		/* A template that makes skciphers answers a look-up of an AEAD with -EINVAL. */
		if (spec->type == SPEED_AEAD ||
		    (PTR_ERR(aead) != -ENOENT && PTR_ERR(aead) != -EINVAL))
			return PTR_ERR(aead);
	}
	skcipher = crypto_alloc_skcipher(spec->alg, 0, 0);
	if (IS_ERR(skcipher))
		return PTR_ERR(skcipher);
	job->skcipher = skcipher;
	job->tfm = crypto_skcipher_tfm(skcipher);
	job->spec.ad = 0;
	return crypto_skcipher_ivsize(skcipher) > SPEED_MAX_IV ? -ERANGE : 0;
}

static int try_key(struct speed_job *job, u32 size)
{
	int err;

	job->spec.key_size = size;
	speed_make_key(&job->key, crypto_tfm_alg_name(job->tfm), size);
	err = speed_set_key(job);
	return err == -EINVAL ? -EKEYREJECTED : err;
}

static int choose_key(struct speed_job *job)
{
	int err = -EKEYREJECTED;
	unsigned int i;

	if (job->spec.key_size)
		return try_key(job, job->spec.key_size);
	for (i = 0; speed_key_size(i) && err == -EKEYREJECTED; i++)
		err = try_key(job, speed_key_size(i));
	return err;
}

/* The calls are looked up, not linked, so that this module loads without silver_cpfb. */
static int get_batch_calls(struct speed_job *job)
{
	struct speed_batch_calls *batch = &job->batch;
	const struct crypto_alg *alg = job->tfm->__crt_alg;

	/* An asynchronous driver makes its own batches, of the requests that are in flight. */
	if (job->spec.batch > 1 && alg->cra_flags & CRYPTO_ALG_ASYNC)
		job->spec.burst = true;
	if (job->spec.batch == 1 || job->spec.burst)
		return 0;
	if (strcmp(module_name(alg->cra_module), "silver_cpfb"))
		return -EOPNOTSUPP;

	batch->alloc = symbol_get(silver_cpfb_batch_alloc);
	batch->free = symbol_get(silver_cpfb_batch_free);
	batch->crypt[0] = symbol_get(silver_cpfb_batch_encrypt);
	batch->crypt[1] = symbol_get(silver_cpfb_batch_decrypt);
	if (!batch->alloc || !batch->free || !batch->crypt[0] || !batch->crypt[1])
		return -EOPNOTSUPP;
	batch->work = batch->alloc(GFP_KERNEL);
	return batch->work ? 0 : -ENOMEM;
}

static void put_batch_calls(struct speed_batch_calls *batch)
{
	if (batch->work)
		batch->free(batch->work);
	if (batch->alloc)
		symbol_put(silver_cpfb_batch_alloc);
	if (batch->free)
		symbol_put(silver_cpfb_batch_free);
	if (batch->crypt[0])
		symbol_put(silver_cpfb_batch_encrypt);
	if (batch->crypt[1])
		symbol_put(silver_cpfb_batch_decrypt);
}

static int alloc_request(struct speed_job *job, u32 i)
{
	const u32 flags = CRYPTO_TFM_REQ_MAY_BACKLOG | CRYPTO_TFM_REQ_MAY_SLEEP;
	struct speed_msg *msg = &job->msgs[i];

	crypto_init_wait(&msg->wait);
	if (job->aead) {
		job->aead_reqs[i] = aead_request_alloc(job->aead, GFP_KERNEL);
		if (!job->aead_reqs[i])
			return -ENOMEM;
		aead_request_set_callback(job->aead_reqs[i], flags, crypto_req_done, &msg->wait);
		/* An IV generator counts the IV as part of the message, and not of the AD. */
		aead_request_set_ad(job->aead_reqs[i], job->spec.ad - job->generated_iv_size);
	} else {
		msg->skcipher_req = skcipher_request_alloc(job->skcipher, GFP_KERNEL);
		if (!msg->skcipher_req)
			return -ENOMEM;
		skcipher_request_set_callback(msg->skcipher_req, flags, crypto_req_done,
					      &msg->wait);
	}
	return 0;
}

static int alloc_messages(struct speed_job *job)
{
	u32 n = speed_lengths(job->lens, job->spec.size, job->spec.batch, job->spec.layout), i;
	u64 total = 0;
	int err = 0;

	for (i = 0; i < n; i++)
		total += job->spec.ad + job->lens[i];
	if (total > SPEED_MAX_TOTAL)
		return -ERANGE;

	job->msgs = kvcalloc(n, sizeof(*job->msgs), GFP_KERNEL_ACCOUNT);
	if (!job->msgs)
		return -ENOMEM;
	job->nr_msgs = n;
	for (i = 0; i < n && !err; i++) {
		job->msgs[i].len = job->lens[i];
		err = alloc_request(job, i);
	}
	if (!err && job->spec.burst)
		speed_prepare_burst(job);
	return err ?: speed_lay_out(job);
}

/* Returns a job that has passed a round trip, or an ERR_PTR().  Does not keep @spec->alg. */
struct speed_job *speed_job_create(const struct speed_spec *spec)
{
	struct speed_job *job;
	int err;

	err = check_spec(spec) ?: check_wrappers(spec->alg);
	if (err)
		return ERR_PTR(err);
	job = kvcalloc(1, sizeof(*job), GFP_KERNEL_ACCOUNT);
	if (!job)
		return ERR_PTR(-ENOMEM);
	job->spec = *spec;
	speed_make_iv(job->iv);

	err = alloc_tfm(job) ?: choose_key(job) ?: get_batch_calls(job) ?:
	      alloc_messages(job) ?: speed_round_trip(job);
	if (err) {
		speed_job_destroy(job);
		return ERR_PTR(err);
	}
	job->spec.alg = crypto_tfm_alg_name(job->tfm);
	return job;
}

void speed_job_destroy(struct speed_job *job)
{
	u32 i, j;

	if (!job)
		return;
	for (i = 0; i < job->nr_msgs; i++) {
		aead_request_free(job->aead_reqs[i]);
		skcipher_request_free(job->msgs[i].skcipher_req);
		for (j = 0; j < ARRAY_SIZE(job->msgs[i].lists); j++)
			sg_free_table(&job->msgs[i].lists[j]);
	}
	kvfree(job->msgs);
	kvfree(job->layers);
	speed_arena_free(&job->plain);
	speed_arena_free(&job->sealed);
	put_batch_calls(&job->batch);
	if (job->aead)
		crypto_free_aead(job->aead);
	if (job->skcipher)
		crypto_free_skcipher(job->skcipher);
	kvfree(job);
}
