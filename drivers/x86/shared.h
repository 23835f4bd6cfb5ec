/* SPDX-License-Identifier: GPL-2.0-only */
/* The assembly functions that several x86 implementations may share. */
#ifndef SC_X86_SHARED_H
#define SC_X86_SHARED_H

#include "../silver/silver.h"

void sc_expand_key_aesni(struct sc_key *key, const u8 *raw, u32 len);
void sc_expand_key_avx(struct sc_key *key, const u8 *raw, u32 len);

void sc_copy_sse(u8 *dst, const u8 *src, size_t len);
void sc_copy_avx(u8 *dst, const u8 *src, size_t len);
void sc_copy_zmm(u8 *dst, const u8 *src, size_t len);
void sc_zero_sse(u8 *dst, size_t len);
void sc_zero_avx(u8 *dst, size_t len);
void sc_zero_zmm(u8 *dst, size_t len);

extern silver_pair_t silver_encrypt_pair_vaes256, silver_decrypt_pair_vaes256;
extern silver_pair_t silver_encrypt_pair_vaes256_evex, silver_decrypt_pair_vaes256_evex;

#endif /* SC_X86_SHARED_H */
