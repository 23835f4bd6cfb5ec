// SPDX-License-Identifier: GPL-2.0-only
/* Good and bad requests through AF_ALG, to every driver that the module has registered. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>

#include "../lib/ktap.h"
#include "../reference/mismatch.h"
#include "../reference/random.h"
#include "request.h"

/* One driver with one key size. */
struct subject {
	const char *driver;
	const struct algorithm *alg;
	const struct variant *variant;
};

static struct request req;
static uint8_t out[MAX_DATA];

static bool returns(ssize_t got, ssize_t want)
{
	char fault[64];

	snprintf(fault, sizeof(fault), "returned %zd, not %zd", got, want);
	return got == want || fail(fault);
}

/* A random vector that @s can take; ESP has AD of 8 or 12 bytes before the IV. */
static struct vector *vector_for(const struct subject *s, size_t ad_len, size_t len)
{
	if (s->alg->salt_len)
		ad_len = ad_len % 2 ? 12 : 8;
	return random_vector(s->variant, s->alg->nonce_len, ad_len, len);
}

/* Leaves a random request, and nothing else, in req. */
static void random_request(const struct subject *s, bool decrypt, size_t ad_len, size_t len,
			   size_t tag_len)
{
	struct vector *v = vector_for(s, ad_len, len);

	request_init(&req, s->alg, v, decrypt, tag_len);
	free(v);
}

static unsigned int round_trips;

/* True as well if the algorithm cannot take @v; round_trips counts those that it could. */
static bool round_trip(const struct subject *s, const struct vector *v, size_t tag_len)
{
	struct kcapi_handle *handle;
	bool ok;

	if (!request_init(&req, s->alg, v, false, tag_len))
		return true;
	round_trips++;
	describe("message %zu, AD %zu, tag %zu", v->len, req.ad_len, tag_len);
	if (!returns(request_open(&handle, s->driver, &req), 0))
		return false;
	ok = returns(request_send(handle, &req, out), req.data_len + tag_len) &&
	     same("ciphertext or tag", out + req.ad_len, v->sealed, v->len + tag_len);

	request_init(&req, s->alg, v, true, tag_len);
	ok = ok && returns(request_send(handle, &req, req.data), req.data_len - tag_len) &&
	     same("plaintext", req.data + req.ad_len, v->plain, v->len);
	kcapi_aead_destroy(handle);
	return ok;
}

static bool vector_passes(const struct vector *v, const void *subject)
{
	return round_trip(subject, v, REF_TAG_SIZE);
}

static bool test_vectors(const struct subject *s)
{
	round_trips = 0;
	return check_vectors(s->variant, vector_passes, s) &&
	       (round_trips || fail("no vector suits this algorithm"));
}

/* From empty to several pages.  Few vectors suit ESP or the folded IV; these all do. */
static bool test_tag_sizes(const struct subject *s)
{
	static const size_t lengths[] = { 0, 1, 47, 48, 512, 1500, 4096, 4097, 9001 };
	bool ok = true;

	for (size_t tag_len = 8; ok && tag_len <= REF_TAG_SIZE; tag_len++) {
		struct vector *v = vector_for(s, 5 * (tag_len - 8), lengths[tag_len - 8]);

		ok = round_trip(s, v, tag_len);
		free(v);
	}
	return ok;
}

/* Decrypts req with one bit flipped, on a new socket if @handle is NULL. */
static bool flip_is_refused(const struct subject *s, struct kcapi_handle *handle,
			    const char *what, uint8_t *field, size_t bit)
{
	size_t len = req.data_len - req.ad_len - req.tag_len;
	static const uint8_t zeros[64];
	ssize_t result;

	describe("bit %zu of the %s flipped, message %zu, tag %zu", bit, what, len, req.tag_len);
	memset(out, 0xff, req.data_len);
	field[bit / 8] ^= 1 << bit % 8;
	result = handle ? request_send(handle, &req, out) : request_run(s->driver, &req, out);
	field[bit / 8] ^= 1 << bit % 8;
	return returns(result, -EBADMSG) && same("wiped plaintext", out + req.ad_len, zeros, len);
}

/* One bit in each byte, moving along by one each time. */
static bool flips_are_refused(const struct subject *s, struct kcapi_handle *handle,
			      const char *what, uint8_t *field, size_t len)
{
	for (size_t i = 0; i < len; i++)
		if (!flip_is_refused(s, handle, what, field, 8 * i + i % 8))
			return false;
	return true;
}

static bool forgeries_fail(const struct subject *s, size_t ad_len, size_t len, size_t tag_len)
{
	struct kcapi_handle *handle;
	bool ok;

	random_request(s, true, ad_len, len, tag_len);
	if (!returns(request_open(&handle, s->driver, &req), 0))
		return false;
	/* ESP's copy of the IV, at the end of the AD, is not read. */
	ad_len = req.ad_len - (s->alg->salt_len ? req.iv_len : 0);
	ok = flips_are_refused(s, handle, "IV", req.iv, req.iv_len) &&
	     flips_are_refused(s, handle, "AD", req.data, ad_len) &&
	     flips_are_refused(s, handle, "ciphertext or tag", req.data + req.ad_len, len + tag_len);
	describe("the true message, after the forgeries");
	ok = ok && returns(request_send(handle, &req, out), req.ad_len + len);
	kcapi_aead_destroy(handle);
	return ok;
}

static bool test_flipped_bits(const struct subject *s)
{
	return forgeries_fail(s, 0, 0, 8) && forgeries_fail(s, 19, 29, REF_TAG_SIZE) &&
	       flips_are_refused(s, NULL, "key", req.key, req.key_len);
}

static bool key_and_tag_sizes_are_checked(const struct subject *s, struct kcapi_handle *handle)
{
	size_t salt = s->alg->salt_len, n;

	for (n = 1; n <= sizeof(req.key); n++) {
		bool good = n == 16 + salt || (n == 32 + salt && s->alg->cipher == REF_CPFB);

		describe("a key of %zu bytes", n);
		if (!returns(kcapi_aead_setkey(handle, req.key, n), good ? 0 : -EINVAL))
			return false;
	}
	for (n = 0; n <= 2 * REF_TAG_SIZE; n++) {
		describe("a tag of %zu bytes", n);
		if (!returns(kcapi_aead_settaglen(handle, n), n >= 8 && n <= 16 ? 0 : -EINVAL))
			return false;
	}
	return true;
}

static bool test_bad_sizes(const struct subject *s)
{
	struct kcapi_handle *handle;
	bool ok;

	describe("the IV and the default tag");
	if (!returns(kcapi_aead_init(&handle, s->driver, 0), 0))
		return false;
	ok = returns(kcapi_aead_ivsize(handle), s->alg->iv_len) &&
	     returns(kcapi_aead_authsize(handle), REF_TAG_SIZE) &&
	     key_and_tag_sizes_are_checked(s, handle);
	kcapi_aead_destroy(handle);

	random_request(s, true, 20, 0, REF_TAG_SIZE);
	req.data_len--;
	describe("a ciphertext shorter than its tag");
	ok = ok && returns(request_run(s->driver, &req, out), -EINVAL);

	for (size_t ad_len = 0; ok && s->alg->salt_len && ad_len <= 24; ad_len++) {
		random_request(s, ad_len % 2, 0, 32, REF_TAG_SIZE);
		req.ad_len = ad_len;
		describe("ESP with AD of %zu bytes", ad_len);
		ok = ad_len == 16 || ad_len == 20 ||
		     returns(request_run(s->driver, &req, out), -EINVAL);
	}
	return ok;
}

static void test_driver(const char *driver, const char *name, bool async)
{
	struct subject s = { driver, find_algorithm(name) };
	struct kcapi_handle *handle;

	if (!s.alg) {
		ktap_check(false, "%s: %s is not a known algorithm", driver, name);
		return;
	}
	if (async) {
		int err = kcapi_aead_init(&handle, driver, 0);

		if (err == -ENOENT) {
			ktap_skip(driver, "this kernel's AF_ALG takes no asynchronous driver");
			return;
		}
		if (!err)
			kcapi_aead_destroy(handle);
	}
	for_each_variant(s.variant) {
		size_t bits = 8 * s.variant->key_len;

		if (s.variant->cipher != s.alg->cipher)
			continue;
		random_seed(bits);
		ktap_check(test_vectors(&s), "%s, %zu bits: vectors", driver, bits);
		ktap_check(test_tag_sizes(&s), "%s, %zu bits: tags of 8 to 16", driver, bits);
		ktap_check(test_flipped_bits(&s), "%s, %zu bits: flipped bits", driver, bits);
		if (bits == 128)
			ktap_check(test_bad_sizes(&s), "%s: bad sizes", driver);
	}
}

int main(void)
{
	FILE *list = popen("selftests/lib/registered", "r");
	char name[128], driver[128], async[4];

	if (!list)
		err(1, "cannot list the drivers");
	ref_init();
	kcapi_set_verbosity(KCAPI_LOG_NONE);
	ktap_begin();
	while (fscanf(list, "%127s %127s %*d %3s", name, driver, async) == 3)
		/* An SA's driver chooses its own IVs, so no known answer fits it. */
		if (strncmp(name, "ctriv(", 6))
			test_driver(driver, name, !strcmp(async, "yes"));
	if (pclose(list) || !ktap_count)
		ktap_check(false, "silver_cpfb has registered drivers");
	return ktap_end();
}
