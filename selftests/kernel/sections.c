// SPDX-License-Identifier: GPL-2.0-only
/*
 * Long requests, watched from outside.  The output starts as the complement of
 * the right answer, so a probe on kernel_fpu_end() can see how many bytes each
 * FPU section wrote.  Work on the AD cannot be seen, but it precedes the output
 * and must fit in the sections that have ended by then.
 */
#include <linux/kprobes.h>
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "test.h"

#define FPU_END		(IS_ENABLED(CONFIG_ARM64) ? "kernel_neon_end" : "kernel_fpu_end")

/* As documented: bytes of AD and message together. */
#define SECTION_LIMIT	4608

/* The last sections of a request may be this much slower than the first. */
#define SLOWDOWN_LIMIT	4

/* More than there are lanes, or buffers for sectors. */
#define MAX_TRACKS	20

struct track {
	struct sample s;
	u8 *out;
	const u8 *want;
	u32 written;		/* of the message */
	struct sg_table src, dst;
	struct aead_request *req;
};

struct watch {
	struct kprobe probe;
	struct task_struct *task;
	struct track *tracks;
	unsigned int nr_tracks;
	u32 sections;
	u64 excess;		/* the most by which a section was seen to pass the limit */
	u64 last_end;
	u64 pace[2];		/* least time per KiB in the first and the last eighth */
};

static u32 advance(struct track *t)
{
	u32 before = t->written, high = t->s.len;

	while (t->written < high) {
		u32 mid = t->written + (high - t->written) / 2;

		if (t->out[t->s.ad_len + mid] == t->want[t->s.ad_len + mid])
			t->written = mid + 1;
		else
			high = mid;
	}
	return t->written - before;
}

static void note_pace(struct watch *w, u32 bytes)
{
	const struct track *t = w->tracks;
	u64 now = ktime_get_mono_fast_ns();
	u32 eighth = t->s.len / 8;
	bool late = t->written > eighth;

	if (bytes >= SECTION_LIMIT / 2 && (!late || t->written > 7 * eighth))
		w->pace[late] = min(w->pace[late], div_u64((now - w->last_end) * SZ_1K, bytes));
	w->last_end = now;
}

static int on_fpu_end(struct kprobe *probe, struct pt_regs *regs)
{
	struct watch *w = container_of(probe, struct watch, probe);
	u64 total = 0, allowed;
	struct track *t;
	u32 bytes = 0;

	if (current != w->task || in_serving_softirq())
		return 0;

	for (t = w->tracks; t < w->tracks + w->nr_tracks; t++) {
		bytes += advance(t);
		/* The cipher does not see the IV at the end of ESP's AD. */
		if (t->written)
			total += t->s.ad_len - (t->s.alg->salt_len ? ESP_IV_SIZE : 0) + t->written;
	}
	w->sections++;
	allowed = (u64)w->sections * SECTION_LIMIT;
	if (bytes > SECTION_LIMIT)
		w->excess = max_t(u64, w->excess, bytes - SECTION_LIMIT);
	if (total > allowed)
		w->excess = max(w->excess, total - allowed);
	note_pace(w, bytes);
	return 0;
}

/* One segment if the memory is contiguous, else one for each page. */
static int map(struct sg_table *table, u8 *buf, u32 len)
{
	bool paged = is_vmalloc_addr(buf);
	struct scatterlist *sg;
	int i, err;

	sg_free_table(table);
	err = sg_alloc_table(table, paged ? DIV_ROUND_UP(len, PAGE_SIZE) : 1, GFP_KERNEL);
	if (err)
		return err;
	for_each_sgtable_sg(table, sg, i) {
		if (paged)
			sg_set_page(sg, vmalloc_to_page(buf + i * PAGE_SIZE),
				    min_t(u32, PAGE_SIZE, len - i * PAGE_SIZE), 0);
		else
			sg_set_buf(sg, buf, len);
	}
	return 0;
}

static int track_prepare(struct track *t, const struct subject *sub, bool decrypt)
{
	struct sample *s = &t->s;
	u32 size = s->ad_len + s->len + s->tag_len, i;
	int err;

	t->want = decrypt ? s->plain : s->sealed;
	t->written = 0;
	for (i = 0; i < size; i += sizeof(long)) {
		*(long *)(t->out + i) = ~*(const long *)(t->want + i);
		if (i % SZ_1M == 0)
			cond_resched();
	}

	aead_request_free(t->req);
	t->req = aead_request_alloc(sub->tfm, GFP_KERNEL);
	if (!t->req)
		return -ENOMEM;
	err = map(&t->src, decrypt ? s->sealed : s->plain, size) ?: map(&t->dst, t->out, size);
	aead_request_set_callback(t->req, CRYPTO_TFM_REQ_MAY_SLEEP, NULL, NULL);
	aead_request_set_ad(t->req, s->ad_len);
	aead_request_set_crypt(t->req, t->src.sgl, t->dst.sgl,
			       s->len + (decrypt ? s->tag_len : 0), s->iv);
	return err;
}

static int call(struct watch *w, bool decrypt)
{
	struct aead_request *reqs[MAX_TRACKS];
	int errs[MAX_TRACKS];
	unsigned int i;

	if (w->nr_tracks == 1)
		return (decrypt ? crypto_aead_decrypt : crypto_aead_encrypt)(w->tracks->req);
	for (i = 0; i < w->nr_tracks; i++)
		reqs[i] = w->tracks[i].req;
	return batch_call(reqs, errs, w->nr_tracks, decrypt, false);
}

static int check_watch(const struct watch *w, const struct subject *sub, bool decrypt)
{
	bool generic = !strcmp(sub->driver, sub->alg->generic);
	const struct track *t;

	for (t = w->tracks; t < w->tracks + w->nr_tracks; t++)
		if (memcmp(t->out + t->s.ad_len, t->want + t->s.ad_len,
			   t->s.len + (decrypt ? 0 : t->s.tag_len)))
			return wrong("the output is wrong");
	if (generic != !w->sections)
		return wrong("%u FPU sections", w->sections);
	if (w->excess)
		return wrong("an FPU section passed the limit by %llu bytes", w->excess);
	/* Noise cannot lower a minimum, and a long request has hundreds of samples. */
	if (!generic && w->tracks->s.len >= SZ_1M &&
	    w->pace[1] / SLOWDOWN_LIMIT > w->pace[0])
		return wrong("a KiB took %llu ns at first and %llu ns at last", w->pace[0],
			     w->pace[1]);
	return 0;
}

static int watch_one(struct watch *w, const struct subject *sub, bool decrypt)
{
	const struct sample *s = &w->tracks->s;
	unsigned int i;
	int err = 0;

	for (i = 0; !err && i < w->nr_tracks; i++)
		err = track_prepare(&w->tracks[i], sub, decrypt);
	if (err)
		return err;

	w->sections = 0;
	w->excess = 0;
	memset(w->pace, 0xff, sizeof(w->pace));
	w->last_end = ktime_get_mono_fast_ns();
	w->task = current;
	err = call(w, decrypt);
	w->task = NULL;

	if (err || check_watch(w, sub, decrypt))
		return wrong("%s: %s %u with AD %u, message %u: result %d", sub->driver,
			     decrypt ? "decrypting" : "encrypting", w->nr_tracks, s->ad_len,
			     s->len, err);
	return breathe();
}

struct shape {
	u32 ad_len, len;
};

/* Drivers of one algorithm share an answer if they are named one after another. */
static int watch_shape(struct watch *w, struct run *run, struct shape shape)
{
	const struct algorithm *alg = NULL;
	struct subject *sub;
	struct track *t;
	int err = 0;

	for_each_subject(sub, run) {
		if (err)
			break;
		if (sub->alg != alg) {
			alg = sub->alg;
			sample_pick_key(&w->tracks->s, alg, &run->rng);
			for (t = w->tracks; t < w->tracks + w->nr_tracks; t++) {
				if (t != w->tracks)
					sample_copy_key(&t->s, &w->tracks->s);
				sample_fill(&t->s, shape.ad_len, shape.len, &run->rng);
				sample_seal(&t->s);
			}
		}
		err = subject_set_key(sub, &w->tracks->s) ?: watch_one(w, sub, false) ?:
		      watch_one(w, sub, true);
	}
	return err;
}

static int watch_shapes(struct run *run, unsigned int nr_tracks, const struct shape *shapes,
			unsigned int nr_shapes)
{
	struct watch w = {
		.probe = { .symbol_name = FPU_END, .pre_handler = on_fpu_end },
		.tracks = kcalloc(nr_tracks, sizeof(*w.tracks), GFP_KERNEL),
		.nr_tracks = nr_tracks,
	};
	struct track *t;
	u32 size = 0, i;
	int err = 0;

	if (!w.tracks)
		return -ENOMEM;
	for (i = 0; i < nr_shapes; i++)
		size = max(size, round_up(shapes[i].ad_len + shapes[i].len + 20, sizeof(long)));
	for (t = w.tracks; !err && t < w.tracks + nr_tracks; t++) {
		t->out = sample_buffer(size + TAG_SIZE);
		err = t->out ? sample_init(&t->s, size) : -ENOMEM;
	}

	err = err ?: register_kprobe(&w.probe);
	if (!err) {
		for (i = 0; !err && i < nr_shapes; i++)
			err = watch_shape(&w, run, shapes[i]);
		unregister_kprobe(&w.probe);
	}

	for (t = w.tracks; t < w.tracks + nr_tracks; t++) {
		aead_request_free(t->req);
		sg_free_table(&t->src);
		sg_free_table(&t->dst);
		sample_free(&t->s);
		kvfree(t->out);
	}
	kfree(w.tracks);
	return err;
}

/* One request of COUNT MiB and a bit, in a segment for each page. */
int test_long(struct run *run)
{
	const struct shape shape = { 21, run->count * SZ_1M + 5 };

	return watch_shapes(run, 1, &shape, 1);
}

/* Requests in one segment, around the limit and over it. */
int test_sections(struct run *run)
{
	static const struct shape shapes[] = {
		{ 0, SECTION_LIMIT }, { 0, SECTION_LIMIT + 1 }, { 24, SECTION_LIMIT },
		{ SECTION_LIMIT, 1 }, { 3000, 3000 }, { 13000, 100 }, { 100, 13000 },
	};

	return watch_shapes(run, 1, shapes, ARRAY_SIZE(shapes));
}

int test_batch_sections(struct run *run)
{
	static const struct shape shapes[] = { { 0, 576 }, { 24, 4096 }, { 1000, 20 } };

	return watch_shapes(run, MAX_TRACKS, shapes, ARRAY_SIZE(shapes));
}
