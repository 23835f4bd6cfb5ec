/* SPDX-License-Identifier: GPL-2.0-only */
/* Stands in for the header that SUPERCOP generates, which most entries include. */
#ifndef CPBENCH_CRYPTO_AEAD_H
#define CPBENCH_CRYPTO_AEAD_H

#ifdef __cplusplus
extern "C" {
#endif

int crypto_aead_encrypt(unsigned char *sealed, unsigned long long *sealed_len,
			const unsigned char *plain, unsigned long long plain_len,
			const unsigned char *ad, unsigned long long ad_len,
			const unsigned char *secret_nonce, const unsigned char *nonce,
			const unsigned char *key);
int crypto_aead_decrypt(unsigned char *plain, unsigned long long *plain_len,
			unsigned char *secret_nonce,
			const unsigned char *sealed, unsigned long long sealed_len,
			const unsigned char *ad, unsigned long long ad_len,
			const unsigned char *nonce, const unsigned char *key);

#ifdef __cplusplus
}
#endif

#endif /* CPBENCH_CRYPTO_AEAD_H */
