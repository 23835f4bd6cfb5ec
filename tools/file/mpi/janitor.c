// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "janitor.h"

static int to_janitor = -1;

static void __attribute__((noreturn)) sweep(int from_parent)
{
	char path[PATH_MAX] = "", more;
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setsid();
	/* The second read returns when the parent is gone. */
	if (read(from_parent, path, sizeof(path) - 1) > 0 && !read(from_parent, &more, 1))
		unlink(path);
	_exit(0);
}

/* If it cannot start, the ranks' own signal handlers still cover the usual cases. */
void janitor_start(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return;
	if (!fork()) {
		close(ends[1]);
		sweep(ends[0]);
	}
	close(ends[0]);
	to_janitor = ends[1];
}

void janitor_watch(const char *path)
{
	send(to_janitor, path, strlen(path), MSG_NOSIGNAL);
}
