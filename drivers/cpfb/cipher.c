// SPDX-License-Identifier: GPL-2.0-only
/* AES-CPFB's descriptor. */
#include "cpfb.h"

/* An asynchronous algorithm's name has no "-", at which cryptsetup would split it. */
static const struct sc_alg algs[] = {
	{
		.name = "cpfb(aes)",
		.driver = "cpfb-aes",
		.mb_name = "cpfb_mb(aes)",
		.iv_rule = SC_IV_NONCE,
		.iv_size = CPFB_NONCE_SIZE,
		.nonce_size = CPFB_NONCE_SIZE,
		.answers = { 0x5c84a11fac779eb7ULL, 0x9d14a14d3f0e6e98ULL },
	}, {
		.name = "cpfb",
		.driver = "cpfb",
		.mb_name = "cpfb_mb",
		.iv_rule = SC_IV_FOLDED,
		.iv_size = CPFB_MAX_NONCE_SIZE + 1,
		.nonce_size = CPFB_MAX_NONCE_SIZE,
		.answers = { 0xcc5fe3346a5f8686ULL, 0x265c00c37bf675f5ULL },
	}, {
		.name = "esp(cpfb(aes))",
		.driver = "esp-cpfb-aes",
		.iv_rule = SC_IV_ESP,
		.iv_size = SC_ESP_IV_SIZE,
		.nonce_size = CPFB_NONCE_SIZE,
		.salt_size = CPFB_NONCE_SIZE - SC_ESP_IV_SIZE,
		.answers = { 0x80c12b8d78cd9bddULL, 0xa93a3281e0f5bd5bULL },
	},
};

const struct sc_cipher cpfb_cipher = {
	.id = SC_CPFB,
	.name = "AES-CPFB",
	.min_key_size = 16,
	.max_key_size = 32,
	.min_nonce_size = CPFB_MIN_NONCE_SIZE,
	.max_nonce_size = CPFB_MAX_NONCE_SIZE,
	.stride = CPFB_PIECE_SIZE,
	.decrypts_serially = true,
	.generic = &cpfb_generic.steps,
	.batch = { [SC_DECRYPT] = cpfb_decrypt_batch },
	.algs = algs,
	.nr_algs = sizeof(algs) / sizeof(*algs),
	.answers = { 0x80c338125d176e6eULL, 0x93b52bf5843bb216ULL },
};
