/* SPDX-License-Identifier: GPL-2.0-only */
/* The drivers that there are to measure. */
#ifndef CPBENCH_CATALOG_H
#define CPBENCH_CATALOG_H

#include "drivers/impl.h"
#include "util.h"

/* Starts the name of each of libcrypto's drivers. */
#define OPENSSL_PREFIX	"openssl-"

/* The kernel allows no longer name. */
#define MAX_NAME_LEN	127

enum driver_type { DRIVER_AEAD, DRIVER_SKCIPHER, DRIVER_BLOCK_CIPHER };

/**
 * struct driver - an entry of /proc/crypto, or the same for a cipher in user space
 * @alg: the algorithm's name
 * @name: the driver's name
 * @type: a block cipher cannot be measured, but a mode can be built on it
 * @priority: the highest serves @alg
 * @block_size: as the crypto API has it
 * @iv_size: likewise
 * @key_size: the only one that it takes, or zero if that is not known
 * @async: may complete requests later
 * @temporary: cpbench made it for this run, so the name @alg never stands for it
 * @ours: belongs to silver_cpfb
 * @cipher: its descriptor, if it is ours and this cpbench knows it
 * @entry: its algorithm in that descriptor
 * @impl: its code, if that is known too; an asynchronous driver has none
 * @plugin: its description, if it comes from a plug-in
 */
struct driver {
	const char *alg;
	const char *name;
	enum driver_type type;
	int priority;
	u32 block_size;
	u32 iv_size;
	u32 key_size;
	bool async;
	bool temporary;
	bool ours;
	const struct sc_cipher *cipher;
	const struct sc_alg *entry;
	const struct sc_impl *impl;
	const struct cpbench_cipher *plugin;
};

/* Drivers are never removed or moved, so a pointer to one stays valid. */
struct catalog {
	struct driver **at;
	size_t n;
};

extern const char *const driver_type_names[];

bool is_valid_name(const char *name);
bool is_gcm(const char *alg);
void catalog_add(struct catalog *catalog, const struct driver *driver);
const struct driver *catalog_find(const struct catalog *catalog, const char *name);

/* proc_crypto.c */
const struct catalog *kernel_catalog(void);

/* ours.c */
const struct catalog *native_catalog(void);

#endif /* CPBENCH_CATALOG_H */
