// SPDX-License-Identifier: GPL-2.0-only
/* Checks that decryption undoes encryption, with the very requests that will be timed. */
#include <linux/sched.h>
#include <linux/slab.h>

#include "layers.h"

static void set_direction(struct speed_job *job, bool decrypt)
{
	u32 i;

	for (i = 0; i < job->nr_msgs; i++)
		speed_set_lists(job, i, job->msgs[i].src[decrypt], job->msgs[i].dst[decrypt],
				decrypt);
}

static int call_once(struct speed_job *job, bool decrypt)
{
	int err;

	set_direction(job, decrypt);
	err = speed_make_calls(job, 1, decrypt);
	/*
	 * Some drivers, such as CCM's, change the IV, and the next decryption would then fail.
	 * An IV generator changes it too, but decrypts with the one in the message.
	 */
	if (job->aead && !job->generated_iv_size && memcmp(job->msgs[0].iv, job->iv, SPEED_MAX_IV))
		job->restore_iv = true;
	return err;
}

/*
 * Puts the ciphertext where decryption reads it, and destroys the plaintext, so that a
 * decryption that wrote nothing cannot pass.
 */
static int deliver(const struct speed_job *job, const struct speed_msg *msg)
{
	struct scatterlist *sent = msg->dst[0], *received = msg->src[1];
	u32 len = msg->len + job->tag_size, ad = job->spec.ad;
	u8 *bytes;

	if (job->spec.layout == SPEED_LINEAR) {
		sg_zero_buffer(msg->src[0], sg_nents(msg->src[0]), msg->len, ad);
		return 0;
	}
	bytes = kvmalloc(len, GFP_KERNEL_ACCOUNT);
	if (!bytes)
		return -ENOMEM;
	sg_pcopy_to_buffer(sent, sg_nents(sent), bytes, len, ad);
	sg_pcopy_from_buffer(received, sg_nents(received), bytes, len, ad);
	kvfree(bytes);
	return 0;
}

/*
 * Decryption in place leaves the tags and any generated IVs in the plain arena.  This puts
 * the pattern back in their place, so that the whole arena can be compared with it.
 */
static void remove_tags_and_ivs(const struct speed_job *job)
{
	u32 iv_size = job->generated_iv_size, i;

	speed_arena_fill(&job->sealed);
	for (i = 0; i < job->nr_msgs; i++) {
		const struct speed_msg *msg = &job->msgs[i];
		const struct speed_extent *last = &msg->segments[SPEED_MAX_SEGMENTS - 1];
		const struct speed_extent *head = msg->segments[0].len ? &msg->segments[0] : last;

		memcpy(msg->tag, speed_arena_at(&job->sealed, last->pos + last->len - job->tag_size),
		       job->tag_size);
		if (iv_size)
			memcpy(msg->generated_iv,
			       speed_arena_at(&job->sealed, head->pos + job->spec.ad - iv_size),
			       iv_size);
	}
}

/* Encrypts each message SPEED_LAYERS times over, in place: see layers.h. */
static int add_layers(struct speed_job *job)
{
	int err;
	u32 i;

	job->layers = kvcalloc(SPEED_LAYERS * job->nr_msgs, speed_layer_record_size(job),
			       GFP_KERNEL_ACCOUNT);
	if (!job->layers)
		return -ENOMEM;
	for (i = 0; i < job->nr_msgs; i++)
		speed_set_lists(job, i, job->msgs[i].src[1], job->msgs[i].src[1], false);
	while (job->layers_left < SPEED_LAYERS) {
		err = speed_make_calls(job, 1, false);
		if (err)
			return err;
		speed_push_layer(job);
	}
	return 0;
}

/* Leaves the job ready for speed_run(), with only valid ciphertexts to decrypt. */
int speed_round_trip(struct speed_job *job)
{
	bool in_place = job->spec.layout != SPEED_LINEAR;
	int err;
	u32 i;

	speed_arena_fill(&job->plain);
	speed_arena_fill(&job->sealed);
	err = call_once(job, false);
	for (i = 0; i < job->nr_msgs && !err; i++) {
		err = deliver(job, &job->msgs[i]);
		cond_resched();
	}
	err = err ?: call_once(job, true);
	if (err)
		return err;
	if (in_place)
		remove_tags_and_ivs(job);
	if (!speed_arena_intact(&job->plain))
		return -EBADMSG;

	if (in_place && job->spec.decrypt && job->tag_size)
		err = add_layers(job);
	set_direction(job, job->spec.decrypt);
	return err;
}
