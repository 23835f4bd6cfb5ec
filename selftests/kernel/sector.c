// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sectors with a wrong tag, laid out as dm-crypt does it.  A hardware breakpoint
 * looks at the destination after every write, as the fastest reader could.
 */
#include <linux/delay.h>
#include <linux/hw_breakpoint.h>
#include <linux/kprobes.h>
#include <linux/unaligned.h>

#include "test.h"

#define NR_SECTORS	3
#define WATCHED		256	/* the offset of the eight bytes that are watched */

enum manner { ALONE, IN_A_BATCH, NR_MANNERS };

struct sector {
	struct sample s;
	u8 *data;
	struct scatterlist in[4], out[4];
	struct aead_request *req;
};

struct watcher {
	struct sector sectors[NR_SECTORS];
	unsigned int writes, sightings;
	struct kprobe probe;
	const u8 *private;
};

static void on_write(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct watcher *w = event->overflow_handler_context;
	const struct sector *sec = w->sectors;

	w->writes++;
	w->sightings += get_unaligned((u64 *)(sec->data + WATCHED)) ==
			get_unaligned((u64 *)(sec->s.plain + sec->s.ad_len + WATCHED));
}

/* Unless @as_dm_crypt, the sector and its tag share a segment, and nothing protects them. */
static void lay_out(struct scatterlist *sg, struct sector *sec, bool as_dm_crypt)
{
	const struct sample *s = &sec->s;

	sg_init_table(sg, 4);
	sg_set_buf(&sg[0], s->sealed, 8);
	sg_set_buf(&sg[1], s->sealed + 8, s->ad_len - 8);
	sg_set_buf(&sg[2], sec->data, s->len + (as_dm_crypt ? 0 : s->tag_len));
	sg_set_buf(&sg[3], sec->data + s->len, s->tag_len);
}

static int prepare(struct sector *sec, const struct subject *sub, bool as_dm_crypt)
{
	struct sample *s = &sec->s;

	aead_request_free(sec->req);
	sec->req = aead_request_alloc(sub->tfm, GFP_KERNEL);
	if (!sec->req)
		return -ENOMEM;
	memcpy(sec->data, s->sealed + s->ad_len, s->len + s->tag_len);
	sec->data[s->len] ^= 1;
	lay_out(sec->in, sec, as_dm_crypt);
	lay_out(sec->out, sec, as_dm_crypt);
	aead_request_set_callback(sec->req, 0, NULL, NULL);
	aead_request_set_ad(sec->req, s->ad_len);
	aead_request_set_crypt(sec->req, sec->in, sec->out, s->len + s->tag_len, s->iv);
	return 0;
}

static bool all_fail(struct watcher *w, enum manner how, bool no_fpu)
{
	struct aead_request *reqs[NR_SECTORS];
	int i, err, errs[NR_SECTORS];

	if (how == IN_A_BATCH) {
		for (i = 0; i < NR_SECTORS; i++)
			reqs[i] = w->sectors[i].req;
		return batch_call(reqs, errs, NR_SECTORS, true, no_fpu) == NR_SECTORS;
	}
	if (no_fpu)
		fpu_seize();
	err = crypto_aead_decrypt(w->sectors->req);
	return !(no_fpu && fpu_release()) && err == -EBADMSG;
}

static int watch(struct watcher *w, const struct subject *sub, enum manner how, bool no_fpu,
		 bool as_dm_crypt)
{
	int i, err = 0;

	for (i = 0; !err && i < NR_SECTORS; i++)
		err = prepare(&w->sectors[i], sub, as_dm_crypt);
	if (err)
		return err;

	w->writes = 0;
	w->sightings = 0;
	if (!all_fail(w, how, no_fpu) || memchr_inv(w->sectors->data, 0, w->sectors->s.len))
		return wrong("%s: a wrong tag did not give an error and zeroes", sub->driver);
	if (!w->writes || (!as_dm_crypt && !w->sightings))
		return wrong("%s: the watcher is blind", sub->driver);
	if (as_dm_crypt && w->sightings)
		return wrong("%s: unverified plaintext was seen: %u bytes, manner %d, no FPU %d",
			     sub->driver, w->sectors->s.len, how, no_fpu);
	return breathe();
}

static int watch_size(struct watcher *w, const struct subject *sub, u32 len, struct rnd_state *rng)
{
	enum manner how;
	int i, err;

	sample_pick_key(&w->sectors->s, sub->alg, rng);
	for (i = 0; i < NR_SECTORS; i++) {
		struct sample *s = &w->sectors[i].s;

		if (i)
			sample_copy_key(s, &w->sectors->s);
		sample_fill(s, 8 + s->iv_len, len, rng);
		sample_seal(s);
	}

	err = subject_set_key(sub, &w->sectors->s);
	/* The control, which must see plaintext.  With HIGHMEM every short message is copied. */
	if (!err && len == SZ_4K)
		err = watch(w, sub, ALONE, false, false);
	for (how = 0; !err && how < NR_MANNERS; how++)
		err = watch(w, sub, how, false, true) ?: watch(w, sub, how, true, true);
	return err;
}

static int watch_all(struct watcher *w, struct run *run)
{
	struct perf_event *__percpu *events;
	struct perf_event_attr attr;
	struct subject *sub;
	int err = 0;

	hw_breakpoint_init(&attr);
	attr.bp_addr = (unsigned long)w->sectors->data + WATCHED;
	attr.bp_len = HW_BREAKPOINT_LEN_8;
	attr.bp_type = HW_BREAKPOINT_W;
	events = register_wide_hw_breakpoint(&attr, on_write, w);
	if (IS_ERR_VALUE((unsigned long __force)events))
		return (long __force)events;

	for_each_subject(sub, run)
		err = err ?: watch_size(w, sub, 512, &run->rng) ?:
		      watch_size(w, sub, SZ_4K, &run->rng);
	unregister_wide_hw_breakpoint(events);
	return err;
}

/* After a wrong tag the module erases its private buffer, which shows where that is. */
static int on_erase(struct kprobe *probe, struct pt_regs *regs)
{
	container_of(probe, struct watcher, probe)->private =
		(const u8 *)regs_get_kernel_argument(regs, 1);
	return 0;
}

/* Decrypts a forged sector and a good one.  Return: whether the buffer holds the latter. */
static bool leave_plaintext(struct watcher *w)
{
	struct sector *sec = w->sectors;
	const struct sample *s = &sec->s;
	bool left;

	preempt_disable();
	left = all_fail(w, ALONE, false) && w->private && !memchr_inv(w->private, 0, s->len);
	memcpy(sec->data, s->sealed + s->ad_len, s->len + s->tag_len);
	left = left && !crypto_aead_decrypt(sec->req) &&
	       !memcmp(w->private, s->plain + s->ad_len, s->len);
	preempt_enable();
	return left;
}

static int wait_for_wipe(struct watcher *w, struct run *run)
{
	struct sample *s = &w->sectors->s;
	int i, err;

	sample_pick_key(s, run->subjects->alg, &run->rng);
	sample_fill(s, 8 + s->iv_len, SZ_4K, &run->rng);
	sample_seal(s);
	w->probe = (struct kprobe){ .symbol_name = "sc_erase", .pre_handler = on_erase };
	err = subject_set_key(run->subjects, s) ?: prepare(w->sectors, run->subjects, true) ?:
	      register_kprobe(&w->probe);
	if (err)
		return err;
	err = leave_plaintext(w) ? 0 : wrong("the private buffer was not found");
	unregister_kprobe(&w->probe);

	for (i = 0; !err && memchr_inv(w->private, 0, s->len); i++) {
		if (i == 600)
			return wrong("the private buffer keeps its plaintext");
		msleep(50);
	}
	return err;
}

int test_sectors(struct run *run)
{
	struct watcher *w = kzalloc(sizeof(*w), GFP_KERNEL);
	struct sector *sec;
	int err = 0;

	if (!w)
		return -ENOMEM;
	for (sec = w->sectors; !err && sec < w->sectors + NR_SECTORS; sec++) {
		sec->data = kmalloc(SZ_8K, GFP_KERNEL);
		err = sec->data ? sample_init(&sec->s, SZ_8K) : -ENOMEM;
	}

	err = err ?: watch_all(w, run) ?: wait_for_wipe(w, run);

	for (sec = w->sectors; sec < w->sectors + NR_SECTORS; sec++) {
		aead_request_free(sec->req);
		sample_free(&sec->s);
		kfree(sec->data);
	}
	kfree(w);
	return err;
}
