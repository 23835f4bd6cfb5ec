/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The floors: loops of ten AES rounds with nothing else in them.  Each function
 * takes its number of turns, not zero, in %edi.  Register 15 is every round key.
 */
#include <linux/linkage.h>

#include "machine/x86/loops.h"

/* Register \i = \op(register \i, register 15), in the plainest encoding for \bits. */
.macro	apply	bits, op, i
.if \bits == 128
	\op	%xmm15, %xmm\i
.elseif \bits == 256
	v\op	%ymm15, %ymm\i, %ymm\i
.else
	v\op	%zmm15, %zmm\i, %zmm\i
.endif
.endm

.macro	each_chain	bits, op
.irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
.if \i < FLOOR_CHAINS
	apply	\bits, \op, \i
.endif
.endr
.endm

.macro	throughput	bits
	.balign	64
1:
.rept 9
	each_chain \bits, aesenc
.endr
	each_chain \bits, aesenclast
	dec	%edi
	jnz	1b
.if \bits > 128
	vzeroupper
.endif
	RET
.endm

	.text

SYM_FUNC_START(floor_throughput_128)
	pcmpeqd	%xmm15, %xmm15
	throughput 128
SYM_FUNC_END(floor_throughput_128)

SYM_FUNC_START(floor_throughput_256)
	vpcmpeqd %ymm15, %ymm15, %ymm15
	throughput 256
SYM_FUNC_END(floor_throughput_256)

SYM_FUNC_START(floor_throughput_512)
	vpternlogd $0xff, %zmm15, %zmm15, %zmm15
	throughput 512
SYM_FUNC_END(floor_throughput_512)

/* One block after another.  The first round key's XOR is part of the chain. */
SYM_FUNC_START(floor_latency)
	pcmpeqd	%xmm15, %xmm15
	.balign	64
1:	apply	128, pxor, 0
.rept 9
	apply	128, aesenc, 0
.endr
	apply	128, aesenclast, 0
	dec	%edi
	jnz	1b
	RET
SYM_FUNC_END(floor_latency)
