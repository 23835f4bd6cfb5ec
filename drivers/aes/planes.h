/* SPDX-License-Identifier: GPL-2.0-only */
/* What it takes to keep eight bit planes in registers. */
#ifndef SC_AES_PLANES_H
#define SC_AES_PLANES_H

#include "bitslice.h"

/*
 * Run a statement for each value of the constant @i.  Compilers unroll a loop
 * too late to move the arrays that it indexes out of memory.
 */
#define EACH_OF_1(i, n, ...)	({ const unsigned int i = (n); __VA_ARGS__; })
#define EACH_OF_2(i, n, ...)	(EACH_OF_1(i, n, __VA_ARGS__), EACH_OF_1(i, (n) + 1, __VA_ARGS__))
#define EACH_OF_4(i, n, ...)	(EACH_OF_2(i, n, __VA_ARGS__), EACH_OF_2(i, (n) + 2, __VA_ARGS__))
#define EACH_PLANE(i, ...)	(EACH_OF_4(i, 0, __VA_ARGS__), EACH_OF_4(i, 4, __VA_ARGS__))

#if SC_SLOTS == 4
#define EACH_SLOT(i, ...)	EACH_OF_4(i, 0, __VA_ARGS__)
#else
#define EACH_SLOT(i, ...)	EACH_OF_2(i, 0, __VA_ARGS__)
#endif

/*
 * Makes the compiler compute @x at this point.
 * The rounds are written in an order that needs few registers, which is lost if the
 * compiler regroups the XORs.
 */
static __always_inline unsigned long pin(unsigned long x)
{
	asm volatile("" : : "r"(x));
	return x;
}

#endif /* SC_AES_PLANES_H */
