// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loaded with LD_PRELOAD, this watches a rank's calls of MPI-IO.  These variables name files:
 *
 *   CALL_LOG   gets an r for each read and a w for each write.
 *   PAUSE_LOG  gets the process's number after its first write, and the process then waits.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <mpi.h>

static bool note(const char *variable, const char *text)
{
	const char *path = getenv(variable);
	FILE *log = path ? fopen(path, "a") : NULL;

	return log && fputs(text, log) >= 0 && !fclose(log);
}

int MPI_File_read_at(MPI_File file, MPI_Offset at, void *data, int count, MPI_Datatype type,
		     MPI_Status *status)
{
	note("CALL_LOG", "r");
	return PMPI_File_read_at(file, at, data, count, type, status);
}

int MPI_File_write_at(MPI_File file, MPI_Offset at, const void *data, int count, MPI_Datatype type,
		      MPI_Status *status)
{
	int err = PMPI_File_write_at(file, at, data, count, type, status);
	char pid[16];

	note("CALL_LOG", "w");
	snprintf(pid, sizeof(pid), "%d\n", getpid());
	if (note("PAUSE_LOG", pid))
		for (;;)
			pause();
	return err;
}
