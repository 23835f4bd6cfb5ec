/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The error numbers, for building drivers/ in user space.  glibc takes them from the
 * system's <linux/errno.h>, which this file hides.  musl has its own, and no such header.
 */
#if __has_include_next("linux/errno.h")
#include_next <linux/errno.h>
#else
#include <errno.h>
#endif
