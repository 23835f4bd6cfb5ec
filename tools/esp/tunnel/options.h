/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <stddef.h>

#include "../endpoint.h"
#include "nets.h"

enum command { KEYGEN, LISTEN, CONNECT, STATUS, BLOCK, DOWN };

struct cipher {
	const char *name;
	const char *aead;
	size_t keymat_size;	/* the key and the salt */
};

struct options {
	enum command command;
	const char *key_path;		/* for keygen, NULL means standard output */
	union endpoint listener;
	bool has_nets;			/* only status can do without them */
	struct nets nets;
	const struct cipher *cipher;
	unsigned int rekey_seconds;
};

/* Ends the program after --help, or after a mistake. */
void parse_options(int argc, char **argv, struct options *options);

#endif /* OPTIONS_H */
