// SPDX-License-Identifier: GPL-2.0-only
/* The running kernel's drivers, from /proc/crypto. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "via/ours.h"
#include "via/via.h"

/* Returns false if the field shows that the entry is nothing that cpbench can use. */
static bool parse_field(struct driver *driver, const char *key, const char *value)
{
	if (!strcmp(key, "priority"))
		driver->priority = strtol(value, NULL, 10);
	else if (!strcmp(key, "blocksize"))
		driver->block_size = strtoul(value, NULL, 10);
	else if (!strcmp(key, "ivsize"))
		driver->iv_size = strtoul(value, NULL, 10);
	else if (!strcmp(key, "async"))
		driver->async = !strcmp(value, "yes");
	else if (!strcmp(key, "module"))
		driver->ours = !strcmp(value, "silver_cpfb");
	else if (!strcmp(key, "internal"))
		return !strcmp(value, "no");
	else if (strcmp(key, "type"))
		return true;
	else if (!strcmp(value, "aead"))
		driver->type = DRIVER_AEAD;
	else if (!strcmp(value, "skcipher") || !strcmp(value, "lskcipher"))
		driver->type = DRIVER_SKCIPHER;
	else if (!strcmp(value, "cipher"))
		driver->type = DRIVER_BLOCK_CIPHER;
	else
		return false;
	return true;
}

/* Reads /proc/crypto anew: the kernel adds to it whenever a name is first used. */
const struct catalog *kernel_catalog(void)
{
	char line[256], key[32], value[128], alg[128], name[128] = "";
	FILE *file = fopen("/proc/crypto", "re");
	static struct catalog catalog;
	struct driver driver = {};
	bool usable = false;

	while (file && fgets(line, sizeof(line), file)) {
		if (*line == '\n' && usable) {
			if (driver.ours)
				identify_ours(&driver);
			catalog_add(&catalog, &driver);
		} else if (sscanf(line, "%31[^: ] : %127[^\n]", key, value) != 2) {
			continue;
		} else if (!strcmp(key, "name")) {
			driver = (struct driver){ .alg = alg, .name = name, .block_size = 1 };
			memcpy(alg, value, sizeof(alg));
			usable = true;
		} else if (!strcmp(key, "driver")) {
			memcpy(name, value, sizeof(name));
		} else {
			usable &= parse_field(&driver, key, value);
		}
	}
	if (file)
		fclose(file);
	return &catalog;
}

/* Linux 6.1, for one, has no VAES driver for GCM. */
const char *kernel_gcm_caveat(const struct strings *cpu_flags)
{
	const struct catalog *catalog = kernel_catalog();

	list_for_each(p, catalog)
		if (is_gcm((*p)->alg) && strstr((*p)->name, "vaes"))
			return NULL;
	if (!has_wide_gcm_instructions(cpu_flags))
		return NULL;
	return "This kernel's GCM does not use this CPU's VAES, so ratios to it flatter us.";
}
