/* SPDX-License-Identifier: GPL-2.0-only */
/* The ciphers that --plugin has loaded. */
#ifndef CPBENCH_VIA_PLUGIN_H
#define CPBENCH_VIA_PLUGIN_H

#include "plugins/cpbench-plugin.h"
#include "via/via.h"

/* The name of the plug-in that this thread is calling, so that a crash can be blamed on it. */
extern _Thread_local const char *plugin_in_use;

void plugin_load(const char *path);
const struct catalog *plugin_catalog(void);

#endif /* CPBENCH_VIA_PLUGIN_H */
