// SPDX-License-Identifier: GPL-2.0-only
/* Reads keying material, and leaves no copy of its text behind. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../common/key-file.h"
#include "sa.h"

/* Every key is a multiple of this size, and every salt is shorter. */
#define KEY_UNIT 16

static void read_file(struct keymat *keymat, const char *path)
{
	keymat->len = key_file_read(strcmp(path, "-") ? path : NULL, keymat->bytes, 1, KEYMAT_MAX);
	if (!keymat->len)
		errx(errno == EBADMSG ? EXIT_USAGE : EXIT_FAILURE, "%s", failure());
}

static void read_word(struct keymat *keymat, char *word)
{
	size_t len = strlen(word);

	/* Without the 0x, ip(8) would take the characters themselves as key. */
	if (!strncasecmp(word, "0x", 2))
		keymat->len = key_parse("", (uint8_t *)word, len, keymat->bytes, 1, KEYMAT_MAX);
	explicit_bzero(word, len);
	if (!keymat->len)
		errx(EXIT_USAGE, "the keying material must be @FILE, @- for standard input, or 0x and hexadecimal digits, two to a byte");
}

static bool key_is_zero(const struct keymat *keymat)
{
	size_t size = keymat->len - keymat->len % KEY_UNIT;
	uint8_t bits = 0;

	for (size_t i = 0; i < size; i++)
		bits |= keymat->bytes[i];
	return size && !bits;
}

void parse_keymat(struct words *w, struct keymat *keymat)
{
	char *word = need_word(w, "a name, keying material and an ICV length");

	if (word[0] == '@')
		read_file(keymat, word + 1);
	else
		read_word(keymat, word);
	if (key_is_zero(keymat))
		errx(EXIT_USAGE, "the key is all zeros, which anyone can guess; make one with: openssl rand -hex %zu",
		     keymat->len);
}
