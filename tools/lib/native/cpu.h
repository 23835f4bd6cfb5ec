/* SPDX-License-Identifier: GPL-2.0-only */
/* The CPU in user space.  Each architecture has a file here that defines these functions. */
#ifndef NATIVE_CPU_H
#define NATIVE_CPU_H

/* The features that this process may use, as the bits in drivers/ARCH/cpu.h. */
unsigned int native_cpu_features(void);

/*
 * Zeroes the registers that a call is free to change.  The ciphers leave round keys
 * and plaintext there, which the dynamic linker or a signal would save on the stack.
 */
void native_wipe_registers(void);

#endif /* NATIVE_CPU_H */
