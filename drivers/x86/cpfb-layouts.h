/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The four ways in which cpfb.S gets 12-byte pieces into the blocks of a vector,
 * and their ciphertext out again.  It names the registers that are used here.
 *
 * Each layout has these macros, with its name at the end of theirs.
 *
 *	_before_loads, _before_stores
 *		Get ready for a pass's loads, or for its stores.  They spoil PERM.
 *	_load		i, last, behind
 *		Loads vector \i of the pass at SRC into V\i.  The \last of a pass
 *		reads nothing beyond it.  With \behind, bytes before it may be read.
 *	_spread		counters, x
 *		Makes blocks of what _load has left in \x, with \counters on top.
 *	_store		i, last, data, next
 *		Stores the ciphertext of vector \i, from the \data that _load gave
 *		and from that vector's results in \next.  It updates STREAM, and
 *		after the \last vector DST.  With AVX-512, the mask %k3 selects
 *		the data, so that a store writes only zeroes beyond it.
 *	_store_old	i, r
 *		Does the share of the last pass's stores that goes beside round \r
 *		of vector \i.  Only a layout whose main loop is pipelined has it.
 */
#ifndef SC_X86_CPFB_LAYOUTS_H
#define SC_X86_CPFB_LAYOUTS_H

#include "cpfb.h"

.section .rodata
	_packed512_constants
.Lspread32:
	.long		0, 1, 2, 11,  3, 4, 5, 15
.Lgather32:
	.long		4, 5, 6,  8, 9, 10,  0, 0
.Lhigh_half_down:
	.long		0, 1, 2, 3,  1, 2, 3, 0

/* Loads the 12 bytes at offset \at from SRC, and no more, into \x. */
.macro	_load_piece	at, x
	_v		movq, \at(SRC), \x
	_op_imm		pinsrd, 2, \at+8(SRC), \x
.endm

/* The layout "single": 128 bits, which hold one piece. */

.macro	_before_loads_single
.endm

.macro	_load_single	i, last, behind
  .if \last
	_load_piece	\i*12, V\i
  .else
	_movu		\i*12(SRC), V\i
  .endif
.endm

.macro	_spread_single	counters, x
	_blend_top	\counters, \x
.endm

.macro	_before_stores_single
.endm

.macro	_store_single	i, last, data, next
  .if USE_EVEX && !\last
	vpxord		\data, STREAM, STREAM{%k3}{z}
  .else
	_op		pxor, \data, STREAM, STREAM
  .endif
  .if \last
	_v		movq, STREAM, \i*12(DST)
	_v		pextrd, $2, STREAM, \i*12+8(DST)
	add		$(\i+1)*12, DST
  .else
	_movu		STREAM, \i*12(DST)
  .endif
	_mov		\next, STREAM
.endm

.macro	_store_old_single i, r
  .if \r == OUTPUT_ROUND
	_store_single	\i, (\i==7), \i*VL(OLD_DATA), \i*VL(OLD_STREAM)
  .endif
.endm

/*
 * The layout "halves": 256 bits with AVX2.  That has no permutation of two sources,
 * and on Zen 3 an instruction that moves data between the halves of a vector takes
 * an AES unit's turn.  So each half is loaded and stored by itself.
 */

.macro	_before_loads_halves
.endm

.macro	_load_halves	i, last, behind
	vmovdqu		\i*24(SRC), X\i
  .if \last
	vinserti128	$1, \i*24+8(SRC), V\i, V\i
	vpermilps	.Lhigh_half_down(%rip), V\i, V\i
  .elseif \behind
	vpblendd	$0xf0, \i*24-4(SRC), V\i, V\i
  .else
	vinserti128	$1, \i*24+12(SRC), V\i, V\i
  .endif
.endm

.macro	_spread_halves	counters, x
	_blend_top	\counters, \x
.endm

.macro	_before_stores_halves
.endm

.macro	_store_halves	i, last, data, next
	vperm2i128	$0x21, \next, STREAM, STREAM
	vpxor		\data, STREAM, STREAM
	vmovdqu		STREAM_X, \i*24(DST)
  .if \last
	vextracti128	$1, STREAM, STREAM_X
	vmovq		STREAM_X, \i*24+12(DST)
	vpextrd		$2, STREAM_X, \i*24+20(DST)
	add		$(\i+1)*24, DST
  .else
	vextracti128	$1, STREAM, \i*24+12(DST)
  .endif
	vmovdqa		\next, STREAM
.endm

/*
 * There is one store for each piece, after every other instruction of rounds 3 to
 * 6.  STREAM is alike in both halves.  The last store overlaps the next pass, which
 * has been loaded by then.
 */
.macro	_store_old_halves i, r
  .if \r >= 3 && \r <= 6 && \i % 2 == 0
	.set		.Lpiece, 4 * (\r - 3) + \i / 2
	vpxor		16*.Lpiece(OLD_DATA), STREAM_X, STREAM_X
	vmovdqu		STREAM_X, 12*.Lpiece(DST)
	vbroadcasti128	16*.Lpiece(OLD_STREAM), STREAM
    .if .Lpiece == 15
	add		$8*24, DST
    .endif
  .endif
.endm

/* The layout "packed256": 256 bits with AVX-512.  One permutation goes each way. */

.macro	_before_loads_packed256
	_mov		.Lspread32(%rip), PERM
.endm

.macro	_load_packed256	i, last, behind
  .if \last
	vmovdqu		\i*24(SRC), X\i
	vinserti128	$1, \i*24+8(SRC), V\i, V\i
	vpermq		$0xf4, V\i, V\i
  .else
	_movu		\i*24(SRC), V\i
  .endif
.endm

.macro	_spread_packed256 counters, x
	vpermt2d	\counters, PERM, \x
.endm

.macro	_before_stores_packed256
	_mov		.Lgather32(%rip), PERM
.endm

.macro	_store_packed256 i, last, data, next
	vpermt2d	\next, PERM, STREAM
  .if \last
	vpxord		\data, STREAM, STREAM
	vmovdqu		STREAM_X, \i*24(DST)
	vextracti128	$1, STREAM, STREAM_X
	vmovq		STREAM_X, \i*24+16(DST)
	add		$(\i+1)*24, DST
  .else
	vpxord		\data, STREAM, STREAM{%k3}{z}
	_movu		STREAM, \i*24(DST)
  .endif
	_mov		\next, STREAM
.endm

.macro	_store_old_packed256 i, r
  .if \r == OUTPUT_ROUND
	_store_packed256 \i, (\i==7), \i*VL(OLD_DATA), OLD\i
  .endif
.endm

/* The layout "packed512": the same with 512 bits. */

.macro	_before_loads_packed512
	_mov		.Lspread64(%rip), PERM
.endm

.macro	_load_packed512	i, last, behind
  .if \last
	vmovdqu		\i*48(SRC), Y\i
	vinserti32x4	$2, \i*48+32(SRC), V\i, V\i
  .else
	_movu		\i*48(SRC), V\i
  .endif
.endm

.macro	_spread_packed512 counters, x
	vpermt2d	\counters, PERM, \x
.endm

.macro	_before_stores_packed512
	_mov		.Lgather64(%rip), PERM
.endm

.macro	_store_packed512 i, last, data, next
	vpermt2d	\next, PERM, STREAM
  .if \last
	vpxord		\data, STREAM, STREAM
	vmovdqu		STREAM_Y, \i*48(DST)
	vextracti32x4	$2, STREAM, \i*48+32(DST)
	add		$(\i+1)*48, DST
  .else
	vpxord		\data, STREAM, STREAM{%k3}{z}
	_movu		STREAM, \i*48(DST)
  .endif
	_mov		\next, STREAM
.endm

#endif /* SC_X86_CPFB_LAYOUTS_H */
