/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Assembly macros for AES key expansion.
 *
 * With one word in all four columns ShiftRows has no effect, and aesenclast is
 * just SubWord and an XOR, at well under the cost of aeskeygenassist.
 *
 * For AES-128, let y[r] be the last word of round key r.  The schedule comes to
 *
 *	y[r] = SubWord(RotWord(y[r-1])) ^ rcon[r] ^ y[r-4]
 *
 * and if z[r] is y[r] rotated back r times, RotWord drops out, which leaves a
 * chain of one aesenclast per round.  The other words follow beside the chain:
 *
 *	a[r]   = y[r] in all words, ^ y[r-1] in words 0 and 2
 *	key[r] = a[r], ^ a[r-2] in words 0 and 1
 */
#ifndef SC_X86_EXPAND_H
#define SC_X86_EXPAND_H

#include "macros.h"

/*
 * Makes round key \r, and calls "\use r, n" with the number of its register.
 * All other arguments are register numbers too.
 *
 *	\z		goes from z[r-4] to z[r]
 *	\z_before	holds z[r-1]
 *	\y		is free, and gets y[r]
 *	\a		goes from y[r-1] to a[r]
 *	\key		goes from a[r-2] to key[r]
 */
.macro	_expand128_round r, use, z, z_before, y, a, key
	_op		pxor, .Lrcon_rotated+32*(\r-1)(%rip), V\z, V\y
	_op		aesenclast, V\y, V\z_before, V\z
  .if \r % 4
	_op		pshufb, .Lrotate+32*(\r%4)(%rip), V\z, V\y
  .else
	_mov		V\z, V\y
  .endif
	_and_xor	.Lwords_0_2(%rip), V\y, V\a
	_and_xor	.Lwords_0_1(%rip), V\a, V\key
	\use		\r, \key
.endm

/*
 * Expands the AES-128 key in each block of V8, for VL up to 32.  For each round
 * r from 1 to 10 it calls "\use r, n", which finds the round key in V\n and may
 * spoil it.  Spoils V7..V15.
 */
.macro	_expand128	use
	_op		pshufb, .Lrotate_word(%rip), V8, V10		/* z[0] */
	_op		psrlq, $32, V8, V9
	_op		pxor, V8, V9, V9
	_op		psrldq, $8, V9, V7
	_op		pxor, V7, V9, V9				/* y[-3..0] */
	_op		pshufb, .Lrotate_word+96(%rip), V9, V11		/* z[-3] */
	_op		pshufb, .Lrotate_word+64(%rip), V9, V12
	_op		pshufb, .Lrotate_word+32(%rip), V9, V13
	_op		psrldq, $8, V8, V15				/* a[0] */
	_op		psrldq, $4, V8, V14
	_op		pxor, V15, V14, V14				/* a[-1] */
	_mov		V10, V7						/* y[0] */
.irp r, 1,5,9
	_expand128_round \r, \use, z=11, z_before=10, y=8, a=7, key=14
	_expand128_round (\r+1), \use, z=12, z_before=11, y=14, a=8, key=15
  .if \r < 9
	_expand128_round (\r+2), \use, z=13, z_before=12, y=15, a=14, key=7
	_expand128_round (\r+3), \use, z=10, z_before=13, y=7, a=15, key=8
  .endif
.endr
.endm

/*
 * The textbook schedule: \key becomes the next round key in its place, from itself
 * and the \latest one.  \rcon counts from 1; 0 is for AES-256's odd round keys.
 */
.macro	_next_round_key	rcon, key, latest
  .if \rcon
	_op		pshufb, .Lrotate_last(%rip), \latest, V8
  .else
	_op		pshufb, .Lrotate_word(%rip), \latest, V8
  .endif
	_op		aesenclast, .Lrcon+16*\rcon(%rip), V8, V8
	_op		pslldq, $4, \key, V9
	_op		pxor, V9, \key, \key
	_op		pslldq, $8, \key, V9
	_op		pxor, V9, \key, \key
	_op		pxor, V8, \key, \key
.endm

/* The constants of key expansion, for each file's .rodata. */
.macro	_key_constants
	.balign		32
.Lrotate:		/* RotWord, 0 to 3 times */
.irp order, 0x03020100, 0x00030201, 0x01000302, 0x02010003
	.fill		8, 4, \order
.endr
.Lrotate_word:		/* word 3 - i, rotated i times, into all words */
.irp order, 0x0f0e0d0c, 0x080b0a09, 0x05040706, 0x02010003
	.fill		8, 4, \order
.endr
.Lrcon_rotated:		/* rcon[r], rotated back r times, from r = 1 */
.irp rcon, 1<<8, 2<<16, 4<<24, 8, 0x10<<8, 0x20<<16, 0x40<<24, 0x80, 0x1b<<8, 0x36<<16
	.fill		8, 4, \rcon
.endr
.Lwords_0_1:
	.quad		-1, 0, -1, 0
.Lwords_0_2:
	.long		-1, 0, -1, 0, -1, 0, -1, 0
.Lrotate_last:
	.fill		4, 4, 0x0c0f0e0d
.Lrcon:			/* from r = 0 */
.irp rcon, 0, 1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36
	.fill		4, 4, \rcon
.endr
.endm

#endif /* SC_X86_EXPAND_H */
