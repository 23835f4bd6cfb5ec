// SPDX-License-Identifier: GPL-2.0-only
/*
 * No secret may be left on the stack or in a batch's memory.
 *
 * The same work is done twice, on a stack of its own, with different keys and
 * data.  Whatever it leaves behind must be the same both times.
 */
#include <ucontext.h>

#include "each.h"

#define MAX_LEN		1700
#define MAX_JOBS	(CPFB_COMB_LANES + 2)

static struct traces {
	struct sc_batch batch;
	u8 stack[32768] __aligned(64);
} traces, first_traces;

static u8 key[SC_MAX_KEY_SIZE], text[MAX_JOBS][MAX_LEN], tags[MAX_JOBS][SC_TAG_SIZE];
static struct sc_job jobs[MAX_JOBS];
static const struct subject *subject;
static struct sc_aead aead;
static unsigned int nr_jobs;

static void set_key(void)
{
	sc_set_key(&aead, subject->cipher, subject->impl, key, subject->variant->key_len);
}

static void seal_one(void)
{
	sc_seal(&aead, &jobs[0].msg, tags[0], SC_MIN_TAG_SIZE);
}

/* The tag is wrong, so the right one is a secret too. */
static void open_one(void)
{
	sc_open(&aead, &jobs[0].msg, tags[0], SC_TAG_SIZE);
}

static void seal_batch(void)
{
	sc_run_batch(&traces.batch, jobs, nr_jobs, SC_ENCRYPT, NULL);
}

static void open_batch(void)
{
	sc_run_batch(&traces.batch, jobs, nr_jobs, SC_DECRYPT, NULL);
}

static void planted_leak(void)
{
	struct sc_key copy = aead.key;

	__asm__ __volatile__("" : : "r"(&copy) : "memory");
}

static void run(void (*work)(void))
{
	static ucontext_t caller, callee;

	random_fill(key, sizeof(key));
	random_fill(text[0], sizeof(text));
	memset(tags, 0x5a, sizeof(tags));	/* A tag that comes with a message is no secret. */
	set_key();
	memset(&traces, 0, sizeof(traces));

	/* Every run starts with the same registers, since its functions may save them. */
	if (!callee.uc_link)
		getcontext(&callee);
	callee.uc_link = &caller;
	callee.uc_stack = (stack_t){ .ss_sp = traces.stack, .ss_size = sizeof(traces.stack) };
	makecontext(&callee, work, 0);
	swapcontext(&caller, &callee);
}

static bool leaves_secret(void (*work)(void), u32 ad_len, u32 len)
{
	static const u8 nonce[SC_MAX_NONCE_SIZE], ad[MAX_LEN];

	for (unsigned int i = 0; i < MAX_JOBS; i++)
		jobs[i] = (struct sc_job){
			.aead = &aead,
			.msg = { nonce, ad, text[i], text[i], nonce_size(subject, 4), ad_len, len },
			.tag = tags[i],
			.tag_len = SC_TAG_SIZE,
		};
	run(work);	/* The dynamic linker works during a first run. */
	run(work);
	first_traces = traces;
	run(work);
	return memcmp(&traces, &first_traces, sizeof(traces));
}

static bool is_clean(const char *name, void (*work)(void))
{
	static const u32 lengths[] = { 0, 7, 44, 64, 200, 552, MAX_LEN };
	const unsigned int n = sizeof(lengths) / sizeof(*lengths);

	for (unsigned int i = 0; i < n * n; i++) {
		describe("%s %s %s: AD %u, message %u", subject->impl->label,
			 subject->variant->name, name, lengths[i / n], lengths[i % n]);
		if (leaves_secret(work, lengths[i / n], lengths[i % n]))
			return fail("a secret is left behind");
	}
	return true;
}

/* The comb wipes only the lanes that it has used, and the last size takes a second comb. */
static bool batches_are_clean(void)
{
	static const unsigned int sizes[] = { 3, 5, MAX_JOBS };

	for (unsigned int i = 0; i < sizeof(sizes) / sizeof(*sizes); i++) {
		nr_jobs = sizes[i];
		if (!is_clean("seal", seal_batch) || !is_clean("open", open_batch))
			return false;
	}
	return true;
}

static void test_subject(const struct subject *s)
{
	subject = s;
	ktap_check(is_clean("key", set_key) && is_clean("seal", seal_one) &&
		   is_clean("open", open_one), "%s %s leaves no secret on the stack",
		   s->impl->label, s->variant->name);
	ktap_check(batches_are_clean(), "%s %s leaves no secret in a batch", s->impl->label,
		   s->variant->name);
	if (s->impl == &sc_generic)
		ktap_check(leaves_secret(planted_leak, 0, 0), "%s: a planted leak is caught",
			   s->variant->name);
}

int main(void)
{
	random_seed(1);
	ktap_begin();
	test_each_subject(test_subject);
	return ktap_end();
}
