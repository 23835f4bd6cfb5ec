/* SPDX-License-Identifier: GPL-2.0-only */
/* The stages of a command, which one process or many MPI ranks go through in this order. */
#ifndef JOB_H
#define JOB_H

#include "header.h"
#include "options.h"
#include "pipeline.h"

/* Files in /proc and /sys claim a size of up to one page, whatever they hold. */
#define MIN_TRUSTED_SIZE	(65536 + 1)

struct job {
	struct options options;
	bool has_secret;
	uint8_t secret[SECRET_SIZE];
	struct header header;
	struct stream stream;
	struct input in;
	struct output out;
	struct salvage salvage;
	struct pipeline pipeline;
};

/* Prepares the process, and parses the command line. */
bool job_init(struct job *job, int argc, char **argv);

/* Whether the command moves data.  If not, job_small_command() is all that it takes. */
bool job_has_data(const struct job *job);
bool job_small_command(struct job *job);

bool job_read_key(struct job *job);

/* Reads the key if that is still to do, and opens the input; see input_open() for @min_sized. */
bool job_open_input(struct job *job, uint64_t min_sized);

/* Refuses a key file, or standard input if @path is NULL, that is the input's pipe. */
bool job_check_key_pipe(const struct job *job, const char *path);

/* Refuses an output that would do harm, before anything is written. */
bool job_find_output(struct job *job, unsigned int flags);
bool job_output_is_input(const struct job *job);

/* job_get_header() reads the header and checks it against the key, or makes a new one. */
bool job_read_header(struct job *job);
bool job_get_header(struct job *job);

/* Derives the key of the chunks, wipes the secret if it is done with, and chooses the engine. */
bool job_prepare(struct job *job);

/* Opens the output, and writes the header if it is to have one. */
bool job_open_output(struct job *job);

/* pipeline_run(), with a line of progress where one is welcome.  output_commit() comes next. */
bool job_run(struct job *job);

/* Prints the failure, or what --verbose asks for. */
void job_report(const struct job *job, bool ok);

/* Wipes the keys, and reports if @speak is set. */
void job_end(struct job *job, bool ok, bool speak);

#endif /* JOB_H */
