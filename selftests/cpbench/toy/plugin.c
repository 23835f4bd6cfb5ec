// SPDX-License-Identifier: GPL-2.0-only
/*
 * A plug-in with a prepared key, which calls itself GCM but only copies.  CIPHER and PLUGIN
 * are initialisers from the compiler's command line, which replace those given here.
 */
#include <string.h>

#include "cpbench-plugin.h"

#ifndef CIPHER
#define CIPHER
#endif
#ifndef PLUGIN
#define PLUGIN
#endif

static int fail_to_start(void)
{
	return -1;
}

static int refuse_key(void *state, const uint8_t *key)
{
	return -1;
}

static int set_key(void *state, const uint8_t *key)
{
	memset(state, key[0], 100);
	return (uintptr_t)state % 64;
}

static long seal_message(void *state, uint8_t *out, const uint8_t *in, size_t len,
			 const uint8_t *nonce, const uint8_t *ad, size_t ad_len)
{
	memcpy(out, in, len);
	out[len] = in[0] ^ ((uint8_t *)state)[99];
	return len + 1;
}

static long open_message(void *state, uint8_t *out, const uint8_t *in, size_t len,
			 const uint8_t *nonce, const uint8_t *ad, size_t ad_len)
{
	memcpy(out, in, --len);
	return in[len] == (in[0] ^ ((uint8_t *)state)[99]) ? (long)len : -1;
}

static const struct cpbench_cipher cipher = {
	"copier", "gcm(aes)", 16, 12, 1, 100, set_key, seal_message, open_message, CIPHER
};

const struct cpbench_plugin cpbench_plugin = { CPBENCH_PLUGIN_VERSION, &cipher, 1, NULL, PLUGIN };
