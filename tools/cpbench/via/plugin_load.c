// SPDX-License-Identifier: GPL-2.0-only
/* Loads the shared objects of --plugin, and checks what they declare. */
#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "via/plugin.h"

#define MAX_CIPHERS	1000
#define MAX_STATE_SIZE	(1 << 20)

/*
 * A plug-in's calls to a function of its own, such as AES_encrypt(), must not go to
 * libcrypto's function of that name.  AddressSanitizer does not allow this flag.
 */
#if defined(RTLD_DEEPBIND) && !defined(__SANITIZE_ADDRESS__)
#define OWN_SYMBOLS_FIRST	RTLD_DEEPBIND
#else
#define OWN_SYMBOLS_FIRST	0
#endif

static struct catalog catalog;

_Thread_local const char *plugin_in_use;

static void report_crash(int signal)
{
	const char *const parts[] = {
		"cpbench: the plug-in ", plugin_in_use,
		signal == SIGILL ? " has an instruction that this CPU lacks; build it on this machine\n" :
				   " crashed; check its sizes and functions against cpbench-plugin.h\n",
	};

	/* The handler has been reset, so a crash of cpbench's own takes its usual course. */
	if (!plugin_in_use) {
		raise(signal);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
			break;
	_exit(EXIT_FAILURE);
}

static void catch_crashes(void)
{
	static const int signals[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT };
	struct sigaction action = { .sa_handler = report_crash, .sa_flags = SA_RESETHAND };

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &action, NULL);
}

/* The file's name without its folder and ".so", and with "_" for what a name cannot hold. */
static const char *name_of_file(const char *path)
{
	char *name = format("%.*s", MAX_NAME_LEN, basename(path));
	size_t len = strlen(name);

	if (len > 3 && !strcmp(name + len - 3, ".so"))
		name[len - 3] = '\0';
	for (char *p = name; *p; p++)
		if (!isgraph((unsigned char)*p))
			*p = '_';
	return name;
}

static void check_size(const char *path, const char *field, size_t size, size_t min, size_t max)
{
	if (size < min || size > max)
		die(EXIT_FAILURE, "the plug-in %s has a %s of %zu; it must be from %zu to %zu",
		    path, field, size, min, max);
}

static void add_cipher(const char *path, const struct cpbench_cipher *cipher)
{
	const char *name = cipher->driver ?: name_of_file(path), *alg = cipher->alg ?: name;

	if (!is_valid_name(name) || !is_valid_name(alg))
		die(EXIT_FAILURE, "the plug-in %s has a wrong name for a cipher; a name has 1 to %d characters and no spaces",
		    path, MAX_NAME_LEN);
	list_for_each(p, &catalog)
		if (!strcmp((*p)->name, name))
			die(EXIT_FAILURE, "the plug-in %s has a second cipher named %s; rename one, or leave it out",
			    path, name);
	check_size(path, "key_size", cipher->key_size, 1, SPEED_MAX_KEY);
	check_size(path, "nonce_size", cipher->nonce_size, 0, SPEED_MAX_IV);
	check_size(path, "tag_size", cipher->tag_size, 1, MAX_TAG_SIZE);
	check_size(path, "state_size", cipher->state_size, !!cipher->set_key, MAX_STATE_SIZE);
	if (!cipher->seal || !cipher->open)
		die(EXIT_FAILURE, "the plug-in %s lacks seal or open for %s; give it both", path, name);
	catalog_add(&catalog, &(struct driver){
		.alg = alg, .name = name, .block_size = 1, .iv_size = cipher->nonce_size,
		.key_size = cipher->key_size, .plugin = cipher,
	});
}

/* Adds the ciphers of the shared object at @path to the catalog, or exits. */
void plugin_load(const char *path)
{
	const struct cpbench_plugin *plugin;
	void *handle;

	catch_crashes();
	plugin_in_use = path;
	/* Given a name without a slash, dlopen() would search the system's folders. */
	handle = dlopen(strchr(path, '/') ? path : format("./%s", path),
			RTLD_NOW | RTLD_LOCAL | OWN_SYMBOLS_FIRST);
	if (!handle)
		die(EXIT_FAILURE, "cannot load the plug-in %s; --plugin takes a file that `cc -shared -fPIC` made of all the cipher's sources",
		    dlerror());
	plugin = dlsym(handle, "cpbench_plugin");
	if (!plugin)
		die(EXIT_FAILURE, "%s is no plug-in, as it does not define cpbench_plugin; build it with an adapter, or see cpbench-plugin.h",
		    path);
	if (plugin->version != CPBENCH_PLUGIN_VERSION)
		die(EXIT_FAILURE, "the plug-in %s is of version %u, and this cpbench takes version %u; build it with this release's cpbench-plugin.h",
		    path, plugin->version, CPBENCH_PLUGIN_VERSION);
	check_size(path, "count", plugin->ciphers ? plugin->count : 0, 1, MAX_CIPHERS);
	if (plugin->init && plugin->init())
		die(EXIT_FAILURE, "the init function of the plug-in %s failed; check that its library runs on this machine",
		    path);
	for (size_t i = 0; i < plugin->count; i++)
		add_cipher(path, &plugin->ciphers[i]);
	plugin_in_use = NULL;
}

const struct catalog *plugin_catalog(void)
{
	return &catalog;
}
