// SPDX-License-Identifier: GPL-2.0-only
/* silver-cpfb-file: encrypts, decrypts, verifies and rekeys files and pipes. */
#include <stdlib.h>
#include <unistd.h>

#include "../common/fail.h"
#include "job.h"
#include "rekey.h"

static bool encrypt_or_decrypt(struct job *job)
{
	return job_open_input(job, MIN_TRUSTED_SIZE) && job_find_output(job, 0) &&
	       job_get_header(job) && job_prepare(job) && job_open_output(job) && job_run(job) &&
	       output_commit(&job->out) &&
	       (!job->options.salvage || salvage_verdict(&job->salvage, true));
}

static bool verify_one(struct job *job)
{
	bool ok = job_open_input(job, MIN_TRUSTED_SIZE) && job_get_header(job) &&
		  job_prepare(job) && job_run(job) && salvage_verdict(&job->salvage, false);

	input_close(&job->in);
	return ok;
}

/* Each file gets its own message, and a bad one does not keep the others from being checked. */
static bool verify(struct job *job)
{
	struct options *options = &job->options;
	bool all = true;

	if (!job_read_key(job)) {
		job_report(job, false);
		return false;
	}
	for (int i = 0; i < options->input_count; i++) {
		bool ok;

		options->input = options->inputs[i];
		ok = verify_one(job);
		job_report(job, ok);
		all &= ok;
	}
	return all;
}

static bool run_command(struct job *job)
{
	switch (job->options.command) {
	case COMMAND_ENCRYPT:
	case COMMAND_DECRYPT:
		return encrypt_or_decrypt(job);
	case COMMAND_VERIFY:
		return verify(job);
	case COMMAND_REKEY:
		return rekey(job);
	default:
		return job_small_command(job);
	}
}

int main(int argc, char **argv)
{
	struct job job;
	bool parsed = job_init(&job, argc, argv);
	bool ok = parsed && run_command(&job);

	job_end(&job, ok, !parsed || job.options.command != COMMAND_VERIFY);
	return ok ? EXIT_SUCCESS : parsed ? EXIT_FAILURE : EXIT_USAGE;
}
