// SPDX-License-Identifier: GPL-2.0-only
/* silver-cpfb-tunnel: an IPsec tunnel between two networks that runs unattended. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../common/fail.h"
#include "../../common/key-file.h"
#include "../sa.h"
#include "control.h"
#include "policy.h"
#include "serve.h"
#include "tls.h"
#include "tunnel.h"

#define MICROSECONDS_BETWEEN_CLAIMS	50000
#define CLAIMS_PER_REQUEST		100

struct tally {
	unsigned int tunnels, up;
};

/* Returns the control socket. */
static int claim_and_block(const struct nets *nets)
{
	int control = control_claim(nets);

	if (control < 0)
		errx(EXIT_FAILURE, "the tunnel from %s to %s is already running; see 'status'",
		     nets->local.text, nets->remote.text);
	tunnel_block(nets);
	return control;
}

/* The block comes first, so that it holds even if the key file or the module is missing. */
static void run(const struct options *options)
{
	int control;

	/* Neither a peer nor a reader of the log that goes away must end the program. */
	signal(SIGPIPE, SIG_IGN);
	control = claim_and_block(&options->nets);
	if (!tls_start(options->key_path, options->command == LISTEN) || !find_esp_family())
		errx(EXIT_FAILURE, "%s", failure());
	serve(options, control);
}

static void print_status(const struct nets *nets, void *data)
{
	char answer[CONTROL_ANSWER_SIZE];
	struct tally *tally = data;

	if (!control_ask(nets, CONTROL_STATUS, answer))
		strcpy(answer, "state: not running\n");
	printf("%slocal: %s\nremote: %s\n%s", tally->tunnels++ ? "\n" : "", nets->local.text,
	       nets->remote.text, answer);
	tally->up += !strncmp(answer, STATE_UP, strlen(STATE_UP));
}

static int status(const struct options *options)
{
	struct tally tally = {};

	if (options->has_nets)
		print_status(&options->nets, &tally);
	else
		visit_tunnels(print_status, &tally);
	if (!tally.tunnels)
		errx(EXIT_FAILURE, "there is no tunnel in this network namespace");
	return tally.up == tally.tunnels ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Holding the control socket keeps the tunnel from starting again halfway through. */
static void take_down(const struct nets *nets)
{
	char answer[CONTROL_ANSWER_SIZE];

	/* A service manager may start another process in between, which is then asked too. */
	for (unsigned int claims = 0; control_claim(nets) < 0; claims++) {
		if (claims % CLAIMS_PER_REQUEST == 0)
			control_ask(nets, CONTROL_STOP, answer);
		usleep(MICROSECONDS_BETWEEN_CLAIMS);
	}
	keys_remove_all(nets);
	if (!policies_remove(nets))
		errx(EXIT_FAILURE, "there is no tunnel from %s to %s; 'status' lists the tunnels",
		     nets->local.text, nets->remote.text);
}

int main(int argc, char **argv)
{
	struct options options;

	/* Even the kernel's lists of SAs hold keys, so this is for every command. */
	forbid_core_dumps();
	/* A line of the log is then written in one piece. */
	setlinebuf(stderr);
	parse_options(argc, argv, &options);

	switch (options.command) {
	case KEYGEN:
		if (!key_file_make(options.key_path))
			errx(EXIT_FAILURE, "%s", failure());
		break;
	case LISTEN:
	case CONNECT:
		run(&options);
		break;
	case STATUS:
		return status(&options);
	case BLOCK:
		claim_and_block(&options.nets);
		break;
	case DOWN:
		take_down(&options.nets);
		break;
	}
	return EXIT_SUCCESS;
}
