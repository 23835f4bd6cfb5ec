// SPDX-License-Identifier: GPL-2.0-only
/* Key objects, and the choice of the code that serves them. */
#include <errno.h>
#include <stdlib.h>

#include "../../drivers/selftest.h"
#include "key.h"
#include "native/cpu.h"

static const struct sc_cipher *find_cipher(enum silver_cpfb_cipher cipher)
{
	switch (cipher) {
	case SILVER_CPFB_SILVER:
		return sc_ciphers[SC_SILVER];
	case SILVER_CPFB_AES_CPFB:
		return sc_ciphers[SC_CPFB];
	}
	return NULL;
}

/*
 * Finds the best implementation of @cipher, and tests it the first time.  Threads
 * that arrive together each run the test.  That is harmless, while a lock could
 * be inherited, still held, by the child of a fork().
 */
static int choose_impl(const struct sc_cipher *cipher, const struct sc_impl **impl)
{
	static const struct sc_impl *tested[SC_NR_CIPHERS];
	struct sc_selftest *scratch;
	const char *fault;

	*impl = __atomic_load_n(&tested[cipher->id], __ATOMIC_RELAXED);
	if (*impl)
		return 0;

	scratch = aligned_alloc(__alignof__(*scratch), sizeof(*scratch));
	if (!scratch)
		return -ENOMEM;
	*impl = sc_best_impl(cipher, native_cpu_features());
	fault = sc_selftest(scratch, cipher, *impl, NULL);
	free(scratch);
	if (fault)
		return -ELIBBAD;
	__atomic_store_n(&tested[cipher->id], *impl, __ATOMIC_RELAXED);
	return 0;
}

int silver_cpfb_key_new(struct silver_cpfb_key **key, enum silver_cpfb_cipher cipher_id,
			const void *secret, size_t secret_len, size_t tag_len)
{
	const struct sc_cipher *cipher = find_cipher(cipher_id);
	struct silver_cpfb_key *made;
	const struct sc_impl *impl;
	int err;

	if (!key)
		return -EINVAL;
	*key = NULL;
	/* The cipher core checks the sizes, but it takes only 32 bits of each. */
	if (!cipher || !secret || (secret_len | tag_len) > SILVER_CPFB_MAX_SIZE ||
	    !sc_tag_size_ok(tag_len))
		return -EINVAL;
	err = choose_impl(cipher, &impl);
	if (err)
		return err;

	made = aligned_alloc(__alignof__(*made), sizeof(*made));
	if (!made)
		return -ENOMEM;
	made->tag_len = tag_len;
	err = sc_set_key(&made->aead, cipher, impl, secret, secret_len);
	native_wipe_registers();
	if (err)
		free(made);
	else
		*key = made;
	return err;
}

void silver_cpfb_key_free(struct silver_cpfb_key *key)
{
	if (!key)
		return;
	memzero_explicit(key, sizeof(*key));
	free(key);
}

const char *silver_cpfb_key_implementation(const struct silver_cpfb_key *key)
{
	return key ? key->aead.impl->name : NULL;
}

const char *silver_cpfb_version(void)
{
	return SILVER_CPFB_RELEASE;
}
