/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Two short Silver messages at once, with VAES: one in each half of a vector.
 *
 * A short message takes as long as its chain of nonce, subkey, blocks and tag,
 * and most links of that chain fill only half a vector.  So two messages of the
 * same lengths take little longer than one.  The first is called A, the other B.
 */
#include "silver.h"

.section .rodata
	_key_constants
	_silver_constants

.text

	/* ST points at these arrays of eleven vectors on the stack. */
	.set		RK, 0			/* the round keys */
	.set		INVERSE, 11*32		/* those of the inverse cipher */
	/* The frame starts with the addresses of the two tags. */
	.set		FRAME_SIZE, 16 + 24 + 22*32

	.set		SCHEDULE, %rsi		/* the struct sc_key, until SRC_A replaces it */
	.set		MSG_A, %r8
	.set		MSG_B, %r9
	.set		SRC_A, %rsi
	.set		SRC_B, %rdx
	.set		DST_A, %r8		/* These replace MSG_A and MSG_B. */
	.set		DST_B, %r9
	.set		LEFT, %ecx		/* bytes still to do in each message */

/* _expand128 uses V7..V15, so only KAPPA and IC are in use by then. */
.macro	_name_registers
	_name		BLOCK, 0
	_name		KAPPA, 1
	_name		IC, 2
	_name		TMP, 3
	_name		INPUT, 4
	_name		SUM, 5			/* the checksum, XORed with round key 2 */
	_name		TWEAK, 6
	_name		AD_DELTA, 7		/* from one AD block's tweak to the next */
	_name		LENGTHS, 8
	_name		ZERO, 9
	_name		MIXED, 10		/* TWEAK after InvMixColumns */
.endm

/* BLOCK = TAES(\t, BLOCK), where BLOCK has had the first round key.  Spoils TMP. */
.macro	_pair_taes	t
	_taes_with	aesenc, RK, 32, BLOCK, \t, TMP, 1,2,3,4,5,6,7,8,9,10
.endm

/* \dst = InvMixColumns(\src).  Needs ZERO. */
.macro	_inverse_mix	src, dst
	vaesenclast	ZERO, \src, \dst
	vaesdec		ZERO, \dst, \dst
.endm

/* Loads the next block of each message into INPUT, and moves SRC_A and SRC_B on. */
.macro	_load_blocks
	vmovdqu		(SRC_A), INPUT_X
	vinserti128	$1, (SRC_B), INPUT, INPUT
	add		$16, SRC_A
	add		$16, SRC_B
.endm

/* Loads the last LEFT bytes of each into INPUT.  Spoils TMP, %rax, %r10 and %r11. */
.macro	_load_rests
	_load_partial	SRC_A, INPUT_X
	_load_partial	SRC_B, TMP_X
	vinserti128	$1, TMP_X, INPUT, INPUT
.endm

/* Loads TMP as _load_window does, in both halves.  Spoils %rax. */
.macro	_load_windows	table
	_load_window	\table, TMP_X
	vinserti128	$1, TMP_X, TMP, TMP
.endm

/* For _expand128: makes a round key, or IC, from round key \r of kappa in V\n. */
.macro	_mix_pair_key	r, n
  .if \r == 9
	vpor		.Lodd(%rip), V\n, IC
  .elseif \r == 1
	_broadcast	(SCHEDULE), TMP
	_op		pxor, TMP, V\n, V\n
	_mov		V\n, RK(ST)
  .else
	_broadcast	16*\r(SCHEDULE), TMP
	_op		pxor, TMP, V\n, V\n
	_mov		V\n, RK+32*\r(ST)
  .endif
.endm

/*
 * Goes from the nonces to the messages' keys.
 *
 * In:		ST, MSG_A, MSG_B, SCHEDULE
 * Out:		the array RK, KAPPA, IC
 * Spoils:	TMP, V7..V15, %rax
 */
.macro	_derive_pair_keys
	_load_nonce16	MSG_A, KAPPA_X
	_load_nonce16	MSG_B, TMP_X
	vinserti128	$1, TMP_X, KAPPA, KAPPA
.irp r, 0,1,2,3,4,5,6,7,8,9,10
	_broadcast	16*\r(SCHEDULE), TMP
  .if \r == 0
	_op		pxor, TMP, KAPPA, KAPPA
  .elseif \r < 10
	vaesenc		TMP, KAPPA, KAPPA
  .else
	vaesenclast	TMP, KAPPA, KAPPA
  .endif
  .if \r == 1 || \r == 9
	_mov		TMP, RK+32*\r(ST)
  .endif
.endr
	_mov		KAPPA, V8
	_expand128	_mix_pair_key
.endm

/*
 * Adds the AD to SUM.
 *
 * In:		MSG_A, MSG_B, KAPPA, IC
 * Spoils:	BLOCK, INPUT, TMP, TWEAK, AD_DELTA, SRC_A, SRC_B, LEFT, %rax, %r10, %r11
 */
.macro	_absorb_pair
	mov		MSG_AD_LEN(MSG_A), LEFT
	test		LEFT, LEFT
	jz		.Ldone\@
	mov		MSG_AD(MSG_A), SRC_A
	mov		MSG_AD(MSG_B), SRC_B
	vpand		.Lwords_0_1(%rip), IC, AD_DELTA
	_mov		KAPPA, TWEAK
.Lblock\@:
	cmp		$16, LEFT
	jb		.Lrest\@
	_load_blocks
	vpaddq		AD_DELTA, TWEAK, TWEAK
	_op		pxor, RK(ST), INPUT, BLOCK
	_pair_taes	TWEAK
	_op		pxor, BLOCK, SUM, SUM
	sub		$16, LEFT
	jnz		.Lblock\@
	jmp		.Ldone\@
.Lrest\@:
	_load_rests
	_load_windows	.Lpad_window
	_op		pxor, RK(ST), INPUT, BLOCK
	_op		pxor, TMP, BLOCK, BLOCK
	_pair_taes	KAPPA
	_op		pxor, BLOCK, SUM, SUM
.Ldone\@:
.endm

/* Fills in the array INVERSE, but for its two ends, and sets ZERO.  Spoils TMP. */
.macro	_invert_pair_keys
	_op		pxor, ZERO, ZERO, ZERO
.irp r, 9,8,7,6,5,4,3,2,1
	_mov		RK+32*\r(ST), TMP
	_inverse_mix	TMP, TMP
	_mov		TMP, INVERSE+32*\r(ST)
.endr
.endm

/*
 * Encrypts or decrypts one whole block of each message.
 *
 * In:		IC; for decryption, ZERO and the array INVERSE
 * Updates:	SRC_A, SRC_B, DST_A, DST_B, TWEAK, SUM
 * Spoils:	BLOCK, INPUT, MIXED, TMP
 */
.macro	_pair_block	mode
	_load_blocks
	vpaddq		IC, TWEAK, TWEAK
  .if \mode == ENCRYPT
	_op		pxor, RK(ST), INPUT, BLOCK
	_pair_taes	TWEAK
  .else
	_inverse_mix	TWEAK, MIXED
	_op		pxor, RK+32*10(ST), INPUT, BLOCK
	_taes_with	aesdec, INVERSE, 32, BLOCK, MIXED, TMP, 9,8,7,6,5,4,3,2,1
	vaesdeclast	RK(ST), BLOCK, BLOCK
  .endif
	vmovdqu		BLOCK_X, (DST_A)
	vextracti128	$1, BLOCK, (DST_B)
	add		$16, DST_A
	add		$16, DST_B
  .if \mode == ENCRYPT
	vpaddq		TWEAK, BLOCK, BLOCK
  .else
	vpaddq		TWEAK, INPUT, INPUT
  .endif
	_xor2		INPUT, BLOCK, SUM
.endm

/*
 * Encrypts or decrypts the last LEFT bytes of each message, as silver.S does.
 *
 * In:		SRC_A, SRC_B, DST_A, DST_B, TWEAK, IC, LENGTHS
 * Updates:	SUM
 * Spoils:	BLOCK, INPUT, TMP, TWEAK, %rax, %r10, %r11
 */
.macro	_pair_rest	mode
	vpaddq		IC, TWEAK, TWEAK
	vpunpckhqdq	LENGTHS, LENGTHS, BLOCK
	_op		pxor, RK(ST), BLOCK, BLOCK
	_pair_taes	TWEAK					/* Z */
	vpaddq		IC, TWEAK, TWEAK

	_load_rests
	_op		pxor, INPUT, BLOCK, TMP
	_store_partial	TMP_X, DST_A
	vextracti128	$1, TMP, TMP_X
	_store_partial	TMP_X, DST_B

	vmovd		LEFT, TMP_X
	vpslldq		$15, TMP_X, TMP_X
	vinserti128	$1, TMP_X, TMP, TMP
	_xor2		RK(ST), TMP, INPUT
  .if \mode == ENCRYPT
	_load_windows	.Lbeyond_window
	vpand		.Lnot_last_byte(%rip), TMP, TMP
	_and_xor	TMP, INPUT, BLOCK
  .else
	_and_xor	.Lnot_last_byte(%rip), INPUT, BLOCK
  .endif
	_pair_taes	TWEAK
	_op		pxor, BLOCK, SUM, SUM
.endm

/* The body of both functions.  They use \used bytes at ST. */
.macro	_pair		mode, used
	_width		32
	sub		$FRAME_SIZE, %rsp
	mov		%rcx, (%rsp)
	mov		%r8, 8(%rsp)
	mov		%rsi, MSG_A
	mov		%rdx, MSG_B
	mov		%rdi, SCHEDULE
	lea		16+24(%rsp), ST
	and		$-32, ST

	_derive_pair_keys
	_mov		RK+32*2(ST), SUM
	_absorb_pair

	vmovd		MSG_AD_LEN(MSG_A), LENGTHS_X
	vpinsrd		$2, MSG_LEN(MSG_A), LENGTHS_X, LENGTHS_X
	vinserti128	$1, LENGTHS_X, LENGTHS, LENGTHS
	_mov		KAPPA, TWEAK
	mov		MSG_LEN(MSG_A), LEFT
	mov		MSG_SRC(MSG_A), SRC_A
	mov		MSG_SRC(MSG_B), SRC_B
	mov		MSG_DST(MSG_A), DST_A
	mov		MSG_DST(MSG_B), DST_B
	sub		$16, LEFT
	jb		.Lrest\@
  .if \mode == DECRYPT
	_invert_pair_keys
  .endif
.Lblock\@:
	_pair_block	\mode
	sub		$16, LEFT
	jae		.Lblock\@
.Lrest\@:
	add		$16, LEFT
	jz		.Ltag\@
	_pair_rest	\mode

.Ltag\@:
	vpaddq		LENGTHS, KAPPA, TWEAK
	_taes_with	aesenc, RK, 32, SUM, TWEAK, TMP, 9,3,4,6,1,7,8,10,5,0
	mov		(%rsp), %rax
	vmovdqu		SUM_X, (%rax)
	mov		8(%rsp), %rax
	vextracti128	$1, SUM, (%rax)
	_wipe		ST, \used
	add		$FRAME_SIZE, %rsp
	_return
.endm

/*
 * void silver_encrypt_pair_IMPL(const struct sc_key *key, const struct sc_msg *a,
 *				 const struct sc_msg *b, u8 *tag_a, u8 *tag_b)
 *
 * and the same for decryption.  silver_pair_t says what they require.  They may
 * spoil V0..V15, %k1, and the general registers that the ABI gives a callee.
 */
	_target		vl=32, avx=1, evex=0
FUNCTION(silver_encrypt_pair_vaes256, _pair ENCRYPT, INVERSE)
FUNCTION(silver_decrypt_pair_vaes256, _pair DECRYPT, INVERSE+10*32)

	_target		vl=32, avx=1, evex=1
FUNCTION(silver_encrypt_pair_vaes256_evex, _pair ENCRYPT, INVERSE)
FUNCTION(silver_decrypt_pair_vaes256_evex, _pair DECRYPT, INVERSE+10*32)
