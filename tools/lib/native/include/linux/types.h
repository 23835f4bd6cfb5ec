/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's types and attributes, for building drivers/ in user space. */
#ifndef NATIVE_LINUX_TYPES_H
#define NATIVE_LINUX_TYPES_H

/* This file hides the system's, which other headers may need.  musl comes without one. */
#if __has_include_next("linux/types.h")
#include_next <linux/types.h>
#endif

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#undef __always_inline
#define __always_inline	inline __attribute__((__always_inline__))
#define __aligned(n)	__attribute__((__aligned__(n)))
#define noinline	__attribute__((__noinline__))
#endif

#endif /* NATIVE_LINUX_TYPES_H */
