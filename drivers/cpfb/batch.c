// SPDX-License-Identifier: GPL-2.0-only
/* Decrypting a group of AES-CPFB messages: which share a comb, and how each comb starts. */
#include "comb.h"

/*
 * Starting together has a fixed cost, which takes this many messages to pay for.  If
 * they are long enough to need the comb anyway, fewer will do.
 */
#define MIN_TOGETHER		8
#define MIN_TOGETHER_LONG	4
/* Longer AD is faster through absorb, which fills its vectors from one message. */
#define MAX_TOGETHER_AD		(6 * CPFB_PIECE_SIZE)
/* A message that outlasts the others by more bytes is better finished by the serial code. */
#define MAX_TOGETHER_LEAD	2048

/* This is kept in the batch's room. */
struct work {
	struct cpfb_comb comb;
	struct sc_state states[CPFB_COMB_LANES];
	u32 lengths[SC_BATCH_SIZE];
	u8 order[SC_BATCH_SIZE];
};

_Static_assert(sizeof(struct work) <= SC_BATCH_ROOM, "the work must fit");

/* Puts the jobs' numbers in @w->order, longest first, so that a comb's lanes end close together. */
static void sort_jobs(struct work *w, const struct sc_group *g)
{
	unsigned int n = g->n, i, at;

	for (i = 0; i < n; i++) {
		u32 len = g->jobs[i]->msg.len;

		for (at = i; at && w->lengths[at - 1] < len; at--) {
			w->lengths[at] = w->lengths[at - 1];
			w->order[at] = w->order[at - 1];
		}
		w->lengths[at] = len;
		w->order[at] = i;
	}
}

static bool start_together(const struct work *w, const struct sc_group *g, unsigned int first,
			   unsigned int n)
{
	const u32 *lengths = w->lengths + first;
	unsigned int i;

	if (n < MIN_TOGETHER_LONG || !cpfb_ops(g->ops)->derive_lanes)
		return false;
	if (n < MIN_TOGETHER && lengths[1] < CPFB_MIN_LANE_SIZE)
		return false;
	if (lengths[0] - lengths[1] > MAX_TOGETHER_LEAD)
		return false;
	for (i = first; i < first + n; i++)
		if (g->jobs[w->order[i]]->msg.ad_len > MAX_TOGETHER_AD)
			return false;
	return true;
}

/* Wipes only what combs of at most @lanes lanes have used, which spares small batches. */
static void wipe_comb(struct cpfb_comb *comb, const struct sc_impl *impl, unsigned int lanes,
		      bool together)
{
	size_t keys = (comb->rounds + 1) * sizeof(struct cpfb_blocks);

	sc_impl_wipe(impl, comb->rows, lanes * sizeof(comb->rows[0]));
	if (together)
		sc_impl_wipe(impl, comb->rk0, keys);
	sc_impl_wipe(impl, comb->rk1, keys);
	sc_impl_wipe(impl, (u8 *)comb + offsetof(struct cpfb_comb, stream),
		     offsetof(struct cpfb_comb, key) - offsetof(struct cpfb_comb, stream));
}

void cpfb_decrypt_batch(const struct sc_group *g)
{
	unsigned int most = cpfb_ops(g->ops)->lanes, used = 0, first, n;
	struct work *w = (struct work *)g->batch->room;
	bool together = false;

	sort_jobs(w, g);
	w->comb.rounds = g->jobs[0]->aead->key.rounds;
	for (first = 0; first < g->n; first += n) {
		n = g->n - first < most ? g->n - first : most;
		if (start_together(w, g, first, n)) {
			cpfb_comb_together(&w->comb, g, w->order + first, n);
			together = true;
		} else {
			cpfb_comb_in_steps(&w->comb, w->states, g, w->order + first, n);
		}
		if (used < w->comb.lanes)
			used = w->comb.lanes;
	}
	if (used)
		wipe_comb(&w->comb, g->impl, used, together);
}
