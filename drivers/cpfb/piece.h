/* SPDX-License-Identifier: GPL-2.0-only */
/* AES-CPFB's pieces, as portable C holds them: in the first 12 bytes of a block. */
#ifndef SC_CPFB_PIECE_H
#define SC_CPFB_PIECE_H

#include "../aes/block.h"

static __always_inline struct sc_block load_piece(const u8 *src)
{
	return (struct sc_block){ get_unaligned_le64(src), get_unaligned_le32(src + 8) };
}

static __always_inline void store_piece(u8 *dst, struct sc_block x)
{
	put_unaligned_le64(x.lo, dst);
	put_unaligned_le32(x.hi, dst + 8);
}

/* The first 12 bytes of @x, then be32(@number). */
static __always_inline struct sc_block numbered(struct sc_block x, u32 number)
{
	u8 be[4];

	put_unaligned_be32(number, be);
	return (struct sc_block){ x.lo, (u32)x.hi | (u64)get_unaligned_le32(be) << 32 };
}

/*
 * Loads @len bytes, at most 12, and fills the block up with zeroes.  Where two
 * loads overlap, a shift drops what the second has read again.
 */
static __always_inline struct sc_block load_partial(const u8 *src, u32 len)
{
	struct sc_block x = {};

	if (len >= 8) {
		x.lo = get_unaligned_le64(src);
		x.hi = (u64)get_unaligned_le32(src + len - 4) >> 8 * (12 - len);
	} else if (len >= 4) {
		x.lo = (u64)get_unaligned_le32(src + len - 4) >> 8 * (8 - len);
		x.lo = x.lo << 32 | get_unaligned_le32(src);
	} else {
		while (len--)
			x.lo = x.lo << 8 | src[len];
	}
	return x;
}

/* Stores the first @len bytes of @x, at most 12. */
static __always_inline void store_partial(u8 *dst, struct sc_block x, u32 len)
{
	if (len >= 8) {
		put_unaligned_le64(x.lo, dst);
		put_unaligned_le32((x.hi << 32 | x.lo >> 32) >> 8 * (len - 8), dst + len - 4);
	} else if (len >= 4) {
		put_unaligned_le32(x.lo, dst);
		put_unaligned_le32(x.lo >> 8 * (len - 4), dst + len - 4);
	} else {
		for (; len--; x.lo >>= 8)
			*dst++ = x.lo;
	}
}

#endif /* SC_CPFB_PIECE_H */
