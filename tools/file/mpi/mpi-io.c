// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each rank opens the files for itself, and uses only independent reads and
 * writes.  Collective ones would let MPI pass plaintext from rank to rank.
 */
#include <pthread.h>
#include <stdlib.h>

#include <mpi.h>

#include "../../common/fail.h"
#include "mpi-io.h"

static MPI_File input_file, output_file;

/* Open MPI's files are not safe for threads, so those of a rank take turns. */
static pthread_mutex_t mpi_lock = PTHREAD_MUTEX_INITIALIZER;

static bool succeeded(int err, const char *verb, const char *name)
{
	char text[MPI_MAX_ERROR_STRING];
	int len;

	if (err == MPI_SUCCESS)
		return true;
	MPI_Error_string(err, text, &len);
	return fail("cannot %s %s: %s", verb, name, text);
}

/*
 * Moves parts until one comes short, and returns an error code of MPI.  One call
 * for each chunk is as fast as one for a run, and needs no derived datatype.
 */
static int transfer(bool write, struct iovs parts, uint64_t offset, ssize_t *total, bool *whole)
{
	int err = MPI_SUCCESS;

	*total = 0;
	*whole = true;
	pthread_mutex_lock(&mpi_lock);
	for (size_t i = 0; i < parts.count && *whole; i++) {
		int len = parts.iov[i].iov_len, done = 0;
		void *data = parts.iov[i].iov_base;
		MPI_Offset at = offset + *total;
		MPI_Status status;

		if (!len)
			continue;
		err = write ? MPI_File_write_at(output_file, at, data, len, MPI_BYTE, &status) :
			      MPI_File_read_at(input_file, at, data, len, MPI_BYTE, &status);
		if (err == MPI_SUCCESS)
			MPI_Get_count(&status, MPI_BYTE, &done);
		*whole = done == len;
		*total += done > 0 ? done : 0;
	}
	pthread_mutex_unlock(&mpi_lock);
	return err;
}

static ssize_t read_at(struct input *in, struct iovs parts, uint64_t offset)
{
	ssize_t total;
	bool whole;
	int err = transfer(false, parts, offset, &total, &whole);

	return succeeded(err, "read", in->name) ? total : -1;
}

static bool write_at(struct output *out, struct iovs parts, uint64_t offset)
{
	ssize_t total;
	bool whole;

	/* Open MPI reports a full disk as a success that wrote too little. */
	return succeeded(transfer(true, parts, offset, &total, &whole), "write", out->name) &&
	       (whole || fail("cannot write all of %s; is the disk full?", out->name));
}

bool mpi_io_open(struct input *in, const char *input_path, struct output *out,
		 const char *output_path)
{
	char full_path[PATH_MAX];

	in->read_at = read_at;
	out->write_at = write_at;
	/* Open MPI 4.1 cannot open a name of one character. */
	if (!realpath(input_path, full_path))
		return fail("cannot find the full name of %s: %m", in->name);
	if (!succeeded(MPI_File_open(MPI_COMM_SELF, full_path, MPI_MODE_RDONLY, MPI_INFO_NULL,
				     &input_file), "open", in->name))
		return false;
	return MPI_File_open(MPI_COMM_SELF, output_path, MPI_MODE_WRONLY, MPI_INFO_NULL,
			     &output_file) == MPI_SUCCESS ||
	       fail("cannot open %s, which rank 0 has opened; %s", output_path,
		    "put the output on a file system that every rank shares");
}

bool mpi_io_close(const struct output *out, bool keep)
{
	bool ok = !keep || succeeded(MPI_File_sync(output_file), "write", out->name);

	MPI_File_close(&input_file);
	return succeeded(MPI_File_close(&output_file), "write", out->name) && ok;
}
