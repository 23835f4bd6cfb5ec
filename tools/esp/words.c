// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "words.h"

void reject_word(const char *word)
{
	errx(EXIT_USAGE, "unexpected word '%s'; see --help", unless_key(word));
}

static bool skip_if(struct words *w, const char *word)
{
	if (!*w->next || strcmp(*w->next, word))
		return false;
	w->next++;
	return true;
}

bool take(struct words *w, const char *keyword)
{
	if (!skip_if(w, keyword))
		return false;
	w->keyword = keyword;
	return true;
}

bool take_choice(struct words *w, const struct choice *choices,
		 unsigned int *value)
{
	for (; choices->name; choices++) {
		if (skip_if(w, choices->name)) {
			*value = choices->value;
			return true;
		}
	}
	return false;
}

char *need_word(struct words *w, const char *what)
{
	if (!*w->next)
		errx(EXIT_USAGE, "%s needs %s", w->keyword, what);
	return *w->next++;
}

unsigned int need_choice(struct words *w, const struct choice *choices)
{
	unsigned int value;

	if (take_choice(w, choices, &value))
		return value;

	fprintf(stderr, "%s: %s needs one of:", program_invocation_short_name,
		w->keyword);
	for (; choices->name; choices++)
		fprintf(stderr, " %s", choices->name);
	fputc('\n', stderr);
	exit(EXIT_USAGE);
}

static uint64_t to_number(const struct words *w, const char *text,
			  uint64_t min, uint64_t max)
{
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(text, &end, 0);
	if (!isdigit((unsigned char)*text) || *end || errno || value < min || value > max)
		errx(EXIT_USAGE, "%s needs a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
		     w->keyword, min, max, unless_key(text));
	return value;
}

uint64_t need_number(struct words *w, uint64_t max)
{
	return to_number(w, need_word(w, "a number"), 0, max);
}

uint64_t need_positive(struct words *w, uint64_t max)
{
	return to_number(w, need_word(w, "a number"), 1, max);
}

void need_address(struct words *w, uint16_t *family, xfrm_address_t *addr,
		  uint8_t *prefix_len)
{
	char *rest = need_word(w, "an address");
	const char *text = prefix_len ? strsep(&rest, "/") : rest;
	uint16_t found = strchr(text, ':') ? AF_INET6 : AF_INET;
	unsigned int bits = found == AF_INET6 ? 128 : 32;

	if (inet_pton(found, text, addr) != 1)
		errx(EXIT_USAGE, "%s needs an IPv4 or IPv6 address, not '%s'",
		     w->keyword, unless_key(text));
	if (*family != AF_UNSPEC && *family != found)
		errx(EXIT_USAGE, "the two addresses must both be IPv4 or both be IPv6");
	*family = found;
	if (prefix_len)
		*prefix_len = rest ? to_number(w, rest, 0, bits) : bits;
}
