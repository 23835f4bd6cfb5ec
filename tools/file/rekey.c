// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each chunk is opened and sealed again in memory, and the result replaces the
 * file only when every chunk has been found authentic.
 */
#include <err.h>

#include <openssl/crypto.h>

#include "../common/fail.h"
#include "rekey.h"

struct new_keys {
	uint8_t secret[SECRET_SIZE];
	struct stream stream;
};

static bool find_output_in_place(struct job *job)
{
	if (!S_ISREG(job->in.stat.st_mode))
		return fail("%s is no regular file, so rekey needs -o", job->in.name);
	if (!output_find(&job->out, job->options.input, 0))
		return false;
	return (job->out.drafted && output_is(&job->out, &job->in.stat)) ||
	       fail("%s cannot be replaced by that name, so rekey needs -o", job->in.name);
}

/* Otherwise tonight's backup, if it came in meanwhile, would be replaced by last night's. */
static bool is_still_the_input(const struct job *job)
{
	const struct stat *then = &job->in.stat;
	struct stat now;

	return (!stat(job->out.path, &now) && output_is(&job->out, &now) &&
		!memcmp(&now.st_mtim, &then->st_mtim, sizeof(now.st_mtim))) ||
	       fail("%s changed while it was read; try again when it is at rest", job->in.name);
}

static bool rekey_with(struct job *job, struct new_keys *new)
{
	const struct options *options = &job->options;
	const char *name;
	bool in_place, has_new_key;
	struct header header;

	if (!job_read_key(job) ||
	    !key_file_read(options->new_key, new->secret, SECRET_SIZE, SECRET_SIZE) ||
	    !job_open_input(job, MIN_TRUSTED_SIZE) || !job_check_key_pipe(job, options->new_key))
		return false;
	if (!options->has_cipher && !CRYPTO_memcmp(job->secret, new->secret, SECRET_SIZE))
		return fail("--key and --new-key hold the same key; make a new one with keygen");
	name = job->in.name;
	in_place = !options->has_output || (options->output && job_output_is_input(job));
	if (!(in_place ? find_output_in_place(job) : job_find_output(job, 0)) ||
	    !job_read_header(job))
		return false;

	/* An earlier run may have finished, and been cut off before it could say so. */
	has_new_key = header_open(name, &job->header, HEADER_SIZE, new->secret, &job->stream);
	if (has_new_key)
		memcpy(job->secret, new->secret, SECRET_SIZE);
	if (!job_prepare(job))
		return false;
	new->stream.cipher = options->has_cipher ? options->cipher : job->stream.cipher;
	if (in_place && has_new_key && new->stream.cipher == job->stream.cipher) {
		warnx("%s has the new key already", name);
		return true;
	}

	job->pipeline.reseal = &new->stream;
	if (!header_new(&header, new->stream.cipher, job->stream.chunk_shift, new->secret) ||
	    !header_open(name, &header, HEADER_SIZE, new->secret, &new->stream))
		return false;
	job->header = header;
	if (!job_open_output(job) || !job_run(job) || (in_place && !is_still_the_input(job)) ||
	    !output_commit(&job->out))
		return false;
	if (in_place && job->in.stat.st_nlink > 1)
		warnx("the other hard links of %s still have the old key; rekey them too", name);
	return true;
}

bool rekey(struct job *job)
{
	struct new_keys new = { };
	bool ok = rekey_with(job, &new);

	explicit_bzero(&new, sizeof(new));
	return ok;
}
