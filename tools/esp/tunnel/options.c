// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../common/fail.h"
#include "../words.h"
#include "options.h"

#define DEFAULT_PORT		4510
#define DEFAULT_REKEY_SECONDS	3600
#define MAX_REKEY_SECONDS	(7 * 24 * 3600)

#define ARRAY_SIZE(a)		(sizeof(a) / sizeof((a)[0]))

static const char usage[] =
"Usage: silver-cpfb-tunnel keygen [-o KEY]\n"
"       silver-cpfb-tunnel listen|connect ADDRESS --key FILE --local NET --remote NET\n"
"                          [--cipher silver|cpfb128|cpfb256] [--rekey SECONDS] [--port N]\n"
"       silver-cpfb-tunnel status [--local NET --remote NET]\n"
"       silver-cpfb-tunnel block|down --local NET --remote NET\n"
"\n"
"keygen   makes the key file, of which both ends hold a copy.\n"
"listen   runs the end at ADDRESS, which must be reachable on TCP and UDP port N.\n"
"connect  runs the other end, which may be behind a NAT.  ADDRESS is the listener's.\n"
"status   shows the peer, the keys' age, the packets and the failed tags.\n"
"block    only drops the remote network's traffic, as a tunnel does while it is not up.\n"
"down     stops the tunnel and removes its policies, so that cleartext passes again.\n"
"\n"
"The defaults are --cipher silver --rekey 3600 --port 4510.\n"
"\n"
"Example:\n"
"  silver-cpfb-tunnel listen 192.0.2.1 --key KEY --local 10.1.0.0/24 --remote 10.2.0.0/24\n"
"  silver-cpfb-tunnel connect 192.0.2.1 --key KEY --local 10.2.0.0/24 --remote 10.1.0.0/24\n";

static const struct cipher ciphers[] = {
	{ "silver", "esp(silver)", 16 + 8 },
	{ "cpfb128", "esp(cpfb(aes))", 16 + 4 },
	{ "cpfb256", "esp(cpfb(aes))", 32 + 4 },
};

static const struct option long_options[] = {
	{ "key", required_argument, NULL, 'k' },
	{ "local", required_argument, NULL, 'l' },
	{ "remote", required_argument, NULL, 'r' },
	{ "cipher", required_argument, NULL, 'c' },
	{ "rekey", required_argument, NULL, 't' },
	{ "port", required_argument, NULL, 'p' },
	{ "output", required_argument, NULL, 'o' },
	{ "help", no_argument, NULL, 'h' },
	{}
};

/* The letters are those of long_options[]. */
static const struct syntax {
	const char *name, *allowed, *required;
} commands[] = {
	[KEYGEN] = { "keygen", "o", "" },
	[LISTEN] = { "listen", "klrctp", "klr" },
	[CONNECT] = { "connect", "klrctp", "klr" },
	[STATUS] = { "status", "lr", "" },
	[BLOCK] = { "block", "lr", "lr" },
	[DOWN] = { "down", "lr", "lr" },
};

/* Fills @values, by letter.  The other words are left in argv, from optind on. */
static void collect_options(int argc, char **argv, const char **values)
{
	int letter;

	while ((letter = getopt_long(argc, argv, ":ho:", long_options, NULL)) != -1) {
		if (letter == 'h') {
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		}
		if (letter == ':')
			errx(EXIT_USAGE, "%s needs a value; see --help", argv[optind - 1]);
		if (letter == '?' && optopt)
			errx(EXIT_USAGE, "there is no option -%c; see --help", optopt);
		if (letter == '?')
			reject_word(argv[optind - 1]);
		values[letter] = optarg;
	}
}

static enum command parse_command(const char *word, const char **values)
{
	const struct syntax *syntax = commands;

	while (strcmp(word, syntax->name))
		if (++syntax == commands + ARRAY_SIZE(commands))
			errx(EXIT_USAGE, "there is no command '%s'; see --help", unless_key(word));

	for (const struct option *option = long_options; option->name; option++) {
		if (values[option->val] && !strchr(syntax->allowed, option->val))
			errx(EXIT_USAGE, "%s does not take --%s; see --help", word, option->name);
		if (!values[option->val] && strchr(syntax->required, option->val))
			errx(EXIT_USAGE, "%s needs --%s; see --help", word, option->name);
	}
	return syntax - commands;
}

/* need_address() cuts its word in two, which ps would show, so it gets a copy. */
static struct net parse_net(const char *option, const char *text)
{
	struct words w = { (char *[]){ strdupa(text), NULL }, option };
	uint16_t family = AF_UNSPEC;
	xfrm_address_t address = {};
	uint8_t prefix;

	need_address(&w, &family, &address, &prefix);
	return make_net(family, address, prefix);
}

static struct nets parse_nets(const char *local, const char *remote)
{
	struct nets nets;

	if (!local || !remote)
		errx(EXIT_USAGE, "give both --local and --remote, or neither");
	nets.local = parse_net("--local", local);
	nets.remote = parse_net("--remote", remote);
	if (nets.local.family != nets.remote.family)
		errx(EXIT_USAGE, "--local and --remote must both be IPv4 or both be IPv6");
	if (same_net(&nets.local, &nets.remote))
		errx(EXIT_USAGE, "--local and --remote are both %s; give each end a network of its own",
		     nets.local.text);
	return nets;
}

static unsigned int parse_number(const char *option, const char *text, unsigned int max)
{
	struct words w = { (char *[]){ (char *)text, NULL }, option };

	return need_positive(&w, max);
}

static const struct cipher *parse_cipher(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(ciphers); i++)
		if (!strcmp(name, ciphers[i].name))
			return &ciphers[i];
	errx(EXIT_USAGE, "--cipher needs silver, cpfb128 or cpfb256, not '%s'", unless_key(name));
}

static void parse_tunnel(struct words *w, const char **values, struct options *options)
{
	uint16_t family = AF_UNSPEC, port = DEFAULT_PORT;
	xfrm_address_t address = {};

	need_address(w, &family, &address, NULL);
	if (options->command == CONNECT && IN6_IS_ADDR_UNSPECIFIED(&address.in6))
		errx(EXIT_USAGE, "connect needs one address of the listener, not all of them");
	if (family == AF_INET6 &&
	    (IN6_IS_ADDR_LINKLOCAL(&address.in6) || IN6_IS_ADDR_V4MAPPED(&address.in6)))
		errx(EXIT_USAGE, "a tunnel cannot use a link-local or IPv4-mapped address; give an ordinary one");
	if (values['p'])
		port = parse_number("--port", values['p'], UINT16_MAX);
	options->listener = make_endpoint(family, &address, port);

	options->cipher = parse_cipher(values['c'] ?: "silver");
	options->rekey_seconds = DEFAULT_REKEY_SECONDS;
	if (values['t'])
		options->rekey_seconds = parse_number("--rekey", values['t'], MAX_REKEY_SECONDS);
}

void parse_options(int argc, char **argv, struct options *options)
{
	const char *values['z' + 1] = {};
	struct words w;

	collect_options(argc, argv, values);
	if (optind >= argc) {
		fputs(usage, stderr);
		exit(EXIT_USAGE);
	}
	*options = (struct options){
		.command = parse_command(argv[optind], values),
		.key_path = values['k'] ?: values['o'],
		.has_nets = values['l'] || values['r'],
	};
	if (options->has_nets)
		options->nets = parse_nets(values['l'], values['r']);

	w = (struct words){ argv + optind + 1, argv[optind] };
	if (options->command == LISTEN || options->command == CONNECT)
		parse_tunnel(&w, values, options);
	if (*w.next)
		reject_word(*w.next);
}
