/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the connections of strangers from crowding out the peer's. */
#ifndef CROWD_H
#define CROWD_H

#include "session.h"

/* This bounds the memory that strangers can hold. */
#define MAX_SESSIONS 32

/* Returns the unfinished handshake that is least likely to be the peer's, or NULL. */
struct session *least_promising(struct session sessions[MAX_SESSIONS]);

/* Whether @s began with a copy of the ClientHello of an earlier session. */
bool is_replay(const struct session sessions[MAX_SESSIONS], const struct session *s);

#endif /* CROWD_H */
