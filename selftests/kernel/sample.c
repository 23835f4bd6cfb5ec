// SPDX-License-Identifier: GPL-2.0-only
/* The algorithms as their users know them, and random messages for each. */
#include <linux/vmalloc.h>

#include "test.h"

static const struct algorithm algorithms[] = {
	{ "silver", "", "silver-generic", REF_SILVER },
	{ "cpfb(aes)", "cpfb_mb(aes)", "cpfb-aes-generic", REF_CPFB },
	{ "cpfb", "cpfb_mb", "cpfb-generic", REF_CPFB },
	{ "esp(silver)", "ctriv(esp(silver))", "esp-silver-generic", REF_SILVER, 8 },
	{ "esp(cpfb(aes))", "ctriv(esp(cpfb(aes)))", "esp-cpfb-aes-generic", REF_CPFB, 4 },
};

int subject_open(struct subject *sub, const char *driver)
{
	struct crypto_aead *tfm = crypto_alloc_aead(driver, 0, 0);
	const struct algorithm *alg;
	const char *name;

	if (IS_ERR(tfm))
		return PTR_ERR(tfm);
	name = crypto_tfm_alg_name(crypto_aead_tfm(tfm));

	for (alg = algorithms; alg < algorithms + ARRAY_SIZE(algorithms); alg++) {
		if (strcmp(name, alg->name) && strcmp(name, alg->other_name))
			continue;
		sub->alg = alg;
		sub->tfm = tfm;
		sub->driver = crypto_tfm_alg_driver_name(crypto_aead_tfm(tfm));
		sub->async = crypto_aead_alg(tfm)->base.cra_flags & CRYPTO_ALG_ASYNC;
		return 0;
	}
	crypto_free_aead(tfm);
	return wrong("%s: not one of ours", driver);
}

void subject_close(struct subject *sub)
{
	crypto_free_aead(sub->tfm);
	sub->tfm = NULL;
}

int subject_set_key(const struct subject *sub, const struct sample *s)
{
	int err = crypto_aead_setkey(sub->tfm, s->key, s->key_len) ?:
		  crypto_aead_setauthsize(sub->tfm, s->tag_len);

	if (err)
		return wrong("%s: key %u, tag %u: error %d", sub->driver, s->key_len, s->tag_len,
			     err);
	return 0;
}

/* Contiguous unless it is large; for kvfree(). */
u8 *sample_buffer(u32 size)
{
	return size < SZ_1M ? kmalloc(size, GFP_KERNEL) : vmalloc(size);
}

int sample_init(struct sample *s, u32 max_len)
{
	s->max_len = max_len;
	s->plain = sample_buffer(max_len + TAG_SIZE);
	s->sealed = sample_buffer(max_len + TAG_SIZE);
	return s->plain && s->sealed ? 0 : -ENOMEM;
}

void sample_free(struct sample *s)
{
	kvfree(s->plain);
	kvfree(s->sealed);
}

void sample_pick_key(struct sample *s, const struct algorithm *alg, struct rnd_state *rng)
{
	s->alg = alg;
	s->key_len = (alg->cipher == REF_CPFB && one_in(rng, 2) ? 32 : 16) + alg->salt_len;
	s->tag_len = TAG_SIZE - (one_in(rng, 2) ? below(rng, TAG_SIZE - MIN_TAG_SIZE + 1) : 0);
	prandom_bytes_state(rng, s->key, s->key_len);

	if (alg->salt_len)
		s->iv_len = ESP_IV_SIZE;
	else
		s->iv_len = strcmp(alg->name, "cpfb(aes)") ? IV_SIZE : 12;
}

void sample_copy_key(struct sample *s, const struct sample *from)
{
	s->alg = from->alg;
	s->key_len = from->key_len;
	s->tag_len = from->tag_len;
	s->iv_len = from->iv_len;
	memcpy(s->key, from->key, sizeof(s->key));
}

/* ESP has two lengths of AD, and takes one of them whatever @ad_len is. */
void sample_fill(struct sample *s, u32 ad_len, u32 len, struct rnd_state *rng)
{
	s->ad_len = s->alg->salt_len ? 16 + 4 * (ad_len & 1) : ad_len;
	s->len = min(len, s->max_len - s->ad_len);
	prandom_bytes_state(rng, s->iv, s->iv_len);
	prandom_bytes_state(rng, s->plain, s->ad_len + s->len);
	if (s->alg->salt_len)
		memcpy(s->plain + s->ad_len - ESP_IV_SIZE, s->iv, ESP_IV_SIZE);
}

/* Mostly short, where the tails are; sometimes over a page and an FPU section. */
static u32 pick_length(struct rnd_state *rng)
{
	u32 dice = below(rng, 200);

	if (dice < 16)
		return 0;
	if (dice < 140)
		return below(rng, 65);
	if (dice < 184)
		return below(rng, 300);
	if (dice < 195)
		return below(rng, 1200);
	/* A scattered message of up to 1536 bytes is copied together, and a longer one walked. */
	if (dice < 197)
		return 1536 - 8 + below(rng, 17);
	if (dice < 199)
		return SZ_4K - 64 + below(rng, 128);
	return below(rng, 3 * SZ_4K);
}

void sample_pick_data(struct sample *s, struct rnd_state *rng)
{
	u32 ad_len = one_in(rng, 2) ? pick_length(rng) : below(rng, 25);

	sample_fill(s, min(ad_len, s->max_len), pick_length(rng), rng);
}

/* The right answer, from the reference. */
void sample_seal(struct sample *s)
{
	u32 salt_len = s->alg->salt_len;
	u8 nonce[IV_SIZE];
	struct ref_params p = {
		.cipher = s->alg->cipher,
		.key = s->key,
		.key_len = s->key_len - salt_len,
		.nonce = nonce,
		.nonce_len = salt_len + s->iv_len,
		.ad = s->plain,
		.ad_len = s->ad_len - (salt_len ? ESP_IV_SIZE : 0),
	};

	memcpy(nonce, s->key + p.key_len, salt_len);
	memcpy(nonce + salt_len, s->iv, s->iv_len);
	if (p.cipher == REF_CPFB && s->iv_len == IV_SIZE) {
		ref_fold_iv(s->iv, nonce);
		p.nonce_len = IV_SIZE - 1;
	}

	memcpy(s->sealed, s->plain, s->ad_len);
	ref_encrypt(&p, s->plain + s->ad_len, s->sealed + s->ad_len, s->len,
		    s->sealed + s->ad_len + s->len);
}
