/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A position in a scatterlist.
 *
 * The kernel's own walkers do not suit AES-CPFB.  skcipher_walk may allocate.
 * On 6.1 and 6.12, scatterwalk stops at every page, which would cut a 12-byte
 * piece in two each time.  Neither can be asked whether a list is long enough.
 */
#ifndef SC_GLUE_CURSOR_H
#define SC_GLUE_CURSOR_H

#include <linux/cacheflush.h>
#include <linux/highmem.h>
#include <linux/scatterlist.h>
#include <linux/unaligned.h>

#include "../../drivers/impl.h"

/* Whether sg_virt() gives a whole segment.  If not, it is mapped page by page. */
#define SC_DIRECT_MAP	(!IS_ENABLED(CONFIG_HIGHMEM))

/* Must follow a write of @len bytes at @addr, which has come from sg_virt(). */
static __always_inline void sc_flush(const u8 *addr, u32 len)
{
	const u8 *end = addr + len;

	if (!ARCH_IMPLEMENTS_FLUSH_DCACHE_PAGE)
		return;
	for (; addr < end; addr += PAGE_SIZE - offset_in_page(addr))
		flush_dcache_page(virt_to_page(addr));
}

/* @pos counts from the start of @sg, and may lie beyond its end. */
struct sc_cursor {
	struct scatterlist *sg;
	size_t pos;
};

/* This is sg_next(), which older kernels do not have inline. */
static __always_inline struct scatterlist *sc_next_segment(struct scatterlist *sg)
{
	if (sg_is_last(sg))
		return NULL;
	sg++;
	return unlikely(sg_is_chain(sg)) ? sg_chain_ptr(sg) : sg;
}

/* Moves @cur->sg on to the segment that holds the next byte, and says if there is one. */
static __always_inline bool sc_cursor_seek(struct sc_cursor *cur)
{
	for (; cur->sg; cur->sg = sc_next_segment(cur->sg)) {
		if (cur->pos < cur->sg->length)
			return true;
		cur->pos -= cur->sg->length;
	}
	return false;
}

/* Whether the list has @len more bytes. */
static __always_inline bool sc_cursor_has(struct sc_cursor cur, u64 len)
{
	for (len += cur.pos; cur.sg; cur.sg = sc_next_segment(cur.sg)) {
		if (len <= cur.sg->length)
			return true;
		len -= cur.sg->length;
	}
	return !len;
}

/* How many of the next @len bytes are contiguous.  It is zero only at the end of the list. */
static __always_inline u32 sc_cursor_span(struct sc_cursor *cur, u32 len)
{
	if (unlikely(!sc_cursor_seek(cur)))
		return 0;
	len = min_t(u32, len, cur->sg->length - cur->pos);
	if (SC_DIRECT_MAP)
		return len;
	return min_t(u32, len, PAGE_SIZE - offset_in_page(cur->sg->offset + cur->pos));
}

static inline struct page *sc_cursor_page(const struct sc_cursor *cur)
{
	return pfn_to_page(page_to_pfn(sg_page(cur->sg)) +
			   (cur->sg->offset + cur->pos) / PAGE_SIZE);
}

/* Maps the bytes that sc_cursor_span() has just counted. */
static __always_inline u8 *sc_cursor_map(const struct sc_cursor *cur)
{
	if (SC_DIRECT_MAP)
		return sg_virt(cur->sg) + cur->pos;
	return kmap_local_page(sc_cursor_page(cur)) +
	       offset_in_page(cur->sg->offset + cur->pos);
}

/* Undoes sc_cursor_map(), and moves on by @len bytes. */
static __always_inline void sc_cursor_unmap(struct sc_cursor *cur, u8 *addr, u32 len,
					    bool written)
{
	if (!SC_DIRECT_MAP) {
		kunmap_local(addr);
		if (written)
			flush_dcache_page(sc_cursor_page(cur));
	} else if (written) {
		sc_flush(addr, len);
	}
	cur->pos += len;
}

/* memcpy() for a few bytes, without the call.  It reads each byte once. */
static __always_inline void sc_copy_few(u8 *dst, const u8 *src, u32 len)
{
	for (; len >= 8; len -= 8, dst += 8, src += 8)
		put_unaligned(get_unaligned((const u64 *)src), (u64 *)dst);
	if (!len)
		return;
	if (len & 4)
		put_unaligned(get_unaligned((const u32 *)src), (u32 *)dst);
	if (len & 2)
		put_unaligned(get_unaligned((const u16 *)(src + (len & 4))),
			      (u16 *)(dst + (len & 4)));
	if (len & 1)
		dst[len - 1] = src[len - 1];
}

static __always_inline void sc_copy(const struct sc_impl *impl, u8 *dst, const u8 *src, u32 len)
{
	if (len < SC_MIN_COPY_SIZE)
		sc_copy_few(dst, src, len);
	else if (impl && impl->copy)
		impl->copy(dst, src, len);
	else
		memcpy(dst, src, len);
}

enum sc_access { SC_READ, SC_WRITE, SC_ZERO };

/**
 * sc_cursor_access() - read, write or zero the next bytes of a list
 * @cur: the position, which moves on
 * @how: what to do with the list's bytes
 * @buf: the other side of the copy; not used for SC_ZERO
 * @len: the number of bytes
 * @impl: an implementation whose vector registers may be used, or NULL
 *
 * Return: false if the list has ended early.
 */
static __always_inline bool sc_cursor_access(struct sc_cursor *cur, enum sc_access how, u8 *buf,
					     u32 len, const struct sc_impl *impl)
{
	/* This stays in registers, where *@cur would be reloaded after each copy. */
	struct sc_cursor at = *cur;
	u32 done, n;
	u8 *addr;

	for (done = 0; done < len; done += n) {
		n = sc_cursor_span(&at, len - done);
		if (unlikely(!n))
			return false;
		addr = sc_cursor_map(&at);
		if (how == SC_READ)
			sc_copy(impl, buf + done, addr, n);
		else if (how == SC_WRITE)
			sc_copy(impl, addr, buf + done, n);
		else
			memset(addr, 0, n);
		sc_cursor_unmap(&at, addr, n, how != SC_READ);
	}
	*cur = at;
	return true;
}

#endif /* SC_GLUE_CURSOR_H */
