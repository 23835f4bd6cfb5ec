// SPDX-License-Identifier: GPL-2.0-only
/* Sets each result beside the fastest AES-GCM that was timed under the same conditions. */
#include <math.h>

#include "bench.h"

#define RFC4106_SALT_SIZE	4

static bool is_for_esp(const struct driver *driver)
{
	return strstr(driver->alg, "rfc4106(") || strstr(driver->alg, "esp(");
}

/* The size of the key without ESP's salt, which has 4 bytes unless the cipher is ours. */
static u32 cipher_key_size(const struct series *series)
{
	const struct driver *driver = series->driver;

	if (driver->entry)
		return series->key_size - driver->entry->salt_size;
	return series->key_size - (is_for_esp(driver) ? RFC4106_SALT_SIZE : 0);
}

/* GCM has no batch call, so a batch is compared with single messages, and a burst with a burst. */
static bool is_comparable(const struct series *series, const struct series *gcm)
{
	return is_gcm(gcm->driver->alg) && is_for_esp(gcm->driver) == is_for_esp(series->driver) &&
	       (gcm->via == series->via || (gcm->via->is_library && series->via->is_library)) &&
	       gcm->layout == series->layout && gcm->decrypt == series->decrypt &&
	       (gcm->ad == series->ad || series->layout == SPEED_DISK) &&
	       gcm->threads == series->threads && gcm->burst == series->burst &&
	       gcm->batch == (series->burst ? series->batch : 1);
}

/* The highest ratio is the one to the fastest GCM.  A NaN is passed over. */
static void keep_highest(struct ratio *ratio, double value, const struct series *gcm)
{
	if (isfinite(value) && (!ratio->gcm || value > ratio->value))
		*ratio = (struct ratio){ value, gcm };
}

/* Returns whether any GCM was comparable. */
static bool compare(const struct bench *bench, struct summary *summary, bool any_key_size)
{
	const struct series *series = &summary->jobs->series;
	bool found = false;

	list_for_each(other, &bench->summaries) {
		const struct series *gcm = &other->jobs->series;

		if (!is_comparable(series, gcm) ||
		    (!any_key_size && cipher_key_size(gcm) != cipher_key_size(series)))
			continue;
		found = true;
		keep_highest(&summary->mix_ratio, summary->mix_cpb_low / other->mix_cpb_low, gcm);
		for (struct job *job = summary->jobs; job < summary->jobs + summary->n; job++) {
			const struct job *rival = summary_job(other, job->size);

			if (rival)
				keep_highest(&job->ratio, job->stats.low / rival->stats.low, gcm);
		}
	}
	return found;
}

/* Records why @gcm is slower than GCM can be on this CPU, if its via knows a reason. */
static void add_caveat(struct bench *bench, const struct series *gcm)
{
	const char *caveat = gcm->via->gcm_caveat ?
			     gcm->via->gcm_caveat(&bench->machine.record.flags) : NULL;

	if (caveat && !has_string(&bench->caveats, caveat))
		list_add(&bench->caveats, caveat);
}

void compare_with_gcm(struct bench *bench)
{
	list_for_each(job, &bench->jobs)
		job->ratio.value = NAN;
	list_for_each(summary, &bench->summaries) {
		summary->mix_ratio.value = NAN;
		/* A cipher such as ChaCha20 has no key of the size that GCM is timed with. */
		if (!compare(bench, summary, false) && !summary->jobs->series.driver->ours)
			compare(bench, summary, true);
	}
	list_for_each(job, &bench->jobs)
		if (job->ratio.gcm && !is_gcm(job->series.driver->alg))
			add_caveat(bench, job->ratio.gcm);
}
