// SPDX-License-Identifier: GPL-2.0-only
/*
 * Debian has no libcrypto for musl.  So that the tool can still be built and run
 * with musl, this answers its few calls by running openssl(1).  That shows the key
 * on a command line, and is for tests only.
 */
#include <stdio.h>
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/kdf.h>

static char object;

EVP_KDF *EVP_KDF_fetch(OSSL_LIB_CTX *library, const char *name, const char *properties)
{
	return strcmp(name, "HKDF") ? NULL : (EVP_KDF *)&object;
}

EVP_KDF_CTX *EVP_KDF_CTX_new(EVP_KDF *kdf)
{
	return (EVP_KDF_CTX *)kdf;
}

void EVP_KDF_CTX_free(EVP_KDF_CTX *ctx)
{
}

void EVP_KDF_free(EVP_KDF *kdf)
{
}

int EVP_KDF_derive(EVP_KDF_CTX *ctx, unsigned char *key, size_t len, const OSSL_PARAM params[])
{
	char command[512], *end = command;
	FILE *answer;
	size_t got;

	end += sprintf(end, "openssl kdf -binary -keylen %zu", len);
	for (; params->key; params++) {
		const unsigned char *data = params->data;
		int hex = params->data_type == OSSL_PARAM_OCTET_STRING;

		end += sprintf(end, " -kdfopt %s%s:", hex ? "hex" : "", params->key);
		for (size_t i = 0; i < params->data_size; i++)
			end += sprintf(end, hex ? "%02x" : "%c", data[i]);
	}
	strcpy(end, " HKDF");
	answer = popen(command, "r");
	if (!answer)
		return 0;
	got = fread(key, 1, len, answer);
	return !pclose(answer) && got == len;
}

int CRYPTO_memcmp(const void *a, const void *b, size_t len)
{
	return memcmp(a, b, len);
}
