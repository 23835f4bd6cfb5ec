/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * OpenCL drivers and MPI install signal handlers as they start.  Those would keep
 * the draft from being removed, and LLVM's, which PoCL brings, swallows SIGQUIT.
 * These two calls go around such a start, and undo that.
 */
#ifndef KEEP_SIGNALS_H
#define KEEP_SIGNALS_H

#include <signal.h>

struct kept_signals {
	struct sigaction actions[NSIG];
	sigset_t mask;
};

void signals_save(struct kept_signals *kept);
void signals_restore(const struct kept_signals *kept);

#endif /* KEEP_SIGNALS_H */
