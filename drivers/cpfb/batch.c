// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decrypting a group of AES-CPFB messages.
 *
 * Each step is done for all messages before the next step, so that the CPU can
 * overlap their chains of AES rounds.  The bulk of the work goes through a comb.
 */
#include "../batch.h"
#include "comb.h"

_Static_assert(sizeof(struct cpfb_comb) <= SC_BATCH_ROOM, "the comb must fit");
_Static_assert(CPFB_COMB_LANES >= SC_GROUP_SIZE, "each job needs a lane");
_Static_assert(CPFB_COMB_STEP_SIZE <= SC_SECTION_SIZE, "a comb's step must fit a section");

/* A message shorter than this is done before it would be set up in a lane. */
#define MIN_LANE_SIZE	(8 * CPFB_PIECE_SIZE)

/* Puts the jobs that deserve a lane in @order, longest first.  Returns their number. */
static unsigned int choose_lanes(const struct sc_group *g, u8 order[SC_GROUP_SIZE])
{
	unsigned int n = 0, i, at;

	for (i = 0; i < g->n; i++) {
		u32 len = g->jobs[i]->msg.len;

		if (len < MIN_LANE_SIZE)
			continue;
		for (at = n++; at && g->jobs[order[at - 1]]->msg.len < len; at--)
			order[at] = order[at - 1];
		order[at] = i;
	}
	return n;
}

/* Decrypts whole pieces of two or more jobs, and notes in @done how many bytes of each. */
static void run_comb(const struct sc_group *g, const u8 *order, unsigned int n, u32 *done)
{
	struct cpfb_comb *comb = (struct cpfb_comb *)g->batch->room;
	/* Once the longest message is alone, the serial code is faster. */
	u32 most = g->jobs[order[1]]->msg.len;
	unsigned int lane;

	comb->live = 0;
	for (lane = 0; lane < n; lane++) {
		unsigned int i = order[lane];
		const struct sc_msg *msg = &g->jobs[i]->msg;
		u32 pieces = (lane ? msg->len : most) / CPFB_PIECE_SIZE;

		done[i] = pieces * CPFB_PIECE_SIZE;
		cpfb_comb_add(comb, cpfb_state(&g->batch->states[i]), msg->src, msg->dst, pieces);
	}
	while (comb->live) {
		sc_pace(g->pacer, comb->live * CPFB_COMB_PIECES * CPFB_PIECE_SIZE);
		cpfb_comb_step(comb, cpfb_ops(g->ops)->decrypt_lanes);
	}
	sc_impl_wipe(g->impl, comb, sizeof(*comb));
}

void cpfb_decrypt_batch(const struct sc_group *g)
{
	u32 done[SC_GROUP_SIZE] = {};
	u8 order[SC_GROUP_SIZE];
	unsigned int lanes = choose_lanes(g, order), i;

	for (i = 0; i < g->n; i++)
		sc_group_start(g, i);
	for (i = 0; i < g->n; i++)
		sc_group_absorb(g, i);
	if (lanes > 1)
		run_comb(g, order, lanes, done);
	for (i = 0; i < g->n; i++)
		sc_group_crypt(g, i, done[i]);
	for (i = 0; i < g->n; i++)
		sc_group_finish(g, i);
}
