/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a rank's input and output go through MPI-IO. */
#ifndef MPI_IO_H
#define MPI_IO_H

#include "../input.h"
#include "../../common/output.h"

/* @output_path is what rank 0 has opened: the draft, or a device. */
bool mpi_io_open(struct input *in, const char *input_path, struct output *out,
		 const char *output_path);

/* If @keep is set, it first waits until the rank's writes are on the disk. */
bool mpi_io_close(const struct output *out, bool keep);

#endif /* MPI_IO_H */
