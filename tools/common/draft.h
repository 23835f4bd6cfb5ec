/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The name of the process's one unfinished output file.  The file is removed if
 * the process exits, or gets a fatal signal that can be caught.  A signal that
 * the program ignores or handles itself is left as it is.
 */
#ifndef DRAFT_H
#define DRAFT_H

void draft_watch(const char *path);
const char *draft_path(void);		/* NULL if there is none */
void draft_remove(void);
void draft_forget(void);

#endif /* DRAFT_H */
