// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes a plug-in of libaegis's AEGIS-128L, AEGIS-128X2 and AEGIS-128X4:
 *
 *   cc -O2 -shared -fPIC -o aegis.so libaegis.c -laegis
 */
#include <aegis.h>

#include "cpbench-plugin.h"

#define TAG_SIZE	16

#define DEFINE_CALLS(variant)								\
static long seal_##variant(void *key, uint8_t *out, const uint8_t *in, size_t len,	\
			   const uint8_t *nonce, const uint8_t *ad, size_t ad_len)	\
{											\
	return variant##_encrypt(out, TAG_SIZE, in, len, ad, ad_len, nonce, key) ?	\
	       -1 : (long)len + TAG_SIZE;						\
}											\
											\
static long open_##variant(void *key, uint8_t *out, const uint8_t *in, size_t len,	\
			   const uint8_t *nonce, const uint8_t *ad, size_t ad_len)	\
{											\
	return variant##_decrypt(out, in, len, TAG_SIZE, ad, ad_len, nonce, key) ?	\
	       -1 : (long)len - TAG_SIZE;						\
}

#define CIPHER(variant) {			\
	.driver = "libaegis-" #variant,		\
	.alg = #variant,			\
	.key_size = variant##_KEYBYTES,		\
	.nonce_size = variant##_NPUBBYTES,	\
	.tag_size = TAG_SIZE,			\
	.seal = seal_##variant,			\
	.open = open_##variant,			\
}

DEFINE_CALLS(aegis128l)
DEFINE_CALLS(aegis128x2)
DEFINE_CALLS(aegis128x4)

static const struct cpbench_cipher ciphers[] = {
	CIPHER(aegis128l), CIPHER(aegis128x2), CIPHER(aegis128x4),
};

/* Until aegis_init() has looked at the CPU, libaegis runs its portable code. */
const struct cpbench_plugin cpbench_plugin = { CPBENCH_PLUGIN_VERSION, ciphers, 3, aegis_init };
