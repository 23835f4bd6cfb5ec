/* SPDX-License-Identifier: GPL-2.0-only */
/* The sizes of the entry in encrypt.c.  The compiler's command line can change them. */
#ifndef CRYPTO_KEYBYTES
#define CRYPTO_KEYBYTES		16
#endif
#define CRYPTO_NSECBYTES	0
#define CRYPTO_NPUBBYTES	12
/* Up to eight bytes of padding, and one of tag. */
#define CRYPTO_ABYTES		9
