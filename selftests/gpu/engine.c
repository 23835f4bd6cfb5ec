// SPDX-License-Identifier: GPL-2.0-only
/* The OpenCL engine against the reference, on whichever device the environment selects. */
#include <stdlib.h>

#include "../../tools/file/gpu/device.h"
#include "../lib/ktap.h"
#include "../reference/mismatch.h"
#include "../reference/random.h"
#include "spy.h"

#define SMALL		(1 << MIN_CHUNK_SHIFT)

/* One direction of one file, with a single worker. */
struct side {
	struct stream stream;
	struct engine *engine;
	struct worker *worker;
};

/* A run as the reference sees it.  Both copies are laid out like a worker's buffer. */
struct sample {
	struct run run;
	size_t size;
	uint8_t *plain, *sealed;
};

static struct side sealer, opener;
static char why[ENGINE_WHY_SIZE];

static void begin_file(unsigned int chunk_shift)
{
	struct side *sides[] = { &sealer, &opener };

	sealer.stream = (struct stream){ .cipher = FILE_SILVER, .chunk_shift = chunk_shift };
	random_fill(sealer.stream.key, sizeof(sealer.stream.key));
	opener.stream = sealer.stream;
	opener.stream.decrypt = true;
	for (int i = 0; i < 2; i++) {
		sides[i]->engine = gpu_engine.open(&sides[i]->stream, why);
		sides[i]->worker = sides[i]->engine ? gpu_engine.add_worker(sides[i]->engine, why) : NULL;
		if (!sides[i]->worker) {
			printf("Bail out! %s\n", why);
			exit(1);
		}
	}
}

static void end_file(void)
{
	gpu_engine.remove_worker(sealer.worker);
	gpu_engine.remove_worker(opener.worker);
	if (!gpu_engine.close(sealer.engine, why) || !gpu_engine.close(opener.engine, why)) {
		printf("Bail out! %s\n", why);
		exit(1);
	}
}

static struct sample make_sample(struct run run)
{
	const struct stream *stream = &sealer.stream;
	struct sample s = { .run = run, .size = run.count * chunk_stride(stream) };
	uint8_t nonce[MAX_NONCE_SIZE];
	struct ref_params p = { REF_SILVER, stream->key, nonce, .key_len = 16, .nonce_len = 16 };

	describe("%zu chunks of 2^%u from %llu, the %s with %zu bytes", run.count,
		 stream->chunk_shift, (unsigned long long)run.first,
		 run.ends_file ? "file's last" : "final", run.final_len);
	s.plain = malloc(2 * s.size);
	random_fill(s.plain, s.size);
	s.sealed = memcpy(s.plain + s.size, s.plain, s.size);
	for (size_t i = 0; i < run.count; i++) {
		size_t at = i * chunk_stride(stream), len = chunk_len(stream, &run, i);

		chunk_nonce(stream, &run, i, nonce);
		ref_encrypt(&p, s.plain + at, s.sealed + at, len, s.sealed + at + len);
		memcpy(s.plain + at + len, s.sealed + at + len, TAG_SIZE);
	}
	return s;
}

/* Whether @side turns @in into @want, gaps included, and finds @good chunks before a bad one. */
static bool gives(const struct side *side, struct sample *s, const uint8_t *in,
		  const uint8_t *want, size_t good)
{
	ssize_t got;

	s->run.buffer = memcpy(side->worker->buffer, in, s->size);
	if (!side->stream.decrypt) {
		for (size_t i = 0; i < s->run.count; i++)
			memset(chunk_data(&side->stream, &s->run, i) +
			       chunk_len(&side->stream, &s->run, i), 0x55, TAG_SIZE);
	}
	got = gpu_engine.crypt(side->worker, &s->run, why);
	if (got != (ssize_t)good)
		return fail(got < 0 ? why : "the count of good chunks is wrong");
	return same(side->stream.decrypt ? "plaintext" : "ciphertext", s->run.buffer, want, s->size);
}

static bool both_ways(uint64_t first, size_t count, size_t final_len, bool ends_file)
{
	struct sample s = make_sample((struct run){ NULL, first, count, final_len, ends_file });
	bool ok = gives(&sealer, &s, s.plain, s.sealed, count) &&
		  gives(&opener, &s, s.sealed, s.plain, count);

	free(s.plain);
	return ok;
}

/* Lengths on both sides of a block, of a row of work-items, and of a chunk. */
static bool lengths(void)
{
	static const size_t edges[] = { 17, 512, 1024, SMALL - 17 };
	bool ok = true;

	for (size_t i = 0; i < sizeof(edges) / sizeof(*edges); i++) {
		for (size_t len = edges[i] - 17; ok && len <= edges[i] + 17; len++)
			ok = both_ways(0, 1 + i % 2, len, true);
	}
	return ok;
}

static bool numbers(void)
{
	return both_ways(254, 3, SMALL, false) && both_ways(UINT32_MAX, 2, SMALL, true) &&
	       both_ways(0x0123456789abcdef, 2, 5, true);
}

static bool chunk_sizes(void)
{
	static const unsigned int shifts[] = { 13, 14, 15, DEFAULT_CHUNK_SHIFT, MAX_CHUNK_SHIFT };
	bool ok = true;

	for (size_t i = 0; ok && i < sizeof(shifts) / sizeof(*shifts); i++) {
		begin_file(shifts[i]);
		ok = both_ways(7, shifts[i] < MAX_CHUNK_SHIFT ? 3 : 1, (1 << shifts[i]) - 1000, true);
		end_file();
	}
	return ok;
}

/* Flips a bit at @offset in @chunk of three, and in the last chunk's tag too if @twice. */
static bool refuses(size_t chunk, size_t offset, bool twice)
{
	const struct stream *stream = &opener.stream;
	struct sample s = make_sample((struct run){ NULL, 0, 3, 100, true });
	bool ok;

	for (size_t i = chunk; i < 3; i++) {
		size_t at = i * chunk_stride(stream), len = chunk_len(stream, &s.run, i);

		if (i != chunk && !(twice && i == 2))
			continue;
		s.sealed[at + (i == chunk ? offset : len)] ^= 1 << random_below(8);
		memset(s.plain + at, 0, len);
		memcpy(s.plain + at + len, s.sealed + at + len, TAG_SIZE);
	}
	ok = gives(&opener, &s, s.sealed, s.plain, chunk);
	free(s.plain);
	return ok;
}

static bool forgeries(void)
{
	bool ok = refuses(0, 0, false) && refuses(1, SMALL - 1, false) && refuses(2, 99, false) &&
		  refuses(0, 2000, true);

	for (size_t i = 0; ok && i < TAG_SIZE; i++)
		ok = refuses(1, SMALL + i, false) && refuses(2, 100 + i, false);
	return ok;
}

static bool failed_allocations(void)
{
	for (unsigned int n = 1; ; n++) {
		struct worker *worker;

		describe("allocation %u fails", n);
		spy.fail_in = n;
		*why = '\0';
		worker = gpu_engine.add_worker(sealer.engine, why);
		if (worker)
			gpu_engine.remove_worker(worker);
		if (spy.fail_in) {
			spy.fail_in = 0;
			return n > 1 && worker;
		}
		if (worker || !strstr(why, "free some memory"))
			return fail("the failure was not reported");
	}
}

static bool failed_launches(void)
{
	struct run run = { opener.worker->buffer, 0, 1, 100, true };

	for (unsigned int n = 1; n <= 3; n++) {
		describe("launch %u fails", n);
		spy.fail_in = n;
		*why = '\0';
		if (gpu_engine.crypt(opener.worker, &run, why) != -1 ||
		    !strstr(why, "could not decrypt"))
			return fail("the failure was not reported");
	}
	return both_ways(0, 1, 100, true);
}

int main(void)
{
	const struct stream cpfb = { .cipher = FILE_CPFB128, .chunk_shift = DEFAULT_CHUNK_SHIFT };

	ktap_begin();
	ref_init();
	random_seed(13);

	begin_file(MIN_CHUNK_SHIFT);
	printf("# on %s\n", get_device(why)->name);
	ktap_check(lengths(), "a last chunk of any length matches the reference");
	ktap_check(numbers(), "chunk numbers and the last chunk's mark reach the nonce");
	ktap_check(both_ways(0, sealer.engine->run_chunks, SMALL, false), "the longest run matches");
	ktap_check(forgeries(), "bad chunks are erased, and the first is reported");
	ktap_check(failed_launches(), "a kernel that does not start is an error");
	end_file();
	ktap_check(chunk_sizes(), "larger chunks match the reference");
	ktap_check(spy.released && !spy.dirty, "buffers are zeros when they are released");

	begin_file(MIN_CHUNK_SHIFT);
	ktap_check(failed_allocations(), "a lack of memory is an error");
	end_file();
	ktap_check(spy.released == spy.made, "every buffer is released");
	ktap_check(!gpu_engine.open(&cpfb, why) && strstr(why, "only Silver"), "AES-CPFB is refused");
	return ktap_end();
}
