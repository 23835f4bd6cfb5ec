/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of a running tunnel: its sessions, and which of them carries the traffic. */
#ifndef TUNNEL_H
#define TUNNEL_H

#include <stdio.h>
#include <time.h>

#include "crowd.h"

struct tunnel {
	const struct options *options;
	int udp;
	struct session sessions[MAX_SESSIONS];
	struct session *current;	/* NULL while the tunnel is down */
	time_t keyed_at;		/* by CLOCK_BOOTTIME, as is the next */
	time_t quiet_until;		/* no stranger is logged before then */
	char problem[512];		/* the last one logged since the tunnel was up */
	struct counts totals;		/* of the sessions that have ended */
	uint64_t handshakes, strangers;
};

#define for_each_session(s, t) \
	for (struct session *s = (t)->sessions; s < (t)->sessions + MAX_SESSIONS; s++)

/* Drops the remote network's traffic, and removes what an earlier process has left. */
void tunnel_block(const struct nets *nets);

/* These handle one event each. */
void tunnel_accept(struct tunnel *t, int listener);
void tunnel_advance(struct tunnel *t, struct session *s);
void tunnel_receive_probe(struct tunnel *t);
void tunnel_tick(struct tunnel *t);
void tunnel_restore_policies(struct tunnel *t);
void tunnel_stop(struct tunnel *t);

/* The status starts with this line if the tunnel is up. */
#define STATE_UP "state: up\n"
void tunnel_print_status(struct tunnel *t, FILE *out);

#endif /* TUNNEL_H */
