// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tests that each driver must pass before it is registered.
 *
 * sc_selftest() tries the cipher's code.  What an algorithm adds to that, its
 * way of making a nonce, is tried here with one request for each key size.
 */
#include <linux/scatterlist.h>
#include <linux/slab.h>

#include "../../drivers/selftest.h"
#include "parse.h"
#include "request.h"
#include "section.h"
#include "selftest.h"

#define TEST_LEN(stride)	(64 * (stride) - 1)

struct trial {
	struct sc_selftest core;
	struct sc_ctx ctx;
	u8 key[SC_MAX_KEY_SIZE + SC_MAX_SALT_SIZE];
	u8 iv[SC_BLOCK_SIZE];
	u8 data[2 * TEST_LEN(SC_BLOCK_SIZE) + SC_TAG_SIZE];
	struct scatterlist whole, split[2];
	struct aead_request req;
};

static int __init crypt(struct trial *t, enum sc_direction dir)
{
	return sc_walk(&t->req, &t->ctx, SC_TAG_SIZE, dir, CRYPTO_TFM_REQ_MAY_SLEEP);
}

/* Returns what went wrong, or NULL. */
static const char *__init try_request(struct trial *t, const struct sc_driver *driver, u32 key_len)
{
	const struct sc_alg *alg = driver->alg;
	u64 plain, answer = alg->answers[SC_KEY_INDEX(key_len)];
	u32 len = TEST_LEN(driver->cipher->stride);
	u32 ad_len = alg->iv_rule == SC_IV_ESP ? SC_ESP_ESN_ASSOCLEN : len;
	u32 sealed = len + SC_TAG_SIZE;
	u8 *text = t->data + ad_len;

	sc_selftest_fill(t->key, sizeof(t->key), 1);
	sc_selftest_fill(t->iv, sizeof(t->iv), 2);
	sc_selftest_fill(t->data, sizeof(t->data), 3);
	plain = sc_selftest_digest(0, text, len);

	sg_init_one(&t->whole, t->data, ad_len + sealed);
	sg_init_table(t->split, ARRAY_SIZE(t->split));
	sg_set_buf(&t->split[0], t->data, ad_len + 1);
	sg_set_buf(&t->split[1], text + 1, sealed - 1);
	aead_request_set_ad(&t->req, ad_len);

	/* Requests do not check the nonce's size, so this must. */
	if (!sc_nonce_size_ok(driver->cipher, alg->nonce_size))
		return "nonce refused";
	sc_ctx_init(&t->ctx, driver);
	if (sc_ctx_setkey(&t->ctx, t->key, key_len + alg->salt_size))
		return "key refused";

	aead_request_set_crypt(&t->req, &t->whole, &t->whole, len, t->iv);
	if (crypt(t, SC_ENCRYPT))
		return "request refused";
	t->core.digest = sc_selftest_digest(0, text, sealed);
	if (!answer)
		return "no known answer";
	if (t->core.digest != answer)
		return "wrong ciphertext or tag";

	aead_request_set_crypt(&t->req, t->split, t->split, sealed, t->iv);
	if (crypt(t, SC_DECRYPT) || sc_selftest_digest(0, text, len) != plain)
		return "wrong decryption";

	/* The plaintext has replaced the ciphertext, so the same request is now a forgery. */
	return crypt(t, SC_DECRYPT) == -EBADMSG ? NULL : "forgery accepted";
}

static const char *__init try_cipher(struct trial *t, const struct sc_driver *driver)
{
	struct sc_section sec __uninitialized;
	const char *fault = "the FPU is unusable";

	sc_section_begin(&sec, driver->impl->needs, CRYPTO_TFM_REQ_MAY_SLEEP);
	if (sec.pacer.vectors || !driver->impl->needs)
		fault = sc_selftest(&t->core, driver->cipher, driver->impl, &sec.pacer);
	sc_section_end(&sec);
	return fault;
}

static const char *__init try_driver(struct trial *t, const struct sc_driver *driver)
{
	const struct sc_cipher *cipher = driver->cipher;
	const char *fault = NULL;
	u32 len;

	/* All of a cipher's algorithms run the same code, so the first stands for them. */
	if (driver->alg == cipher->algs && !(driver->aead.base.cra_flags & CRYPTO_ALG_ASYNC))
		fault = try_cipher(t, driver);
	for (len = cipher->min_key_size; len <= cipher->max_key_size && !fault; len *= 2)
		fault = try_request(t, driver, len);
	return fault;
}

int __init sc_test_drivers(const struct sc_driver *drivers, unsigned int n)
{
	/* kmalloc() aligns a power of two to itself. */
	struct trial *t = kzalloc(roundup_pow_of_two(sizeof(*t)), GFP_KERNEL);
	const char *fault = NULL;
	unsigned int i;

	if (!t)
		return -ENOMEM;
	for (i = 0; i < n && !fault; i++) {
		fault = try_driver(t, &drivers[i]);
		if (fault)
			pr_err("%s failed its self-test: %s (digest %#llx)\n",
			       drivers[i].aead.base.cra_driver_name, fault, t->core.digest);
	}
	kfree(t);
	return fault ? -ELIBBAD : 0;
}
