/* SPDX-License-Identifier: GPL-2.0-only */
/* AES key expansion with AES-NI. */
#include "expand.h"

.section .rodata
	_key_constants

.text

	.set		SCHEDULE, %rdi
	.set		RAW, %rsi
	.set		RAW_LEN, %edx

.macro	_name_registers
.endm

/* Stores V\n as round key \r. */
.macro	_store_key	r, n
	_v		movdqu, V\n, 16*(\r)(SCHEDULE)
.endm

/* void sc_expand_key_IMPL(struct sc_key *key, const u8 *raw, u32 len) */
.macro	_expand_key
	_v		movdqu, (RAW), V8
	_store_key	0, 8
	cmp		$16, RAW_LEN
	jne		.Laes256\@

	movl		$10, KEY_ROUNDS(SCHEDULE)
	_expand128	_store_key
	RET

.Laes256\@:
	movl		$14, KEY_ROUNDS(SCHEDULE)
	_mov		V8, V0
	_v		movdqu, 16(RAW), V1
.irp r, 2,4,6,8,10,12,14
	_store_key	\r-1, 1
	_next_round_key	(\r/2), V0, V1
	_store_key	\r, 0
  .if \r < 14
	_next_round_key	0, V1, V0
  .endif
.endr
	RET
.endm

	_target		vl=16, avx=0, evex=0
FUNCTION(sc_expand_key_aesni, _expand_key)

	_target		vl=16, avx=1, evex=0
FUNCTION(sc_expand_key_avx, _expand_key)
