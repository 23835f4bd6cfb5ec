// SPDX-License-Identifier: GPL-2.0-only
/* CPU features in user space on arm64, as the kernel reports them to each program. */
#include <sys/auxv.h>

#include "../../../drivers/arm64/cpu.h"
#include "cpu.h"

unsigned int native_cpu_features(void)
{
	const unsigned long hwcap = getauxval(AT_HWCAP);
	unsigned int cpu = 0;

	if (hwcap & HWCAP_ASIMD && hwcap & HWCAP_AES)
		cpu |= SC_CPU_ARM64_AES;
	if (hwcap & HWCAP_SHA3)
		cpu |= SC_CPU_ARM64_SHA3;
	return cpu;
}

/*
 * Whoever uses v8 to v15 must restore their low halves, and that clears the rest.
 * The other registers are the caller's to save, so they need not be listed.
 */
__attribute__((__noinline__)) void native_wipe_registers(void)
{
	asm volatile(".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
		     "movi v\\n\\().2d, #0\n"
		     ".endr\n"
		     ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n"
		     "mov x\\n, xzr\n"
		     ".endr");
}
