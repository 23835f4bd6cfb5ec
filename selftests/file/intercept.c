// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loaded with LD_PRELOAD, this stands between a tool and the C library.  These
 * variables in the environment say what it does:
 *
 *   LIKE_NFS     O_TMPFILE is not supported.
 *   LIKE_FAT     Hard links are not supported.
 *   BAD_BYTE     Reading the input at this offset gives EIO.
 *   DISK_SIZE    The disk is full after this many bytes of output.
 *   FSYNC_FAILS  The disk turns out to be full only in fsync().
 *   KILL_AT      The process gets SIGKILL after this many bytes of output.
 *   STOP_AT      The process gets SIGSTOP after this many bytes of output, once.
 *   WIRE_LOG     Whatever is sent through a socket is also added to this file.
 */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name)	((typeof(&name))dlsym(RTLD_NEXT, #name))

static int refuse(int error)
{
	errno = error;
	return -1;
}

int open64(const char *path, int flags, ...)
{
	va_list args;
	mode_t mode;

	va_start(args, flags);
	mode = va_arg(args, mode_t);
	va_end(args);
	if (getenv("LIKE_NFS") && (flags & O_TMPFILE) == O_TMPFILE)
		return refuse(EOPNOTSUPP);
	return REAL(open64)(path, flags, mode);
}

int link(const char *old, const char *new)
{
	return getenv("LIKE_FAT") ? refuse(EPERM) : REAL(link)(old, new);
}

ssize_t preadv64(int fd, const struct iovec *iov, int count, off64_t offset)
{
	const char *setting = getenv("BAD_BYTE");
	off64_t bad = setting ? atol(setting) : -1, end = offset;

	for (int i = 0; i < count; i++)
		end += iov[i].iov_len;
	if (offset <= bad && bad < end)
		return refuse(EIO);
	return REAL(preadv64)(fd, iov, count, offset);
}

int fsync(int fd)
{
	return getenv("FSYNC_FAILS") ? refuse(ENOSPC) : REAL(fsync)(fd);
}

static bool is_past(const char *variable, size_t bytes)
{
	const char *limit = getenv(variable);

	return limit && bytes > strtoul(limit, NULL, 10);
}

/* Sees every write, and returns false if it is to fail for want of space. */
static bool allow(int fd, const struct iovec *iov, int count)
{
	const char *log = getenv("WIRE_LOG");
	static atomic_size_t written;
	struct stat file;

	if (fstat(fd, &file))
		return true;
	if (log && S_ISSOCK(file.st_mode)) {
		int log_fd = open(log, O_WRONLY | O_APPEND | O_CREAT, 0600);

		if (REAL(writev)(log_fd, iov, count) < 0)
			abort();
		close(log_fd);
	}
	if (!S_ISREG(file.st_mode))
		return true;
	for (int i = 0; i < count; i++)
		written += iov[i].iov_len;
	if (is_past("KILL_AT", written))
		raise(SIGKILL);
	if (is_past("STOP_AT", written) && !unsetenv("STOP_AT"))
		raise(SIGSTOP);
	return !is_past("DISK_SIZE", written);
}

static bool allow_one(int fd, const void *data, size_t len)
{
	return allow(fd, &(struct iovec){ (void *)data, len }, 1);
}

ssize_t write(int fd, const void *data, size_t len)
{
	return allow_one(fd, data, len) ? REAL(write)(fd, data, len) : refuse(ENOSPC);
}

ssize_t pwrite(int fd, const void *data, size_t len, off_t offset)
{
	return allow_one(fd, data, len) ? REAL(pwrite)(fd, data, len, offset) : refuse(ENOSPC);
}

ssize_t writev(int fd, const struct iovec *iov, int count)
{
	return allow(fd, iov, count) ? REAL(writev)(fd, iov, count) : refuse(ENOSPC);
}

ssize_t pwritev(int fd, const struct iovec *iov, int count, off_t offset)
{
	return allow(fd, iov, count) ? REAL(pwritev)(fd, iov, count, offset) : refuse(ENOSPC);
}

ssize_t pwritev64(int fd, const struct iovec *iov, int count, off64_t offset)
{
	return pwritev(fd, iov, count, offset);
}

ssize_t send(int fd, const void *data, size_t len, int flags)
{
	allow_one(fd, data, len);
	return REAL(send)(fd, data, len, flags);
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
	allow(fd, message->msg_iov, message->msg_iovlen);
	return REAL(sendmsg)(fd, message, flags);
}
