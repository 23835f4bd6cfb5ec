/* SPDX-License-Identifier: GPL-2.0-only */
/* The asynchronous drivers whose decryptions a worker gathers into batches. */
#ifndef SC_GLUE_MB_H
#define SC_GLUE_MB_H

#include "aead.h"

/* Sets up the queues, before any driver is registered. */
int sc_mb_init(void);
void sc_mb_exit(void);

/* Each changes a driver that sc_driver_init() has filled in. */
void sc_make_mb_driver(struct sc_driver *driver);
void sc_make_disk_driver(struct sc_driver *driver);

#endif /* SC_GLUE_MB_H */
