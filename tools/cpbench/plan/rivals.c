// SPDX-License-Identifier: GPL-2.0-only
/* Warns when a comparison is unfair, because a rival runs without its accelerated code. */
#include <stdio.h>

#include "bench.h"

/* Each architecture's assembly for ChaCha has a function with both of these in its name. */
static bool has_chacha_assembly(void)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	bool found = false;
	char line[256];

	while (file && !found && fgets(line, sizeof(line), file))
		found = strstr(line, " chacha_") && strstr(line, "block_xor_");
	if (file)
		fclose(file);
	return found;
}

/* Whether @driver is portable code.  generic-gcm-aesni is not, despite its name. */
bool is_generic(const struct driver *driver)
{
	const char *name = driver->name;

	if (driver->impl)
		return driver->impl == &sc_generic;
	/*
	 * Newer kernels have one driver for ChaCha20, which calls their library.  Its name, and
	 * the "poly1305-generic" beside it, stay the same when the library is accelerated.
	 */
	if (strstr(name, "chacha20-lib"))
		return !has_chacha_assembly();
	return strstr(name, "-generic") || strstr(name, "aes-lib") || strstr(name, "aes-fixed-time");
}

/* Whether no driver in @drivers outranks @driver for its algorithm. */
static bool is_best(const struct drivers *drivers, const struct driver *driver)
{
	list_for_each(p, drivers)
		if (!strcmp((*p)->alg, driver->alg) && (*p)->priority > driver->priority)
			return false;
	return true;
}

/* @drivers are those that are measured in the kernel, or else through AF_ALG. */
void warn_of_generic_rivals(const struct drivers *drivers)
{
	bool accelerated = false;

	list_for_each(p, drivers)
		accelerated |= (*p)->ours && !is_generic(*p);
	list_for_each(p, drivers)
		if (accelerated && !(*p)->ours && is_best(drivers, *p) && is_generic(*p))
			caution("%s is generic code while ours is not, so the comparison flatters us; load an accelerated driver for %s, if this kernel has one",
				(*p)->name, (*p)->alg);
}
