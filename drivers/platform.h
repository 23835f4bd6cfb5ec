/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that the C code in drivers/ takes from outside.  The assembly also takes
 * <linux/linkage.h>, <linux/cfi_types.h> and, on x86, <asm/frame.h>.
 *
 * The kernel has these headers, and tools/lib/native/include/ supplies them in
 * user space.
 */
#ifndef SC_PLATFORM_H
#define SC_PLATFORM_H

#include <linux/types.h>
#include <linux/compiler.h>
#include <linux/errno.h>
#include <linux/string.h>
#include <linux/unaligned.h>

/*
 * Hardened kernels zero all local variables, which would slow short messages a
 * lot.  Newer ones have this attribute to exempt a variable.
 */
#ifndef __uninitialized
#define __uninitialized
#endif

#endif /* SC_PLATFORM_H */
