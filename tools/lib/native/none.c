// SPDX-License-Identifier: GPL-2.0-only
/* CPU features in user space, on an architecture that has only the portable code. */
#include "cpu.h"

unsigned int native_cpu_features(void)
{
	return 0;
}

/* C cannot name registers, so this takes code for the architecture, as in x86.c. */
void native_wipe_registers(void)
{
}
