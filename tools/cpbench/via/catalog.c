// SPDX-License-Identifier: GPL-2.0-only
/* A list of drivers, and looking a name up in it. */
#include <ctype.h>
#include <string.h>

#include "via/catalog.h"

const char *const driver_type_names[] = { "aead", "skcipher", "cipher" };

bool is_valid_name(const char *name)
{
	for (const char *p = name; *p; p++)
		if (!isgraph((unsigned char)*p))
			return false;
	return *name && strlen(name) <= MAX_NAME_LEN;
}

/* Whether @alg is AES-GCM: by itself, in ESP's wrapper, or as an SA has it. */
bool is_gcm(const char *alg)
{
	return !strcmp(alg, "gcm(aes)") || !strcmp(alg, "rfc4106(gcm(aes))") ||
	       !strcmp(alg, "seqiv(rfc4106(gcm(aes)))");
}

/* Adds a copy of @driver, unless one of its name is there. */
void catalog_add(struct catalog *catalog, const struct driver *driver)
{
	struct driver *copy;

	list_for_each(p, catalog)
		if (!strcmp((*p)->name, driver->name))
			return;
	copy = resize(NULL, 1, sizeof(*copy));
	*copy = *driver;
	copy->alg = format("%s", driver->alg);
	copy->name = format("%s", driver->name);
	list_add(catalog, copy);
}

/* A driver of libcrypto's also answers to libcrypto's own name, such as AES-128-GCM. */
static bool is_named(const struct driver *driver, const char *name)
{
	return !strcmp(driver->name, name) ||
	       (has_prefix(driver->name, OPENSSL_PREFIX) &&
		!strcasecmp(driver->name + strlen(OPENSSL_PREFIX), name));
}

/*
 * Our asynchronous drivers serve a lone request with the code of the best synchronous one.
 * That one ranks first here, since its name says which code was timed.
 */
static bool outranks(const struct driver *a, const struct driver *b)
{
	if (a->ours && b->ours && a->async != b->async)
		return b->async;
	return a->priority > b->priority;
}

/* The driver of that name, or else the best for the algorithm of that name. */
const struct driver *catalog_find(const struct catalog *catalog, const char *name)
{
	const struct driver *best = NULL;

	list_for_each(p, catalog) {
		if ((*p)->type == DRIVER_BLOCK_CIPHER)
			continue;
		if (is_named(*p, name))
			return *p;
		if (!strcmp((*p)->alg, name) && !(*p)->temporary && (!best || outranks(*p, best)))
			best = *p;
	}
	return best;
}
