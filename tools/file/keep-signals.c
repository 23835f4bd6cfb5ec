// SPDX-License-Identifier: GPL-2.0-only
#include <pthread.h>

#include "keep-signals.h"

/* A library may really need timers, SIGCHLD or real-time signals, so those are not here. */
static const int fatal[] = {
	SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGUSR1, SIGSEGV,
	SIGUSR2, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS,
};

void signals_save(struct kept_signals *kept)
{
	sigset_t swallowed;

	for (size_t i = 0; i < sizeof(fatal) / sizeof(*fatal); i++)
		sigaction(fatal[i], NULL, &kept->actions[fatal[i]]);
	/* These wait until the handlers are gone.  Ctrl-C can still end a start that hangs. */
	sigemptyset(&swallowed);
	sigaddset(&swallowed, SIGQUIT);
	sigaddset(&swallowed, SIGUSR1);
	sigaddset(&swallowed, SIGXCPU);
	pthread_sigmask(SIG_BLOCK, &swallowed, &kept->mask);
}

void signals_restore(const struct kept_signals *kept)
{
	struct sigaction now;

	/* A library that ignores SIGPIPE counts on that for its sockets. */
	for (size_t i = 0; i < sizeof(fatal) / sizeof(*fatal); i++)
		if (!sigaction(fatal[i], NULL, &now) && now.sa_handler != SIG_IGN)
			sigaction(fatal[i], &kept->actions[fatal[i]], NULL);
	pthread_sigmask(SIG_SETMASK, &kept->mask, NULL);
}
