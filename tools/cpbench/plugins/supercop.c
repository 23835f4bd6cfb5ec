// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes a plug-in of a CAESAR or NIST entry, which has SUPERCOP's crypto_aead interface.
 * With this file's folder in $P, run this in the folder that holds the entry's api.h:
 *
 *   cc -O3 -march=native -shared -fPIC -I. -I"$P" -o NAME.so "$P/supercop.c" *.c
 *
 * That interface has no call to prepare a key, so every message includes the key's set-up.
 */
#include <api.h>

#include "cpbench-plugin.h"
#include "crypto_aead.h"

static long seal_message(void *key, uint8_t *out, const uint8_t *in, size_t len,
			 const uint8_t *nonce, const uint8_t *ad, size_t ad_len)
{
	static const unsigned char secret_nonce[CRYPTO_NSECBYTES + 1];
	unsigned long long out_len = 0;

	if (crypto_aead_encrypt(out, &out_len, in, len, ad, ad_len, secret_nonce, nonce, key))
		return -1;
	return out_len;
}

static long open_message(void *key, uint8_t *out, const uint8_t *in, size_t len,
			 const uint8_t *nonce, const uint8_t *ad, size_t ad_len)
{
	unsigned char secret_nonce[CRYPTO_NSECBYTES + 1];
	unsigned long long out_len = 0;

	if (crypto_aead_decrypt(out, &out_len, secret_nonce, in, len, ad, ad_len, nonce, key))
		return -1;
	return out_len;
}

static const struct cpbench_cipher cipher = {
	.key_size = CRYPTO_KEYBYTES,
	.nonce_size = CRYPTO_NPUBBYTES,
	.tag_size = CRYPTO_ABYTES + CRYPTO_NSECBYTES,
	.seal = seal_message,
	.open = open_message,
};

const struct cpbench_plugin cpbench_plugin = { CPBENCH_PLUGIN_VERSION, &cipher, 1, NULL };
