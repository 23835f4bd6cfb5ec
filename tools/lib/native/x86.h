/* SPDX-License-Identifier: GPL-2.0-only */
/* What CPUID says about an x86-64 CPU, decoded once for all of user space. */
#ifndef NATIVE_X86_H
#define NATIVE_X86_H

#include <stdbool.h>

enum x86_feature {
	X86_SSSE3,
	X86_SSE4_1,
	X86_AES,
	X86_PCLMULQDQ,
	X86_AVX,
	X86_AVX2,
	X86_BMI2,
	X86_AVX512F,
	X86_AVX512BW,
	X86_AVX512VL,
	X86_SHA_NI,
	X86_GFNI,
	X86_VAES,
	X86_VPCLMULQDQ,
	X86_NR_FEATURES
};

/* The values are those of /proc/cpuinfo.  A feature counts only if the OS saves its registers. */
struct x86_cpu {
	char vendor[13];
	unsigned int family, model, stepping;
	bool has[X86_NR_FEATURES];
};

void x86_identify(struct x86_cpu *cpu);

/* The feature's name among the flags of /proc/cpuinfo. */
const char *x86_feature_name(enum x86_feature feature);

#endif /* NATIVE_X86_H */
