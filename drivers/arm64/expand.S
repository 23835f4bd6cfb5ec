/* SPDX-License-Identifier: GPL-2.0-only */
/* AES key expansion with the Armv8 Cryptography Extensions. */
#include "macros.h"

	_scalar		KEY, 0
	_scalar		RAW, 1
	_scalar		LEN, 2

	_vector		EVEN, 0		/* the latest round key with an even number */
	_vector		ODD, 1		/* and with an odd one; AES-128 keeps all in EVEN */
	_vector		ZERO, 2
	_vector		ROTATE, 3
	_vector		TMP0, 4
	_vector		TMP1, 5
	_vector		TMP2, 6
	_vector		TMP3, 7

/* Turns \key into round key \r, and stores it. */
.macro	_next_key	r, rcon, key, previous
	_next_round_key	0, \key, \previous, \rcon, ZERO, ROTATE, TMP0, TMP1, TMP2, TMP3
	str		\key\()_q, [KEY, #16*\r]
.endm

.macro	_next_aes256_key r, rcon, none:vararg
  .if \rcon
	_next_key	\r, \rcon, EVEN, ODD
  .else
	_next_key	\r, \rcon, ODD, EVEN
  .endif
.endm

	.text

/*
 * void sc_expand_key_ce(struct sc_key *key, const u8 *raw, u32 len)
 *
 * Expands the @len bytes at @raw, which are 16 or 32, into @key.
 */
SYM_TYPED_FUNC_START(sc_expand_key_ce)
	_expand_constants ZERO, ROTATE
	ldr		EVEN_q, [RAW]
	str		EVEN_q, [KEY]
	cmp		LEN_w, #16
	b.ne		.Laes256

	mov		WORD_w, #10
	str		WORD_w, [KEY, #KEY_ROUNDS]
	_each_aes128_key _next_key, EVEN, EVEN
	ret

.Laes256:
	mov		WORD_w, #14
	str		WORD_w, [KEY, #KEY_ROUNDS]
	ldr		ODD_q, [RAW, #16]
	str		ODD_q, [KEY, #16]
	_each_aes256_key _next_aes256_key
	ret
SYM_FUNC_END(sc_expand_key_ce)
