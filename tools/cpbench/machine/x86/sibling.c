// SPDX-License-Identifier: GPL-2.0-only
/*
 * Seeing whether the core's other thread is at work, which a guest cannot ask.
 *
 * Two threads take turns to issue instructions, so a run of NOPs takes twice as
 * long beside a busy one, while a chain of multiplications hardly notices.
 */
#include <math.h>

#include <silver_cpfb/speed_method.h>
#include "machine/arch.h"

static u64 time_nops(u32 loops)
{
	u64 start = speed_ticks();

	while (loops--)
		asm volatile(".rept 60; nop; .endr");
	return speed_ticks() - start;
}

/*
 * A probe takes only a few microseconds, so that some fall into the other thread's pauses
 * and show what the core can do alone.
 */
double sibling_probe(void)
{
	u64 before = speed_multiply(100), nops;

	time_nops(4);
	nops = time_nops(250);
	return nops / fmax(1, fmin(before, speed_multiply(100)));
}
