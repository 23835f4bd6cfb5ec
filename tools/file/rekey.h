/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef REKEY_H
#define REKEY_H

#include "job.h"

/* Carries out COMMAND_REKEY. */
bool rekey(struct job *job);

#endif /* REKEY_H */
