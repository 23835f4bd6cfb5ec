/* SPDX-License-Identifier: GPL-2.0-only */
/* x86-64's part of speed_arch.h. */
#ifndef SPEED_X86_H
#define SPEED_X86_H

#define SPEED_HAS_COUNTER	true
#define SPEED_HAS_CHAIN		true
#define SPEED_HAS_FPU_SECTION	1

#ifdef __KERNEL__
#include <asm/fpu/api.h>

/* Like silver_cpfb, this passes a mask of zero, which skips resetting the x87 unit and MXCSR. */
static inline void speed_empty_fpu_section(void)
{
	kernel_fpu_begin_mask(0);
	kernel_fpu_end();
}
#endif

static inline u64 speed_ticks(void)
{
	u32 lo, hi;

	asm volatile("lfence; rdtsc; lfence" : "=a" (lo), "=d" (hi) : : "memory");
	return (u64)hi << 32 | lo;
}

/* A 32-bit imul has a latency of three cycles on every CPU with AES-NI but Bulldozer. */
static inline u64 speed_multiply(u32 loops)
{
	u64 start = speed_ticks();
	u32 x = 3;

	while (loops--)
		asm volatile("imul %0, %0; imul %0, %0; imul %0, %0; imul %0, %0\n"
			     "imul %0, %0; imul %0, %0; imul %0, %0; imul %0, %0"
			     : "+r" (x) : : "cc");
	return speed_ticks() - start;
}

/*
 * Times a long and a short chain, so that the difference is free of the clock's own cost.
 * Each is tried twice, in case an interrupt lengthens one try.
 */
static inline u64 speed_chain(void)
{
	const u32 base = 8, loops = base + SPEED_CHAIN_CYCLES / 3 / 8;
	u64 a = speed_multiply(base), b = speed_multiply(base);
	u64 c = speed_multiply(loops), d = speed_multiply(loops);

	a = a < b ? a : b;
	c = c < d ? c : d;
	return c > a ? c - a : c;
}

static inline void speed_cpuid(u32 leaf, u32 reg[4])
{
	asm volatile("cpuid" : "=a" (reg[0]), "=b" (reg[1]), "=c" (reg[2]), "=d" (reg[3])
		     : "a" (leaf), "c" (0));
}

static inline void speed_identify(struct speed_cpu *cpu, bool uml)
{
	u32 reg[4], i;

	for (i = 0; i < 3; i++)
		speed_cpuid(0x80000002 + i, cpu->brand + 4 * i);
	cpu->brand[12] = 0;
	for (cpu->name = (const char *)cpu->brand; *cpu->name == ' ';)
		cpu->name++;

	cpu->kind = "bare-metal";
	speed_cpuid(1, reg);
	if (reg[2] >> 31) {
		cpu->kind = "virtual";
		speed_cpuid(0x40000000, reg);
		if (!memcmp(reg + 1, "TCGTCGTCGTCG", 12)) {
			cpu->kind = "emulated";
			return;
		}
	}
	if (uml)
		cpu->kind = "uml";
}

#endif /* SPEED_X86_H */
