// SPDX-License-Identifier: GPL-2.0-only
/* Matches the names of algorithms and drivers with the entries of sc_ciphers[] and sc_impls[]. */
#include <stdlib.h>
#include <string.h>

#include <silver_cpfb/speed_method.h>
#include "tools/lib/native/cpu.h"
#include "via/ours.h"

/* An asynchronous driver has this in place of an implementation's name. */
#define BATCH_SUFFIX	"mb"
/*
 * Where two implementations share a name, the module offers only the better.  The native
 * catalog has the other too, with this suffix.  The one case is the AVX2 body of vaes256.
 */
#define HIDDEN_SUFFIX	"_avx2"

/* The algorithm with that rule for its IV, or NULL. */
const struct sc_alg *our_alg(const struct sc_cipher *cipher, enum sc_iv_rule rule)
{
	for (unsigned int i = 0; i < cipher->nr_algs; i++)
		if (cipher->algs[i].iv_rule == rule)
			return &cipher->algs[i];
	return NULL;
}

/* The name of @alg's -mb driver, or NULL if it has none. */
const char *our_batch_driver(const struct sc_alg *alg)
{
	return alg->mb_name ? format("%s-" BATCH_SUFFIX, alg->driver) : NULL;
}

/* If @name could be that of one of @alg's drivers, returns its last part; otherwise NULL. */
static const char *suffix_of(const char *name, const struct sc_alg *alg)
{
	size_t len = strlen(alg->driver);

	return has_prefix(name, alg->driver) && name + len == strrchr(name, '-') ? name + len + 1 :
										   NULL;
}

static bool is_generator_of(const char *name, const struct sc_alg *alg)
{
	const char *inner = speed_is_generator(name) ? strchr(name, '(') + 1 : "";

	return has_prefix(inner, alg->name) && !strcmp(inner + strlen(alg->name), ")");
}

/* Fills in @driver's cipher and entry, if @name is an algorithm or a driver of ours. */
static bool look_up(struct driver *driver, const char *name)
{
	for (int id = 0; id < SC_NR_CIPHERS; id++) {
		const struct sc_cipher *cipher = sc_ciphers[id];

		for (const struct sc_alg *alg = cipher->algs; alg < cipher->algs + cipher->nr_algs;
		     alg++) {
			if (strcmp(name, alg->name) && strcmp(name, alg->mb_name ?: alg->name) &&
			    !suffix_of(name, alg) && !is_generator_of(name, alg))
				continue;
			driver->cipher = cipher;
			driver->entry = alg;
			return true;
		}
	}
	return false;
}

bool is_our_name(const char *name)
{
	return look_up(&(struct driver){}, name);
}

/* For a driver of silver_cpfb: fills in what of its code is known. */
void identify_ours(struct driver *driver)
{
	const char *suffix = look_up(driver, driver->alg) ? suffix_of(driver->name, driver->entry) :
							    NULL;

	for (size_t i = 0; suffix && !driver->impl && sc_impls[i]; i++)
		if (!strcmp(suffix, sc_impls[i]->name))
			driver->impl = sc_impls[i];
}

static void add_native(struct catalog *catalog, const struct sc_cipher *cipher,
		       const struct sc_alg *alg)
{
	unsigned int cpu = native_cpu_features();

	for (unsigned int i = 0; sc_impls[i]; i++) {
		const struct sc_impl *impl = sc_impls[i];
		char *name = format("%s-%s%s", alg->driver, impl->name,
				    sc_impl_is_driver(i, cpu) ? "" : HIDDEN_SUFFIX);

		if (sc_impl_runs(impl, cpu) && sc_impl_has(impl, cipher))
			catalog_add(catalog, &(struct driver){
				.alg = alg->name, .name = name, .block_size = 1,
				.priority = sc_impl_priority(impl, cpu), .iv_size = alg->iv_size,
				.ours = true, .cipher = cipher, .entry = alg, .impl = impl,
			});
		free(name);
	}
}

/* Each implementation that this CPU runs.  ESP's algorithms exist only in the kernel's glue. */
const struct catalog *native_catalog(void)
{
	static struct catalog catalog;

	if (catalog.n)
		return &catalog;
	for (int id = 0; id < SC_NR_CIPHERS; id++)
		for (unsigned int i = 0; i < sc_ciphers[id]->nr_algs; i++)
			if (sc_ciphers[id]->algs[i].iv_rule != SC_IV_ESP)
				add_native(&catalog, sc_ciphers[id], &sc_ciphers[id]->algs[i]);
	return &catalog;
}
