/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a command line of keywords and values, in the manner of ip(8). */
#ifndef WORDS_H
#define WORDS_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

#include <linux/xfrm.h>

#include "../common/fail.h"

struct words {
	char **next;		/* ends with NULL */
	const char *keyword;	/* the last one taken, for messages */
};

/* A word and what it stands for.  An array of these ends with a NULL name. */
struct choice {
	const char *name;
	unsigned int value;
};

/* Ends the program with a message that @word was not expected. */
_Noreturn void reject_word(const char *word);

/* These take the next word only if it matches. */
bool take(struct words *w, const char *keyword);
bool take_choice(struct words *w, const struct choice *choices,
		 unsigned int *value);

/* These end the program, with a message, if the next word does not fit. */
char *need_word(struct words *w, const char *what);
unsigned int need_choice(struct words *w, const struct choice *choices);
uint64_t need_number(struct words *w, uint64_t max);
uint64_t need_positive(struct words *w, uint64_t max);

/*
 * *family is set if it is AF_UNSPEC, and must match otherwise.  A prefix length
 * is allowed only if @prefix_len is not NULL.
 */
void need_address(struct words *w, uint16_t *family, xfrm_address_t *addr,
		  uint8_t *prefix_len);

#endif /* WORDS_H */
