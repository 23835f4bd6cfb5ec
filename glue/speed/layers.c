// SPDX-License-Identifier: GPL-2.0-only
/* Saves and restores the layers of encryption that layers.h describes. */
#include "layers.h"

static void copy_messages(const struct speed_job *job, const struct speed_arena *to,
			  const struct speed_arena *from)
{
	u32 i, j;

	for (i = 0; i < job->nr_msgs; i++) {
		for (j = 0; j < SPEED_MAX_SEGMENTS; j++) {
			const struct speed_extent *segment = &job->msgs[i].segments[j];

			memcpy(speed_arena_at(to, segment->pos), speed_arena_at(from, segment->pos),
			       segment->len);
		}
	}
}

/* Records the layer that has just been added.  After the last, it saves the messages too. */
void speed_push_layer(struct speed_job *job)
{
	u32 i;

	for (i = 0; i < job->nr_msgs; i++) {
		u8 *record = speed_layer_record(job, job->layers_left, i);

		memcpy(record, job->msgs[i].tag, job->tag_size);
		if (job->generated_iv_size)
			memcpy(record + job->tag_size, job->msgs[i].generated_iv,
			       job->generated_iv_size);
	}
	if (++job->layers_left == SPEED_LAYERS)
		copy_messages(job, &job->sealed, &job->plain);
}

void speed_restore_layers(struct speed_job *job)
{
	copy_messages(job, &job->plain, &job->sealed);
	job->layers_left = SPEED_LAYERS;
}
