/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TERMINAL_H
#define TERMINAL_H

#include "../common/output.h"

/* Makes writing to @out fail at the first run that is not plain text. */
void terminal_guard(struct output *out);

#endif /* TERMINAL_H */
