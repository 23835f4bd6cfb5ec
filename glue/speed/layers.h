/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decrypting in place again and again, with a valid tag each time.
 *
 * Decryption in place destroys its ciphertext, and to copy that back before each
 * call would cost a good part of what is being timed.  So each message is first
 * encrypted SPEED_LAYERS times over, and a record of each layer is kept: its tag, and its
 * IV if the transform generated that.  A call then takes off one layer, and needs only that
 * record to be put back.  The whole message is copied back from the sealed arena once in
 * SPEED_LAYERS calls.
 */
#ifndef SPEED_LAYERS_H
#define SPEED_LAYERS_H

#include "job.h"

#define SPEED_LAYERS		64
#define SPEED_USUAL_TAG		16
#define SPEED_USUAL_IV		8

void speed_push_layer(struct speed_job *job);
void speed_restore_layers(struct speed_job *job);

static inline u32 speed_layer_record_size(const struct speed_job *job)
{
	return job->tag_size + job->generated_iv_size;
}

static inline u8 *speed_layer_record(const struct speed_job *job, u32 layer, u32 i)
{
	return job->layers + (layer * job->nr_msgs + i) * speed_layer_record_size(job);
}

/* This is timed, and the compiler makes a copy of constant length without a call. */
static __always_inline void speed_quick_copy(u8 *to, const u8 *from, u32 len, u32 usual_len)
{
	if (likely(len == usual_len))
		memcpy(to, from, usual_len);
	else
		memcpy(to, from, len);
}

/* Makes the messages valid ciphertexts again.  It comes before each call that decrypts. */
static __always_inline void speed_next_layer(struct speed_job *job)
{
	u32 i;

	if (unlikely(!job->layers_left))
		speed_restore_layers(job);
	job->layers_left--;
	for (i = 0; i < job->nr_msgs; i++) {
		const u8 *record = speed_layer_record(job, job->layers_left, i);

		speed_quick_copy(job->msgs[i].tag, record, job->tag_size, SPEED_USUAL_TAG);
		if (job->generated_iv_size)
			speed_quick_copy(job->msgs[i].generated_iv, record + job->tag_size,
					 job->generated_iv_size, SPEED_USUAL_IV);
	}
}

#endif /* SPEED_LAYERS_H */
