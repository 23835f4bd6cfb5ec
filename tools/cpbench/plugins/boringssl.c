// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes a plug-in of BoringSSL's AES-GCM and ChaCha20-Poly1305.  Its GCM has VAES code for
 * AVX2 as well as for AVX-512, and its AEAD calls cost much less than OpenSSL's EVP.
 */
#include <openssl/aead.h>

#include "cpbench-plugin.h"

#define NONCE_SIZE	12
#define TAG_SIZE	16

static int set_key(void *state, const EVP_AEAD *aead, const uint8_t *key)
{
	return !EVP_AEAD_CTX_init(state, aead, key, EVP_AEAD_key_length(aead), TAG_SIZE, NULL);
}

static int set_gcm_key(void *state, const uint8_t *key)
{
	return set_key(state, EVP_aead_aes_128_gcm(), key);
}

static int set_chacha_key(void *state, const uint8_t *key)
{
	return set_key(state, EVP_aead_chacha20_poly1305(), key);
}

static long seal_message(void *state, uint8_t *out, const uint8_t *in, size_t len,
			 const uint8_t *nonce, const uint8_t *ad, size_t ad_len)
{
	size_t out_len;

	if (!EVP_AEAD_CTX_seal(state, out, &out_len, len + TAG_SIZE, nonce, NONCE_SIZE, in, len,
			       ad, ad_len))
		return -1;
	return out_len;
}

static long open_message(void *state, uint8_t *out, const uint8_t *in, size_t len,
			 const uint8_t *nonce, const uint8_t *ad, size_t ad_len)
{
	size_t out_len;

	if (!EVP_AEAD_CTX_open(state, out, &out_len, len, nonce, NONCE_SIZE, in, len, ad, ad_len))
		return -1;
	return out_len;
}

static const struct cpbench_cipher ciphers[] = {
	{ "boringssl-aes-128-gcm", "gcm(aes)", 16, NONCE_SIZE, TAG_SIZE,
	  sizeof(EVP_AEAD_CTX), set_gcm_key, seal_message, open_message },
	{ "boringssl-chacha20-poly1305", "rfc7539(chacha20,poly1305)", 32, NONCE_SIZE, TAG_SIZE,
	  sizeof(EVP_AEAD_CTX), set_chacha_key, seal_message, open_message },
};

const struct cpbench_plugin cpbench_plugin = { CPBENCH_PLUGIN_VERSION, ciphers, 2, NULL };
