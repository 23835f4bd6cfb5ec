// SPDX-License-Identifier: GPL-2.0-only
/* The single calls against known answers, and the list of all cases. */
#include <err.h>

#include "../lib/ktap.h"
#include "calls.h"

struct silver_cpfb_key *key_for(const struct vector *v, size_t tag_len)
{
	enum silver_cpfb_cipher cipher = SILVER_CPFB_AES_CPFB;
	struct silver_cpfb_key *key;

	if (v->params.cipher == REF_SILVER)
		cipher = SILVER_CPFB_SILVER;
	if (silver_cpfb_key_new(&key, cipher, v->params.key, v->params.key_len, tag_len))
		errx(1, "a good key was refused");
	return key;
}

/* Makes one of the four single calls with the nonce and the AD of vector @v. */
#define CALL(function, key, out, in, len, v, ...)					\
	function(key, out, in, len, (v)->params.nonce, (v)->params.nonce_len,		\
		 (v)->params.ad, (v)->params.ad_len, ##__VA_ARGS__)

static bool attached(const struct silver_cpfb_key *key, const struct vector *v, size_t tag_len,
		     uint8_t *out, bool in_place)
{
	size_t sealed_len = v->len + tag_len;

	memset(out, FILL, sealed_len + 1);
	if (in_place)
		memcpy(out, v->plain, v->len);
	if (!expect(!CALL(silver_cpfb_seal, key, out, in_place ? out : v->plain, v->len, v)) ||
	    !expect(!memcmp(out, v->sealed, sealed_len) && out[sealed_len] == FILL))
		return false;
	if (!in_place)
		memset(out, FILL, sealed_len);
	return expect(!CALL(silver_cpfb_open, key, out, in_place ? out : v->sealed,
			    sealed_len, v)) &&
	       expect(!memcmp(out, v->plain, v->len)) &&
	       expect(out[v->len] == (in_place ? v->sealed[v->len] : FILL));
}

static bool detached(const struct silver_cpfb_key *key, const struct vector *v, size_t tag_len,
		     uint8_t *out)
{
	uint8_t tag[SILVER_CPFB_TAG_SIZE + 1];

	memset(out, FILL, v->len + 1);
	memset(tag, FILL, sizeof(tag));
	return expect(!CALL(silver_cpfb_seal_detached, key, out, v->plain, v->len, v, tag)) &&
	       expect(!memcmp(out, v->sealed, v->len) && out[v->len] == FILL) &&
	       expect(!memcmp(tag, v->sealed + v->len, tag_len) && tag[tag_len] == FILL) &&
	       expect(!CALL(silver_cpfb_open_detached, key, out, out, v->len, v, tag)) &&
	       expect(!memcmp(out, v->plain, v->len));
}

static bool gives_the_answer(const struct vector *v, const void *unused)
{
	uint8_t *out = malloc(v->len + SILVER_CPFB_TAG_SIZE + 1);
	bool ok = out;

	for (size_t tag_len = 8; ok && tag_len <= 16; tag_len++) {
		struct silver_cpfb_key *key = key_for(v, tag_len);

		ok = attached(key, v, tag_len, out, false) &&
		     attached(key, v, tag_len, out, true) && detached(key, v, tag_len, out);
		silver_cpfb_key_free(key);
	}
	free(out);
	return ok;
}

/* Changes each byte of one input in turn; both kinds of open must fail and leave zeroes. */
static bool notices_changes(const struct silver_cpfb_key *key, const struct vector *v,
			    size_t tag_len, const uint8_t *input, size_t input_len)
{
	uint8_t out[64], *byte = (uint8_t *)input;
	bool ok = true;

	for (; ok && byte < input + input_len; byte++) {
		uint8_t bit = 1 << random_below(8);

		*byte ^= bit;
		memset(out, FILL, sizeof(out));
		ok = expect(CALL(silver_cpfb_open, key, out, v->sealed, v->len + tag_len,
				 v) == -EBADMSG) &&
		     expect(all_are(out, v->len, 0) && out[v->len] == FILL);
		memcpy(out, v->sealed, v->len);
		ok &= expect(CALL(silver_cpfb_open_detached, key, out, out, v->len, v,
				  v->sealed + v->len) == -EBADMSG) &&
		      expect(all_are(out, v->len, 0));
		*byte ^= bit;
	}
	return ok;
}

static bool refuses_forgeries(const struct variant *variant)
{
	struct vector *v = random_vector(variant, variant->nonce_len, 19, 53);
	uint8_t out[64];
	bool ok = true;

	for (size_t tag_len = 8; ok && tag_len <= 16; tag_len++) {
		struct silver_cpfb_key *key = key_for(v, tag_len);

		ok = notices_changes(key, v, tag_len, v->sealed, v->len + tag_len) &&
		     notices_changes(key, v, tag_len, v->params.nonce, v->params.nonce_len) &&
		     notices_changes(key, v, tag_len, v->params.ad, v->params.ad_len);
		for (size_t cut = 0; ok && cut < v->len + tag_len; cut++)
			ok = expect(CALL(silver_cpfb_open, key, out, v->sealed, cut,
					 v) == -EBADMSG);
		silver_cpfb_key_free(key);
	}
	free(v);
	return ok;
}

int main(void)
{
	const struct variant *variant;

	ref_init();
	random_seed(12);
	ktap_begin();
	/* This comes first, so that the threads also race for the library's first use. */
	ktap_check(threads_share_keys(), "threads start together, and share key objects");
	for_each_variant(variant) {
		ktap_check(check_vectors(variant, gives_the_answer, NULL),
			   "%s: known answers, attached and detached, with every tag size",
			   variant->name);
		ktap_check(refuses_forgeries(variant),
			   "%s: a changed or cut message fails, and leaves no plaintext",
			   variant->name);
		ktap_check(refuses_bad_nonces(variant), "%s: only the right nonce sizes are taken",
			   variant->name);
	}
	ktap_check(refuses_bad_keys(), "only the right ciphers, key sizes and tag sizes are taken");
	ktap_check(refuses_null_pointers(), "a pointer may be NULL only if its length is zero");
	ktap_check(refuses_overlaps(), "buffers may touch, but not overlap");
	ktap_check(refuses_excess(), "lengths beyond the limit are refused, and not cut short");
	ktap_check(takes_the_longest_message(), "lengths at the limit are taken");
	ktap_check(mixed_batches(), "batches of mixed keys, lengths and failures");
	ktap_check(batches_without_memory(), "batches give the same results when malloc() fails");
	return ktap_end();
}
