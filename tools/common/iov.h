/* SPDX-License-Identifier: GPL-2.0-only */
/* What reading and writing have in common. */
#ifndef IOV_H
#define IOV_H

#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <sys/uio.h>

/* The parts of memory that a read has yet to fill, or a write to empty. */
struct iovs {
	struct iovec *iov;
	size_t count;
};

/* How many of them one system call can take. */
static inline int iovs_per_call(const struct iovs *parts)
{
	return parts->count < IOV_MAX ? parts->count : IOV_MAX;
}

/* Drops the first @len bytes, and any empty parts that follow them. */
static inline void iovs_advance(struct iovs *parts, size_t len)
{
	for (; parts->count && len >= parts->iov->iov_len; parts->iov++, parts->count--)
		len -= parts->iov->iov_len;
	if (parts->count) {
		parts->iov->iov_base = (char *)parts->iov->iov_base + len;
		parts->iov->iov_len -= len;
	}
}

/* Drops all but the first @len bytes, and returns how many are left. */
static inline size_t iovs_limit(struct iovs *parts, uint64_t len)
{
	size_t total = 0, n;

	for (n = 0; n < parts->count && total < len; total += parts->iov[n++].iov_len)
		if (parts->iov[n].iov_len > len - total)
			parts->iov[n].iov_len = len - total;
	parts->count = n;
	return total;
}

/*
 * With the usual 64 KiB, the two ends of a pipe take turns for every chunk.  The
 * kernel may refuse more, which costs only speed.
 */
static inline void widen_pipe(int fd)
{
	const int size = 1 << 20;

	if (fcntl(fd, F_GETPIPE_SZ) < size)
		fcntl(fd, F_SETPIPE_SZ, size);
}

#endif /* IOV_H */
