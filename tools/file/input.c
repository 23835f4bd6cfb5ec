// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "../common/fail.h"
#include "input.h"

#define ABANDON_CHECK_MS	100
#define RESIZED	"%s changed its size while it was read; try again when it is at rest"

static ssize_t cannot_read(const struct input *in)
{
	set_failure("cannot read %s: %m", in->name);
	return -1;
}

static ssize_t read_at(struct input *in, struct iovs parts, uint64_t offset)
{
	ssize_t total = 0, got;

	for (; parts.count; total += got) {
		do {
			got = preadv(in->fd, parts.iov, iovs_per_call(&parts),
				     in->start + offset + total);
		} while (got < 0 && errno == EINTR);
		if (got < 0)
			return cannot_read(in);
		if (!got)
			break;
		iovs_advance(&parts, got);
	}
	return total;
}

bool input_open(struct input *in, const char *path, uint64_t min_sized)
{
	off_t start, end;

	*in = (struct input){ .name = path ?: "standard input", .read_at = read_at };
	in->fd = path ? open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC) : STDIN_FILENO;
	if (in->fd < 0 || fstat(in->fd, &in->stat))
		return fail("cannot open %s: %m", unless_key(in->name));
	if (S_ISDIR(in->stat.st_mode))
		return fail("%s is a folder; to encrypt one, pipe it through tar", in->name);
	if (S_ISFIFO(in->stat.st_mode))
		widen_pipe(in->fd);
	if (!S_ISREG(in->stat.st_mode) && !S_ISBLK(in->stat.st_mode))
		return true;

	start = lseek(in->fd, 0, SEEK_CUR);
	end = lseek(in->fd, 0, SEEK_END);
	if (start < 0 || end < 0)
		return true;
	if (end >= start && (uint64_t)(end - start) >= min_sized) {
		in->sized = true;
		in->start = start;
		in->size = end - start;
		return true;
	}
	return lseek(in->fd, start, SEEK_SET) >= 0 || fail("cannot seek in %s: %m", in->name);
}

static ssize_t read_sized(struct input *in, struct iovs parts, uint64_t offset, bool *at_end)
{
	uint64_t left = in->size - offset;
	size_t want = iovs_limit(&parts, left);
	ssize_t got;

	*at_end = want == left;
	got = want ? in->read_at(in, parts, offset) : 0;
	if (got < 0 || (size_t)got == want)
		return got;
	set_failure(RESIZED, in->name);
	errno = ESTALE;
	return -1;
}

/* Waits in poll(), not in read(), so that another thread's failure can end the wait. */
static ssize_t read_some(struct input *in, const struct iovec *iov, int count)
{
	struct pollfd readable = { .fd = in->fd, .events = POLLIN };

	while (!in->abandoned) {
		int ready = poll(&readable, 1, ABANDON_CHECK_MS);
		ssize_t got = ready > 0 ? readv(in->fd, iov, count) : -1;

		if (got >= 0)
			return got;
		if (ready && errno != EINTR && errno != EAGAIN)
			return cannot_read(in);
	}
	errno = ECANCELED;
	return cannot_read(in);
}

static ssize_t read_in_order(struct input *in, struct iovs parts, bool *at_end)
{
	struct iovec ahead = { &in->ahead, 1 };
	ssize_t total = in->has_ahead, got = 1;

	if (in->has_ahead) {
		*(uint8_t *)parts.iov->iov_base = in->ahead;
		iovs_advance(&parts, 1);
	}
	while (parts.count && (got = read_some(in, parts.iov, iovs_per_call(&parts))) > 0) {
		total += got;
		iovs_advance(&parts, got);
	}
	if (got > 0)
		got = read_some(in, &ahead, 1);
	in->has_ahead = got > 0;
	*at_end = !got;
	return got < 0 ? -1 : total;
}

ssize_t input_read(struct input *in, struct iovs parts, uint64_t offset, bool *at_end)
{
	return in->sized ? read_sized(in, parts, offset, at_end) : read_in_order(in, parts, at_end);
}

bool input_is_empty(struct input *in, bool *empty)
{
	struct iovec ahead = { &in->ahead, 1 };
	ssize_t got = in->sized ? in->size > 0 : read_some(in, &ahead, 1);

	in->has_ahead = got > 0;
	*empty = !got;
	return got >= 0;
}

void input_close(struct input *in)
{
	if (in->fd > STDIN_FILENO)
		close(in->fd);
	in->fd = -1;
}

bool input_finish(struct input *in)
{
	if (in->sized && (uint64_t)lseek(in->fd, 0, SEEK_END) != in->start + in->size)
		return fail(RESIZED, in->name);
	return true;
}
