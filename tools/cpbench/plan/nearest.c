// SPDX-License-Identifier: GPL-2.0-only
/* Guesses which name was meant by one that is unknown. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"

/* Levenshtein's distance, without regard to case. */
static size_t distance(const char *a, const char *b)
{
	size_t n = strlen(b), *row = resize(NULL, n + 1, sizeof(*row)), cost;

	for (size_t j = 0; j <= n; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= n; j++) {
			cost = diagonal + !!strncasecmp(a, b + j - 1, 1);
			diagonal = row[j];
			if (row[j] + 1 < cost)
				cost = row[j] + 1;
			row[j] = row[j - 1] + 1 < cost ? row[j - 1] + 1 : cost;
		}
	}
	cost = row[n];
	free(row);
	return cost;
}

/* The other name that @name most likely stands for, or NULL. */
const char *nearest_name(const struct catalog *catalog, const char *name)
{
	/* The kernel lists these only once they have been used. */
	static const char *const usual[] = {
		"gcm(aes)", "ccm(aes)", "xts(aes)", "cbc(aes)", "ctr(aes)", "ecb(aes)", "aegis128",
		"rfc7539(chacha20,poly1305)",
	};
	size_t least = strlen(name) / 2 + 2;
	struct strings names = {};
	const char *best = NULL;

	list_for_each(p, catalog) {
		if ((*p)->type != DRIVER_BLOCK_CIPHER) {
			list_add(&names, (*p)->alg);
			list_add(&names, (*p)->name);
		} else if (!strcmp((*p)->alg, name) || !strcmp((*p)->name, name)) {
			free(names.at);
			return format("ecb(%s)", name);
		}
	}
	if (catalog == kernel_catalog()) {
		for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
			list_add(&names, usual[i]);
		for (int id = 0; id < SC_NR_CIPHERS; id++)
			list_add(&names, sc_ciphers[id]->algs->name);
	}
	list_for_each(p, &names) {
		/* A usual name that this kernel lacks is no typing error. */
		if (!strcmp(*p, name)) {
			best = NULL;
			break;
		}
		if (distance(name, *p) < least) {
			least = distance(name, *p);
			best = *p;
		}
	}
	free(names.at);
	return best;
}
