// SPDX-License-Identifier: GPL-2.0-only
/* A group of Silver messages: short ones go in pairs, if they are alike. */
#include "../batch.h"
#include "silver.h"

/* Beyond this many bytes of AD and message, a pair is no faster than its two messages. */
#define MAX_PAIRED	256
/* Pairs are sought among this many jobs at a time, so that a vain search stays short. */
#define PAIRING_WINDOW	16

_Static_assert(SC_BATCH_SIZE <= 64, "each job needs a bit of a u64");

static bool are_alike(const struct sc_job *a, const struct sc_job *b)
{
	return a->msg.len == b->msg.len && a->msg.ad_len == b->msg.ad_len && a->aead == b->aead;
}

void silver_batch(const struct sc_group *g)
{
	silver_pair_t *pair = silver_ops(g->ops)->pair[g->dir];
	unsigned int i, j, end;
	u64 paired = 0;

	for (i = 0; i < g->n; i++) {
		const struct sc_job *job = g->jobs[i];
		u64 size = (u64)job->msg.ad_len + job->msg.len;

		if (paired & 1ULL << i)
			continue;

		end = i - i % PAIRING_WINDOW + PAIRING_WINDOW;
		if (end > g->n)
			end = g->n;
		j = pair && size <= MAX_PAIRED ? i + 1 : end;
		while (j < end && (paired & 1ULL << j || !are_alike(job, g->jobs[j])))
			j++;
		if (j == end) {
			sc_group_run_alone(g, i);
			continue;
		}

		sc_pace(g->pacer, 2 * size + SC_MESSAGE_COST);
		pair(&job->aead->key, &job->msg, &g->jobs[j]->msg, g->batch->tags[i],
		     g->batch->tags[j]);
		paired |= 1ULL << j;
	}
}
