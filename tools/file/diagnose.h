/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DIAGNOSE_H
#define DIAGNOSE_H

#include "reader.h"

/*
 * Records a failure that says what has happened to the input, whose chunk @number
 * has not opened or is a stub.  @piece holds the run in which that was found.
 */
void diagnose(struct reader *reader, struct piece *piece, uint64_t number);

/* Records that only the first @size bytes of the file @name belong to it. */
void diagnose_extension(const char *name, uint64_t size);

#endif /* DIAGNOSE_H */
