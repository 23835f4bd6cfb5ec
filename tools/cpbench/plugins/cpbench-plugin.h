/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interface of `cpbench --plugin FILE.so`.
 *
 * A plug-in is a shared object that defines cpbench_plugin, which lists its AEADs.
 * Before cpbench times one, it checks that opening undoes sealing, that the same input
 * gives the same output, and that a forged message is refused.
 */
#ifndef CPBENCH_PLUGIN_H
#define CPBENCH_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#define CPBENCH_PLUGIN_VERSION	1

/*
 * Seals or opens the @len bytes at @in, and returns how many bytes it wrote to @out, or
 * a negative number if it failed.  A sealed message includes its tag.  @out has room for
 * the plaintext and a tag, and overlaps nothing.  Each thread has a @state of its own.
 */
typedef long cpbench_crypt_fn(void *state, uint8_t *out, const uint8_t *in, size_t len,
			      const uint8_t *nonce, const uint8_t *ad, size_t ad_len);

/**
 * struct cpbench_cipher - one AEAD, with one size of key
 * @driver: a unique name for this code, without spaces.  NULL stands for the file's name.
 * @alg: the algorithm's name.  NULL stands for @driver.  With "gcm(aes)", the cipher
 *	competes to be the GCM that the ratios are against.
 * @key_size: 1 to 256 bytes
 * @nonce_size: 0 to 64 bytes
 * @tag_size: the most that sealing adds to a message, 1 to 256 bytes
 * @state_size: the bytes that @set_key fills, up to 1 MiB.  They are aligned to 64.
 * @set_key: prepares @state from a key, and returns 0 if it could.  It is timed only with
 *	--rekey, and must allocate nothing.  If it is NULL, the state is the key itself.
 * @seal: encrypts a message and appends its tag
 * @open: verifies and decrypts what @seal wrote
 */
struct cpbench_cipher {
	const char *driver;
	const char *alg;
	size_t key_size;
	size_t nonce_size;
	size_t tag_size;
	size_t state_size;
	int (*set_key)(void *state, const uint8_t *key);
	cpbench_crypt_fn *seal;
	cpbench_crypt_fn *open;
};

/**
 * struct cpbench_plugin - what a plug-in offers
 * @version: CPBENCH_PLUGIN_VERSION
 * @ciphers: the AEADs
 * @count: how many there are
 * @init: if it is not NULL, it is called once, first, and returns 0 if all is well
 */
struct cpbench_plugin {
	unsigned int version;
	const struct cpbench_cipher *ciphers;
	size_t count;
	int (*init)(void);
};

#ifdef __cplusplus
extern "C" {
#endif

extern const struct cpbench_plugin cpbench_plugin __attribute__((__visibility__("default")));

#ifdef __cplusplus
}
#endif

#endif /* CPBENCH_PLUGIN_H */
