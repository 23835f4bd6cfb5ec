/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line, which is the same for both programs. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "chunks.h"
#include "range.h"

enum command {
	COMMAND_KEYGEN,
	COMMAND_ENCRYPT,
	COMMAND_DECRYPT,
	COMMAND_VERIFY,
	COMMAND_REKEY,
	COMMAND_HELP,
	COMMAND_VERSION,
};

struct options {
	enum command command;
	const char *key, *new_key;	/* NULL for standard input */
	const char *input;		/* NULL for standard input */
	const char *output;		/* NULL for standard output */
	char **inputs;			/* verify takes several, and @input is the first */
	int input_count;		/* at least 1 */
	enum file_cipher cipher;
	struct range range;
	unsigned int threads;		/* 0 if not given */
	bool has_output, has_cipher, has_range;
	bool salvage;			/* set for verify too */
	bool gpu;
	bool verbose;
};

/* Reorders @argv, in which @options->inputs then lies. */
bool options_parse(struct options *options, int argc, char **argv);

/* Carries out COMMAND_HELP or COMMAND_VERSION. */
bool options_describe(const struct options *options);

#endif /* OPTIONS_H */
