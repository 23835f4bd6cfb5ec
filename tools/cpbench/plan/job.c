// SPDX-License-Identifier: GPL-2.0-only
#include "plan/job.h"
#include "via/via.h"

/* Sets @job up, which checks a round trip, and times nothing.  Returns 0 or an error. */
int try_job(const struct job *job)
{
	static struct session session;
	int err;

	session.job = job;
	err = job->series.via->open(&session);
	if (!err && job->series.via->close)
		job->series.via->close(&session);
	return err;
}

bool same_series(const struct series *a, const struct series *b)
{
	return a->via == b->via && !strcmp(a->driver->name, b->driver->name) &&
	       a->layout == b->layout && a->key_size == b->key_size && a->ad == b->ad &&
	       a->threads == b->threads && a->batch == b->batch && a->burst == b->burst &&
	       a->decrypt == b->decrypt && a->rekey == b->rekey;
}

double job_cpb(const struct job *job, enum level level)
{
	return level == LOW ? job->stats.low : job->stats.median;
}

double job_bytes_per_call(const struct job *job)
{
	u32 lens[SPEED_MIX_PACKETS];
	u32 n = speed_lengths(lens, job->size, job->series.batch, job->series.layout);
	double bytes = 0;

	while (n--)
		bytes += lens[n];
	return bytes;
}

double job_message_size(const struct job *job)
{
	return job->size == SPEED_SHUFFLED ? job_bytes_per_call(job) / SPEED_MIX_PACKETS :
					     job->size;
}

double job_evp_share(const struct job *job)
{
	return job->evp_cycles / (job->stats.median * job_message_size(job));
}

const char *direction_name(bool decrypt)
{
	return decrypt ? "decrypt" : "encrypt";
}
