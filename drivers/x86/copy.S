/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Copying and zeroing with vectors, for a caller that has taken the FPU already.  On
 * spans the size of a packet, these beat the kernel's memcpy() and memset().
 */
#include "macros.h"

.text

	.set		TO, %rdi
	.set		FROM, %rsi
	.set		SIZE, %rdx
	.set		AT, %rax
	.set		AT32, %eax

	/* A shorter span would not reach the loop of four 512-bit vectors. */
	.set		MIN_ZMM_SIZE, 256

.macro	_name_registers
.endm

/* Writes the vector at \at from TO + AT: with a copy from FROM, or else with V0. */
.macro	_vector		at, copy
  .if \copy
	_v		movups, \at(FROM,AT), V0
  .endif
	_v		movups, V0, \at(TO,AT)
.endm

/* Writes SIZE bytes, at least one vector.  The last vector may overlap the one before. */
.macro	_span		copy
	xor		AT32, AT32
	sub		$4*VL, SIZE
	jb		.Lsingle\@
.Lfour\@:
.irp i, 0,1,2,3
	_vector		\i*VL, \copy
.endr
	add		$4*VL, AT
	cmp		SIZE, AT
	jbe		.Lfour\@
.Lsingle\@:
	add		$3*VL, SIZE			/* the offset of the last vector */
	jmp		.Ltest\@
.Lone\@:
	_vector		0, \copy
	add		$VL, AT
.Ltest\@:
	cmp		SIZE, AT
	jb		.Lone\@
	mov		SIZE, AT
	_vector		0, \copy
	_return
.endm

/* void sc_copy_IMPL(u8 *dst, const u8 *src, size_t len) */
.macro	_copy_bytes
  .if FULL_VL == 64
	cmp		$MIN_ZMM_SIZE, SIZE
	jb		sc_copy_avx
  .endif
	_width		FULL_VL
	_span		copy=1
.endm

/* void sc_zero_IMPL(u8 *dst, size_t len) */
.macro	_zero_bytes
  .if FULL_VL == 64
	cmp		$MIN_ZMM_SIZE, %rsi
	jb		sc_zero_avx
  .endif
	_width		FULL_VL
	mov		%rsi, SIZE
	_op		pxor, X0, X0, X0
	_span		copy=0
.endm

/* struct sc_impl says what these require.  They spoil V0, AT and SIZE. */
	_target		vl=16, avx=0, evex=0
FUNCTION(sc_copy_sse, _copy_bytes)
FUNCTION(sc_zero_sse, _zero_bytes)

	_target		vl=32, avx=1, evex=0
FUNCTION(sc_copy_avx, _copy_bytes)
FUNCTION(sc_zero_avx, _zero_bytes)

	_target		vl=64, avx=1, evex=1
FUNCTION(sc_copy_zmm, _copy_bytes)
FUNCTION(sc_zero_zmm, _zero_bytes)
