/* SPDX-License-Identifier: GPL-2.0-only */
/* The drivers that IPsec SAs use, which make their own IVs. */
#ifndef SC_GLUE_GENIV_H
#define SC_GLUE_GENIV_H

#include "aead.h"

int sc_geniv_init(void);
void sc_geniv_exit(void);

/* Changes a driver of an ESP algorithm that sc_driver_init() has filled in. */
void sc_make_sa_driver(struct sc_driver *driver);

#endif /* SC_GLUE_GENIV_H */
