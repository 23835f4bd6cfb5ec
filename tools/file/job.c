// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "../common/fail.h"
#include "job.h"
#include "load-gpu.h"
#include "terminal.h"

/*
 * A file that is opened later must not get the number of a closed standard
 * stream.  What takes its place is open the wrong way, so using it still fails.
 */
static void plug_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

bool job_init(struct job *job, int argc, char **argv)
{
	memset(job, 0, sizeof(*job));
	plug_closed_streams();
	/* A write beyond the limit on file sizes then fails like any other. */
	signal(SIGXFSZ, SIG_IGN);
	return options_parse(&job->options, argc, argv);
}

bool job_has_data(const struct job *job)
{
	enum command command = job->options.command;

	return command != COMMAND_KEYGEN && command != COMMAND_HELP && command != COMMAND_VERSION;
}

bool job_small_command(struct job *job)
{
	if (job->options.command == COMMAND_KEYGEN)
		return key_file_make(job->options.output);
	return options_describe(&job->options);
}

bool job_read_key(struct job *job)
{
	job->has_secret = key_file_read(job->options.key, job->secret, SECRET_SIZE, SECRET_SIZE);
	return job->has_secret;
}

/* A NULL @path means standard input. */
static bool names(const char *path, const struct stat *file)
{
	struct stat named;

	return !(path ? stat(path, &named) : fstat(STDIN_FILENO, &named)) &&
	       named.st_dev == file->st_dev && named.st_ino == file->st_ino;
}

bool job_check_key_pipe(const struct job *job, const char *path)
{
	return !S_ISFIFO(job->in.stat.st_mode) || !names(path, &job->in.stat) ||
	       fail("one pipe cannot give both the key and the data; name a file for one");
}

bool job_open_input(struct job *job, uint64_t min_sized)
{
	job->stream.decrypt = job->options.command != COMMAND_ENCRYPT;
	if ((!job->has_secret && !job_read_key(job)) ||
	    !input_open(&job->in, job->options.input, min_sized) ||
	    !job_check_key_pipe(job, job->options.key))
		return false;
	if (job->stream.decrypt && isatty(job->in.fd))
		return fail("%s is a terminal; name the encrypted file", job->in.name);
	return true;
}

bool job_output_is_input(const struct job *job)
{
	return names(job->options.output, &job->in.stat);
}

bool job_find_output(struct job *job, unsigned int flags)
{
	struct output *out = &job->out;

	if (job->options.command == COMMAND_DECRYPT)
		flags |= OUTPUT_PRIVATE;
	if (!output_find(out, job->options.output, flags))
		return false;
	/* A terminal, a socket or /dev/null can well be read and written at once. */
	if (!out->exists || S_ISCHR(out->stat.st_mode) || S_ISSOCK(out->stat.st_mode))
		return true;
	if (output_is(out, &job->in.stat))
		return fail("%s is the input too; write to another file", out->name);
	if (names(job->options.key, &out->stat))
		return fail("%s holds a key that would be lost; write to another file", out->name);
	/* Nothing tells a key from a bare SHA-256, and a key cannot be made again. */
	if (S_ISREG(out->stat.st_mode) && may_be_key_file(out->path))
		return fail("%s is just 64 hexadecimal digits, which may be a key or a hash; %s",
			    out->name, "write to another file, or remove it first if it is no key");
	return true;
}

static ssize_t read_header(struct job *job)
{
	struct iovec iov = { &job->header, HEADER_SIZE };
	bool at_end;

	return input_read(&job->in, (struct iovs){ &iov, 1 }, 0, &at_end);
}

bool job_read_header(struct job *job)
{
	ssize_t got = read_header(job);

	return got >= 0 && header_check_fields(job->in.name, &job->header, got);
}

bool job_get_header(struct job *job)
{
	struct salvage *salvage = &job->salvage;
	ssize_t got;

	if (!job->stream.decrypt)
		return header_new(&job->header, job->options.cipher, DEFAULT_CHUNK_SHIFT,
				  job->secret);
	got = read_header(job);
	if (got < 0)
		return false;
	*salvage = (struct salvage){ .name = job->in.name };
	if (header_open(job->in.name, &job->header, got, job->secret, &job->stream))
		return true;
	salvage->header_damaged = true;
	return job->options.salvage && got == HEADER_SIZE &&
	       header_repair(job->in.name, &job->header, job->secret, &salvage->key_in_doubt);
}

bool job_prepare(struct job *job)
{
	const struct options *options = &job->options;
	bool ok = header_open(job->in.name, &job->header, HEADER_SIZE, job->secret, &job->stream);

	if (options->command != COMMAND_VERIFY)
		explicit_bzero(job->secret, sizeof(job->secret));
	if (!ok)
		return false;
	job->pipeline = (struct pipeline){
		.ops = options->gpu ? load_gpu_engine(&job->stream) : &cpu_engine,
		.stream = &job->stream,
		.salvage = options->salvage ? &job->salvage : NULL,
		.in = &job->in,
		.out = options->command == COMMAND_VERIFY ? NULL : &job->out,
		.range = options->range,
		.threads = options->threads,
		.shares = 1,
	};
	return job->pipeline.ops;
}

/* What encrypting an empty input has made before has no content either. */
static bool would_replace_content(const struct output *out)
{
	if (S_ISBLK(out->stat.st_mode))
		return true;
	return out->drafted && out->exists && out->stat.st_size &&
	       !(out->stat.st_size == HEADER_SIZE + TAG_SIZE && begins_with_magic(out->path));
}

bool job_open_output(struct job *job)
{
	struct output *out = &job->out;
	bool empty = false;

	if (!job->stream.decrypt && would_replace_content(out) && !input_is_empty(&job->in, &empty))
		return false;
	if (empty)
		return fail("%s is empty, so %s is left as it is; %s", job->in.name, out->name,
			    "check what makes the input, or remove the old file first");
	if (!output_open(out))
		return false;
	if (job->options.command == COMMAND_DECRYPT) {
		if (isatty(out->fd))
			terminal_guard(out);
		return true;
	}
	if (isatty(out->fd))
		return fail("ciphertext is not for a terminal; use -o, or redirect it");
	return output_write(out, &job->header, HEADER_SIZE, 0);
}

bool job_run(struct job *job)
{
	const struct output *out = job->pipeline.out;

	job->pipeline.show_progress = isatty(STDERR_FILENO) && !isatty(job->in.fd) &&
				      !(out && isatty(out->fd));
	return pipeline_run(&job->pipeline);
}

void job_report(const struct job *job, bool ok)
{
	if (!ok) {
		warnx("%s", failure());
	} else if (job->options.verbose && job_has_data(job)) {
		if (job->options.command == COMMAND_VERIFY)
			fprintf(stderr, "%s is intact: ", job->in.name);
		fprintf(stderr, "%" PRIu64 " bytes in %.9f s\n", job->pipeline.bytes,
			job->pipeline.seconds);
	}
}

void job_end(struct job *job, bool ok, bool speak)
{
	explicit_bzero(job->secret, sizeof(job->secret));
	explicit_bzero(&job->stream, sizeof(job->stream));
	if (speak)
		job_report(job, ok);
}
