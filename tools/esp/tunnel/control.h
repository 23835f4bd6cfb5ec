/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The socket at which a running tunnel answers the commands "status" and "down".  Only
 * one process can hold it, so it is also the lock on the tunnel's SAs and policies.
 * Each function ends the program if it fails.
 */
#ifndef CONTROL_H
#define CONTROL_H

#include "nets.h"

/* A request is a datagram of one of these bytes.  The answer is a datagram of text. */
#define CONTROL_STATUS		's'
#define CONTROL_STOP		'q'
#define CONTROL_ANSWER_SIZE	2048

/* Returns the socket, or -1 if another process holds it.  Its name goes when the program ends. */
int control_claim(const struct nets *nets);

/* Returns false if no process holds the socket. */
bool control_ask(const struct nets *nets, char request, char answer[CONTROL_ANSWER_SIZE]);

#endif /* CONTROL_H */
