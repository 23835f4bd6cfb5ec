// SPDX-License-Identifier: GPL-2.0-only
/*
 * Silver on the chunks of a job, in place.  Names as in docs/ciphers.md.
 *
 * Three kernels run in turn: start() derives each chunk's keys,
 * encrypt_blocks() or decrypt_blocks() does its whole blocks, and finish() does
 * the rest and the tag.  Work-items never wait for each other, so the work-groups
 * may have any size, and each kernel ignores items beyond the job's end.
 */
#define TAG_ORDER	0x05a87164392UL

struct state {
	struct round_key r[ROUNDS + 1];
	ulong2 kappa;
	ulong2 ic;
	uint sum[4];
} __attribute__((aligned(128)));

/* This array has a negative size if the host allocates another amount. */
struct size_check {
	char state[sizeof(struct state) == STATE_SIZE ? 1 : -1];
};

static __global ulong2 *chunk_blocks(__global struct job *job, uint chunk)
{
	return (__global ulong2 *)((__global uchar *)(job + 1) + (size_t)chunk * job->stride);
}

static uint chunk_len(__global const struct job *job, uint chunk)
{
	return chunk + 1 == job->count ? job->final_len : job->chunk_size;
}

static ulong2 chunk_nonce(__global const struct job *job, uint chunk)
{
	const ulong n = as_ulong(as_uchar8(job->first + chunk).s76543210);
	const ulong last = job->ends_file && chunk + 1 == job->count;

	return (ulong2)(n << 56, n >> 8 | last << 56);
}

/* The first @len bytes at @p, which need not be aligned, and then zeros. */
static ulong2 load_bytes(__global const uchar *p, uint len)
{
	ulong2 x = 0;

	while (len--)
		x = (ulong2)(x.lo << 8 | p[len], x.hi << 8 | x.lo >> 56);
	return x;
}

static void store_bytes(__global uchar *p, ulong2 x, uint len)
{
	while (len--) {
		*p++ = x.lo;
		x = (ulong2)(x.lo >> 8 | x.hi << 56, x.hi >> 8);
	}
}

static __always_inline void merge_key(__global struct round_key *r, const uint t[WORDS])
{
	uint x[WORDS];

	for_each(i, WORDS)
		x[i] = t[i];
	add_key(x, r);
	store_key(r, x);
}

/* One work-item for each chunk. */
__kernel void start(__global struct job *job, __global struct state *states)
{
	const uint chunk = get_global_id(0);
	__global struct state *st = states + chunk;
	uint key[WORDS];

	if (chunk >= job->count)
		return;

	slice_one(key, (ulong2)(job->key[0], job->key[1]));
	store_key(st->r, key);
#pragma unroll 1
	for (uint round = 1; round <= ROUNDS; round++) {
		next_round_key(key, round);
		store_key(st->r + round, key);
	}

	/* With no tweak, and the round keys of K, TAES is AES. */
	st->kappa = encrypt_block(chunk_nonce(job, chunk), 0, st->r, USUAL_ORDER);

	slice_one(key, st->kappa);
#pragma unroll 1
	for (uint round = 1; round <= ROUNDS; round++) {
		next_round_key(key, round);
		if (round == 9)
			st->ic = unslice_one(key) | 1;
		else
			merge_key(st->r + (round == 1 ? 0 : round), key);
	}
	vstore4((uint4)0, 0, st->sum);
}

/*
 * With n work-items to a chunk, item i takes blocks i, i + n, i + 2n and so on,
 * so that neighbouring items read neighbouring blocks.
 */
static __always_inline void crypt_blocks(__global struct job *job, __global struct state *states,
					 bool decrypt)
{
	const uint items = 1 << job->item_shift, chunk = get_global_id(0) >> job->item_shift;

	if (chunk >= job->count)
		return;

	__global struct state *st = states + chunk;
	__global ulong2 *blocks = chunk_blocks(job, chunk);
	const uint end = chunk_len(job, chunk) / 16;
	const ulong2 advance = st->ic * items;
	uint at = get_global_id(0) & (items - 1);
	ulong2 tweak = st->kappa + st->ic * (at + 1), sum = 0;

#pragma unroll 1
	for (; at < end; at += BLOCKS * items) {
		uint x[WORDS], t[WORDS];
		ulong2 ahead = tweak;

		for_each(i, BLOCKS) {
			ulong2 in = 0;

			if (at + i * items < end) {
				in = blocks[at + i * items];
				sum ^= decrypt ? in + ahead : in;
			}
			put_block(x, i, in);
			put_block(t, i, ahead);
			ahead += advance;
		}
		transpose(x);
		transpose(t);
		if (decrypt)
			decrypt_slices(x, t, st->r);
		else
			encrypt_slices(x, t, st->r, USUAL_ORDER);
		transpose(x);
		for_each(i, BLOCKS) {
			const ulong2 out = get_block(x, i);

			if (at + i * items < end) {
				blocks[at + i * items] = out;
				sum ^= decrypt ? out : out + tweak;
			}
			tweak += advance;
		}
	}
	atomic_xor(st->sum, as_uint4(sum).s0);
	atomic_xor(st->sum + 1, as_uint4(sum).s1);
	atomic_xor(st->sum + 2, as_uint4(sum).s2);
	atomic_xor(st->sum + 3, as_uint4(sum).s3);
}

__kernel void encrypt_blocks(__global struct job *job, __global struct state *states)
{
	crypt_blocks(job, states, false);
}

__kernel void decrypt_blocks(__global struct job *job, __global struct state *states)
{
	crypt_blocks(job, states, true);
}

/* Does the last 1 to 15 of a chunk's @len bytes, and returns what they add to the checksum. */
static ulong2 crypt_rest(__global const struct state *st, __global uchar *data, uint len,
			 bool decrypt)
{
	const uint rest = len % 16;
	const ulong2 tweak = st->kappa + st->ic * (len / 16 + 1);
	const ulong2 z = encrypt_block(len, tweak, st->r, USUAL_ORDER);
	const ulong2 in = load_bytes(data + len - rest, rest);
	const ulong2 mask = rest < 8 ? (ulong2)((1UL << 8 * rest) - 1, 0) :
				       (ulong2)(~0UL, (1UL << 8 * (rest - 8)) - 1);
	ulong2 x = decrypt ? in ^ z : in | (z & ~mask);

	store_bytes(data + len - rest, in ^ z, rest);
	x.hi = x.hi << 8 >> 8 | (ulong)rest << 56;
	return encrypt_block(x, tweak + st->ic, st->r, USUAL_ORDER);
}

/* One work-item for each chunk.  A bad chunk is erased here, so it never reaches the host. */
__kernel void finish(__global struct job *job, __global struct state *states)
{
	const uint chunk = get_global_id(0);

	if (chunk >= job->count)
		return;

	__global const struct state *st = states + chunk;
	__global ulong2 *blocks = chunk_blocks(job, chunk);
	__global uchar *data = (__global uchar *)blocks;
	const uint len = chunk_len(job, chunk);
	ulong2 sum = as_ulong2(vload4(0, st->sum)), tag;

	if (len % 16)
		sum ^= crypt_rest(st, data, len, job->decrypt);
	tag = encrypt_block(sum, st->kappa + (ulong2)(0, len), st->r, TAG_ORDER);
	if (!job->decrypt) {
		store_bytes(data + len, tag, 16);
		return;
	}

	tag ^= load_bytes(data + len, 16);
	if (tag.lo | tag.hi) {
		for (uint i = 0; i < len / 16; i++)
			blocks[i] = 0;
		store_bytes(data + len - len % 16, 0, len % 16);
		atomic_min(&job->good, chunk);
	}
}
