// SPDX-License-Identifier: GPL-2.0-only
/* Batches and threads: many messages at once, each with the result that it would get alone. */
#include <err.h>
#include <pthread.h>

#include "calls.h"

#define MAX_COUNT	(2 * SILVER_CPFB_BATCH_SIZE + 20)
#define MAX_LEN		700
#define THREADS		8
/* The stack that musl gives a thread, which is the smallest in common use. */
#define THREAD_STACK	(128 * 1024)

struct sample {
	struct vector *v;
	struct silver_cpfb_key *key;
	size_t tag_len;
};

/* Most are AES-CPFB, so that its lanes fill up. */
static struct sample random_sample(void)
{
	const struct variant *variant = &variants[random_below(8) ? 1 + random_below(2) : 0];
	size_t nonce_len = variant->cipher == REF_SILVER ? 16 : 8 + random_below(8);

	return (struct sample){
		.v = random_vector(variant, nonce_len, random_below(40), random_below(MAX_LEN)),
		.tag_len = 8 + random_below(9),
	};
}

static void free_sample(struct sample *s)
{
	silver_cpfb_key_free(s->key);
	free(s->v);
}

/* @buffer has room for the output, and for the tag after it. */
static struct silver_cpfb_message message_for(const struct sample *s, uint8_t *buffer, bool open,
					      bool in_place)
{
	const struct vector *v = s->v;
	const uint8_t *in = open ? v->sealed : v->plain;

	memset(buffer, FILL, v->len + REF_TAG_SIZE);
	if (open)
		memcpy(buffer + v->len, v->sealed + v->len, s->tag_len);
	if (in_place)
		in = memcpy(buffer, in, v->len);
	return (struct silver_cpfb_message){
		.key = s->key,
		.out = buffer,
		.in = in,
		.len = v->len,
		.nonce = v->params.nonce,
		.nonce_len = v->params.nonce_len,
		.ad = v->params.ad,
		.ad_len = v->params.ad_len,
		.tag = buffer + v->len,
		.result = 1,
	};
}

/* Now and then gives @m a fault, and returns the result that it must get. */
static int spoil(struct silver_cpfb_message *m, bool open)
{
	switch (random_below(16)) {
	case 0:
		m->nonce_len = 7;
		return -EINVAL;
	case 1:
		m->ad_len = SILVER_CPFB_MAX_SIZE + 1UL;
		return -EMSGSIZE;
	case 2:
		*(uint8_t *)m->tag ^= 1;
		return open ? -EBADMSG : 0;
	default:
		return 0;
	}
}

static bool outcome_is(const struct silver_cpfb_message *m, const struct sample *s, bool open,
		       int result)
{
	const struct vector *v = s->v;

	if (!expect(m->result == result))
		return false;
	if (result == -EBADMSG)
		return expect(all_are(m->out, v->len, 0));
	if (result && m->in == m->out)
		return expect(!memcmp(m->out, open ? v->sealed : v->plain, v->len));
	if (result)
		return expect(all_are(m->out, v->len, FILL));
	if (open)
		return expect(!memcmp(m->out, v->plain, v->len));
	return expect(!memcmp(m->out, v->sealed, v->len + s->tag_len));
}

static int run_batch(struct silver_cpfb_message *messages, size_t count, bool open)
{
	return (open ? silver_cpfb_open_batch : silver_cpfb_seal_batch)(messages, count);
}

static bool one_batch(const struct sample samples[], size_t count, bool open, bool with_faults)
{
	static uint8_t buffers[MAX_COUNT][MAX_LEN + REF_TAG_SIZE];
	struct silver_cpfb_message messages[MAX_COUNT];
	int results[MAX_COUNT], first = 0;
	bool ok;

	for (size_t i = 0; i < count; i++) {
		messages[i] = message_for(&samples[i], buffers[i], open, random_below(2));
		results[i] = with_faults ? spoil(&messages[i], open) : 0;
		first = first ?: results[i];
	}
	ok = expect(run_batch(messages, count, open) == first);
	for (size_t i = 0; i < count; i++)
		ok &= outcome_is(&messages[i], &samples[i], open, results[i]);
	return ok;
}

bool mixed_batches(void)
{
	struct sample samples[MAX_COUNT];
	bool ok = true;

	for (size_t i = 0; i < MAX_COUNT; i++) {
		samples[i] = random_sample();
		samples[i].key = key_for(samples[i].v, samples[i].tag_len);
	}
	for (size_t count = 0; ok && count <= MAX_COUNT; count++)
		for (int mode = 0; mode < 4; mode++)
			ok &= one_batch(samples + random_below(MAX_COUNT - count + 1), count,
					mode & 1, mode & 2);
	for (size_t i = 0; i < MAX_COUNT; i++)
		free_sample(&samples[i]);
	return ok;
}

static bool no_memory;
static unsigned int refusals;

/* This takes the place of libc's, for the library too. */
void *malloc(size_t size)
{
	/* The tests' own vectors are smaller than a batch's working memory. */
	if (!no_memory || size < 8192)
		return aligned_alloc(16, (size + 15) & ~15UL);
	refusals++;
	return NULL;
}

bool batches_without_memory(void)
{
	bool ok;

	no_memory = true;
	ok = mixed_batches();
	no_memory = false;
	return ok && expect(refusals);
}

static struct sample shared[THREADS];
static pthread_barrier_t barrier;

/* Makes one of the keys, and then uses all of them.  Returns NULL if anything went wrong. */
static void *thread_main(void *own)
{
	uint8_t buffers[THREADS][MAX_LEN + REF_TAG_SIZE];
	struct silver_cpfb_message messages[THREADS];
	struct sample *sample = own;
	bool ok = true;

	pthread_barrier_wait(&barrier);
	sample->key = key_for(sample->v, sample->tag_len);
	pthread_barrier_wait(&barrier);
	for (int round = 0; ok && round < 2000; round++) {
		bool open = round & 1;

		for (int i = 0; i < THREADS; i++)
			messages[i] = message_for(&shared[i], buffers[i], open, round & 2);
		ok = expect(!run_batch(messages, THREADS, open));
		for (int i = 0; i < THREADS; i++)
			ok &= outcome_is(&messages[i], &shared[i], open, 0);
	}
	return ok ? own : NULL;
}

bool threads_share_keys(void)
{
	pthread_t threads[THREADS];
	pthread_attr_t attributes;
	bool ok = true;
	void *passed;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK);
	pthread_barrier_init(&barrier, NULL, THREADS);
	for (int i = 0; i < THREADS; i++) {
		shared[i] = random_sample();
		if (pthread_create(&threads[i], &attributes, thread_main, &shared[i]))
			errx(1, "cannot start a thread");
	}
	for (int i = 0; i < THREADS; i++)
		ok &= !pthread_join(threads[i], &passed) && passed;
	for (int i = 0; i < THREADS; i++)
		free_sample(&shared[i]);
	return ok;
}
