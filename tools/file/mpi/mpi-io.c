// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each rank opens the files for itself, and uses only independent reads and
 * writes.  Collective ones would let MPI pass plaintext from rank to rank.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpi.h>

#include "../../common/fail.h"
#include "mpi-io.h"

static MPI_File input_file, output_file;

/* Open MPI's files are not safe for threads, so those of a rank take turns. */
static pthread_mutex_t mpi_lock = PTHREAD_MUTEX_INITIALIZER;

/* A run as it lies in the file, without the gaps that it has in memory.  Under @mpi_lock. */
static uint8_t *packed;
static size_t packed_size;

static bool succeeded(int err, const char *verb, const char *name)
{
	char text[MPI_MAX_ERROR_STRING];
	int len;

	if (err == MPI_SUCCESS)
		return true;
	MPI_Error_string(err, text, &len);
	/* MPICH gives the cause only in a later line. */
	for (char *c = text; (c = strchr(c, '\n'));)
		*c = ' ';
	return fail("cannot %s %s: %s", verb, name, text);
}

/* Copies @len bytes from @parts to @packed if @write is set, and otherwise back. */
static void copy_parts(bool write, struct iovs parts, size_t len)
{
	uint8_t *at = packed;

	for (const struct iovec *iov = parts.iov; len; iov++) {
		size_t n = iov->iov_len < len ? iov->iov_len : len;

		memcpy(write ? at : iov->iov_base, write ? iov->iov_base : at, n);
		at += n;
		len -= n;
	}
}

static bool make_room(size_t len)
{
	if (len > packed_size) {
		free(packed);
		packed = malloc(len);
		packed_size = packed ? len : 0;
	}
	return len <= packed_size;
}

/*
 * Moves a whole run in one call, since on NFS each call locks the file and flushes its
 * cache.  A derived datatype would save the copy, but would let MPI split the call again,
 * or gather plaintext in buffers that nobody wipes.  Returns an error code of MPI.
 */
static int transfer(bool write, struct iovs parts, uint64_t offset, ssize_t *total, bool *whole)
{
	int err = MPI_ERR_NO_MEM, len = 0, done = 0;
	MPI_Status status;

	for (size_t i = 0; i < parts.count; i++)
		len += parts.iov[i].iov_len;
	pthread_mutex_lock(&mpi_lock);
	if (!len) {
		err = MPI_SUCCESS;
	} else if (make_room(len)) {
		if (write)
			copy_parts(write, parts, len);
		err = write ? MPI_File_write_at(output_file, offset, packed, len, MPI_BYTE, &status) :
			      MPI_File_read_at(input_file, offset, packed, len, MPI_BYTE, &status);
		if (err == MPI_SUCCESS)
			MPI_Get_count(&status, MPI_BYTE, &done);
		if (done < 0 || done > len)
			done = 0;
		if (!write)
			copy_parts(write, parts, done);
		explicit_bzero(packed, len);
	}
	pthread_mutex_unlock(&mpi_lock);
	*total = done;
	*whole = done == len;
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

/*
 * ROMIO takes what precedes a colon for the name of a file system.  Such a file goes by the
 * name of a descriptor, which stays open, and through which ROMIO still finds the real one.
 */
static int open_file(const char *path, int mode, MPI_File *file)
{
	char alias[32];

	if (strchr(path, ':')) {
		snprintf(alias, sizeof(alias), "/proc/self/fd/%d", open(path, O_PATH | O_CLOEXEC));
		path = alias;
	}
	return MPI_File_open(MPI_COMM_SELF, path, mode, MPI_INFO_NULL, file);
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
	if (!succeeded(open_file(full_path, MPI_MODE_RDONLY, &input_file), "open", in->name))
		return false;
	return open_file(output_path, MPI_MODE_WRONLY, &output_file) == MPI_SUCCESS ||
	       fail("cannot open %s, which rank 0 has opened; %s", output_path,
		    "put the output on a file system that every rank shares");
}

bool mpi_io_close(const struct output *out, bool keep)
{
	bool ok = !keep || succeeded(MPI_File_sync(output_file), "write", out->name);

	free(packed);
	MPI_File_close(&input_file);
	return succeeded(MPI_File_close(&output_file), "write", out->name) && ok;
}
