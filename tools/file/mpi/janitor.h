/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The ranks share the draft by its name, so it would outlive them.  They cannot always
 * remove it themselves: when one rank dies, MPICH ends the others with SIGKILL, and when
 * mpirun dies, Open MPI has them call _exit().  The janitor is a process outside the job
 * that waits for its parent to end, and then removes the draft if it is still there.
 */
#ifndef JANITOR_H
#define JANITOR_H

/* This must come before MPI_Init(), after which some networks allow no fork(). */
void janitor_start(void);

/* Takes the draft's full name.  It may be called once. */
void janitor_watch(const char *path);

#endif /* JANITOR_H */
