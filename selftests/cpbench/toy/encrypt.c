// SPDX-License-Identifier: GPL-2.0-only
/*
 * An entry with SUPERCOP's interface that hides nothing.  Like some real ones, it pads, so it
 * adds fewer bytes than CRYPTO_ABYTES to most messages.  -DFAULT=NAME plants a fault.
 */
#include <signal.h>
#include <string.h>

#include "crypto_aead.h"

enum { NONE, IGNORES_TAG, GARBLES, KEEPS_STATE, WRONG_LENGTH, REFUSES, CRASHES, STALLS };

#ifndef FAULT
#define FAULT NONE
#endif

static unsigned char sum(const unsigned char *bytes, unsigned long long len)
{
	unsigned char total = 0;

	while (len--)
		total += bytes[len];
	return total;
}

/* The samples so far.  cpbench opens a message before each, even if it times only sealing. */
static int samples, opened;

static void stall_in_one_sample(void)
{
	samples += opened;
	opened = 0;
	for (int i = 0; samples == 4 && i < 3000; i++)
		asm volatile("");
}

int crypto_aead_encrypt(unsigned char *sealed, unsigned long long *sealed_len,
			const unsigned char *plain, unsigned long long plain_len,
			const unsigned char *ad, unsigned long long ad_len,
			const unsigned char *secret_nonce, const unsigned char *nonce,
			const unsigned char *key)
{
	unsigned long long padding = 8 - plain_len % 8, len = plain_len + padding;
	static unsigned char calls;

	if (FAULT == CRASHES)
		raise(SIGSEGV);
	if (FAULT == STALLS)
		stall_in_one_sample();
	memcpy(sealed, plain, plain_len);
	memset(sealed + plain_len, padding, padding);
	sealed[len] = sum(sealed, len) + sum(ad, ad_len) + key[0] + nonce[0];
	if (FAULT == KEEPS_STATE)
		sealed[len] += calls++;
	*sealed_len = len + 1;
	if (FAULT == WRONG_LENGTH)
		*sealed_len = plain_len;
	if (FAULT == REFUSES)
		return -1;
	return 0;
}

int crypto_aead_decrypt(unsigned char *plain, unsigned long long *plain_len,
			unsigned char *secret_nonce,
			const unsigned char *sealed, unsigned long long sealed_len,
			const unsigned char *ad, unsigned long long ad_len,
			const unsigned char *nonce, const unsigned char *key)
{
	unsigned long long len = sealed_len - 1;
	unsigned char tag = sum(sealed, len) + sum(ad, ad_len) + key[0] + nonce[0];

	opened = 1;
	memcpy(plain, sealed, len);
	plain[0] ^= FAULT == GARBLES;
	*plain_len = len - sealed[len - 1];
	return tag == sealed[len] || FAULT == IGNORES_TAG ? 0 : -1;
}
