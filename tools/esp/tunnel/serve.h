/* SPDX-License-Identifier: GPL-2.0-only */
/* The event loop of the commands "listen" and "connect". */
#ifndef SERVE_H
#define SERVE_H

#include "options.h"

/* Runs the tunnel until a signal, or a request at the socket @control, stops it. */
void serve(const struct options *options, int control);

#endif /* SERVE_H */
