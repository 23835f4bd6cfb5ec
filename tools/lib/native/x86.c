// SPDX-License-Identifier: GPL-2.0-only
/*
 * The CPU in user space on x86-64.  This reads CPUID itself, because the compiler's
 * __builtin_cpu_supports() can report no features at all for a vendor that it does
 * not know, such as Hygon or Zhaoxin.
 */
#include <cpuid.h>

#include "../../../drivers/x86/cpu.h"
#include "cpu.h"
#include "x86.h"

/* The bits of XCR0 which say that the OS saves the registers of that width. */
#define SAVES_YMM	0x06
#define SAVES_ZMM	0xe6

enum { EAX, EBX, ECX, EDX, NR_REGS };

static const struct {
	const char *name;
	u32 leaf, reg, bit, xcr0;
} features[X86_NR_FEATURES] = {
	[X86_SSSE3]	 = { "ssse3",	   1, ECX, bit_SSSE3 },
	[X86_SSE4_1]	 = { "sse4_1",	   1, ECX, bit_SSE4_1 },
	[X86_AES]	 = { "aes",	   1, ECX, bit_AES },
	[X86_PCLMULQDQ]	 = { "pclmulqdq",  1, ECX, bit_PCLMUL },
	[X86_AVX]	 = { "avx",	   1, ECX, bit_AVX, SAVES_YMM },
	[X86_AVX2]	 = { "avx2",	   7, EBX, bit_AVX2, SAVES_YMM },
	[X86_BMI2]	 = { "bmi2",	   7, EBX, bit_BMI2 },
	[X86_AVX512F]	 = { "avx512f",	   7, EBX, bit_AVX512F, SAVES_ZMM },
	[X86_AVX512BW]	 = { "avx512bw",   7, EBX, bit_AVX512BW, SAVES_ZMM },
	[X86_AVX512VL]	 = { "avx512vl",   7, EBX, bit_AVX512VL, SAVES_ZMM },
	[X86_SHA_NI]	 = { "sha_ni",	   7, EBX, bit_SHA },
	[X86_GFNI]	 = { "gfni",	   7, ECX, bit_GFNI },
	[X86_VAES]	 = { "vaes",	   7, ECX, bit_VAES, SAVES_YMM },
	[X86_VPCLMULQDQ] = { "vpclmulqdq", 7, ECX, bit_VPCLMULQDQ, SAVES_YMM },
};

/* A leaf that the CPU lacks reads as zeros. */
static void read_leaf(u32 leaf, u32 regs[NR_REGS])
{
	memset(regs, 0, NR_REGS * sizeof(*regs));
	__get_cpuid_count(leaf, 0, &regs[EAX], &regs[EBX], &regs[ECX], &regs[EDX]);
}

static u32 read_xcr0(void)
{
	u32 low, high;

	asm volatile("xgetbv" : "=a" (low), "=d" (high) : "c" (0));
	return low;
}

void x86_identify(struct x86_cpu *cpu)
{
	u32 leaf0[NR_REGS], leaf1[NR_REGS], leaf7[NR_REGS], xcr0;

	read_leaf(0, leaf0);
	read_leaf(1, leaf1);
	read_leaf(7, leaf7);
	xcr0 = leaf1[ECX] & bit_OSXSAVE ? read_xcr0() : 0;

	*cpu = (struct x86_cpu){
		.family = leaf1[EAX] >> 8 & 0xf,
		.model = leaf1[EAX] >> 4 & 0xf,
		.stepping = leaf1[EAX] & 0xf,
	};
	if (cpu->family == 0xf)
		cpu->family += leaf1[EAX] >> 20 & 0xff;
	if (cpu->family >= 6)
		cpu->model += leaf1[EAX] >> 12 & 0xf0;
	memcpy(cpu->vendor, (u32[]){ leaf0[EBX], leaf0[EDX], leaf0[ECX] }, sizeof(cpu->vendor) - 1);

	for (unsigned int i = 0; i < X86_NR_FEATURES; i++) {
		const u32 *regs = features[i].leaf == 1 ? leaf1 : leaf7;

		cpu->has[i] = (regs[features[i].reg] & features[i].bit) && !(features[i].xcr0 & ~xcr0);
	}
}

const char *x86_feature_name(enum x86_feature feature)
{
	return features[feature].name;
}

static noinline unsigned int probe(void)
{
	unsigned int bits = 0;
	struct x86_cpu cpu;

	x86_identify(&cpu);
	if (cpu.has[X86_AES] && cpu.has[X86_SSE4_1])
		bits |= SC_CPU_AESNI;
	if (cpu.has[X86_AVX])
		bits |= SC_CPU_AVX;
	if (cpu.has[X86_AVX2])
		bits |= SC_CPU_AVX2;
	if (cpu.has[X86_AVX512F] && cpu.has[X86_AVX512BW] && cpu.has[X86_AVX512VL] &&
	    cpu.has[X86_BMI2])
		bits |= SC_CPU_AVX512;
	if (cpu.has[X86_VAES])
		bits |= SC_CPU_VAES;
	if (!strcmp(cpu.vendor, "GenuineIntel") && sc_intel_prefers_ymm(cpu.family, cpu.model))
		bits |= SC_CPU_PREFER_YMM;
	return bits;
}

/* A hypervisor makes CPUID slow, so the answer is kept.  Threads that race store the same one. */
unsigned int native_cpu_features(void)
{
	static int known = -1;
	int bits = __atomic_load_n(&known, __ATOMIC_RELAXED);

	if (bits < 0) {
		bits = probe();
		__atomic_store_n(&known, bits, __ATOMIC_RELAXED);
	}
	return bits;
}

#define FOR_0_TO_15(insn)	".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" insn "\n.endr"
#define FOR_16_TO_31(insn)	".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n" insn "\n.endr"

/*
 * This goes by the CPU and not by the implementation, since libc's memcpy() uses
 * the widest registers that there are.  A VEX or EVEX instruction clears all of its
 * register, and these cost less than vzeroall.  Every vector register is the
 * caller's to save, so a function that is not inlined need not list them.
 */
noinline void native_wipe_registers(void)
{
	unsigned int cpu = native_cpu_features();

	if (cpu & SC_CPU_AVX512)
		asm volatile(FOR_16_TO_31("vpxord %xmm\\n, %xmm\\n, %xmm\\n"));
	if (cpu & SC_CPU_AVX)
		asm volatile(FOR_0_TO_15("vpxor %xmm\\n, %xmm\\n, %xmm\\n"));
	else
		asm volatile(FOR_0_TO_15("pxor %xmm\\n, %xmm\\n"));
	asm volatile(".irp r, eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d\nxor %%\\r, %%\\r\n.endr"
		     : : : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
}
