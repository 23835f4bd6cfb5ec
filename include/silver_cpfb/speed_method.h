/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the speed module and cpbench must do alike for their figures to compare:
 * the clock, the messages and the keys.  Builds in the kernel and in user space.
 */
#ifndef SPEED_METHOD_H
#define SPEED_METHOD_H

#include "speed_arch.h"

#define SPEED_PROC_NAME		"driver/silver_cpfb_speed"

#define SPEED_MAX_SIZE		(16U << 20)
#define SPEED_MAX_AD		(1U << 20)
#define SPEED_MAX_BATCH		128U
#define SPEED_MAX_TOTAL		(64U << 20)	/* batch x (size + AD) */
#define SPEED_MAX_KEY		256U
#define SPEED_MAX_IV		64U
#define SPEED_MAX_TAG		64U
#define SPEED_MAX_CALLS		(1U << 24)

/* Each message starts a cache line. */
#define SPEED_ALIGN		64

/* The clock */

/* After light work, Zen 3 holds its vector units back for up to this long. */
#define SPEED_WARM_UP_NS	2000000

/**
 * struct speed_time - one timed run
 * @ticks: its length
 * @chain: speed_chain() just before it and just after it, if asked for
 */
struct speed_time {
	u64 ticks;
	u64 chain[2];
};

static inline void speed_start(struct speed_time *time, bool chain)
{
	time->chain[0] = chain ? speed_chain() : 0;
	time->ticks = speed_ticks();
}

static inline void speed_stop(struct speed_time *time, bool chain)
{
	time->ticks = speed_ticks() - time->ticks;
	time->chain[1] = chain ? speed_chain() : 0;
}

/*
 * The shorter of the two chains.  If the clock's rate changed between them, this assumes the
 * higher rate, and so counts too many cycles rather than too few.
 */
static inline u64 speed_chain_ticks(const struct speed_time *time)
{
	return time->chain[time->chain[1] < time->chain[0]];
}

/* The layouts; docs/measuring.md describes them. */

enum speed_layout { SPEED_LINEAR, SPEED_DISK, SPEED_ESP, SPEED_FRAGS, SPEED_NR_LAYOUTS };

static const char *const speed_layout_names[] = { "linear", "disk", "esp", "frags" };

static inline const char *speed_layout_name(enum speed_layout layout)
{
	return speed_layout_names[layout];
}

static inline bool speed_is_packet_layout(enum speed_layout layout)
{
	return layout == SPEED_ESP || layout == SPEED_FRAGS;
}

/* No sector or packet is longer, so only the linear layout takes more. */
#define SPEED_MAX_CALLER_SIZE	65536U
#define SPEED_SECTOR_NUMBER	8U
/* The SPI, the sequence number and the IV. */
#define SPEED_ESP_AD		16U

/* The bytes of AD that an AEAD gets in @layout, if @wanted were asked for. */
static inline u32 speed_layout_ad(enum speed_layout layout, u32 iv_size, u32 wanted)
{
	if (layout == SPEED_DISK)
		return SPEED_SECTOR_NUMBER + iv_size;
	return layout == SPEED_LINEAR || wanted ? wanted : SPEED_ESP_AD;
}

/* The messages */

/* In place of a size: the shuffled packet mix. */
#define SPEED_SHUFFLED		0
#define SPEED_MIX_SIZES		4
#define SPEED_MIX_PACKETS	128

/* The designers' mix: each size's share of the bytes, and the packets that make it up. */
static const struct {
	u32 size, percent, packets;
} speed_mix[SPEED_MIX_SIZES] = {
	{ 44, 5, 67 }, { 552, 15, 16 }, { 576, 20, 21 }, { 1500, 60, 24 },
};

/*
 * Fills @lens with the lengths of the messages of one call, and returns their number.
 * The layouts that work in place get at least two messages.  A single one would have to
 * wait for the output of its previous call, which a real caller's messages never do.
 */
static inline u32 speed_lengths(u32 lens[SPEED_MIX_PACKETS], u32 size, u32 batch,
				enum speed_layout layout)
{
	u32 seed = 1, n = 0, i, j, k;

	if (size != SPEED_SHUFFLED) {
		while (n < batch || (n < 2 && layout != SPEED_LINEAR))
			lens[n++] = size;
		return n;
	}
	for (i = 0; i < SPEED_MIX_SIZES; i++) {
		for (j = 0; j < speed_mix[i].packets; j++, n++) {
			seed = seed * 1664525 + 1013904223;
			k = (seed >> 16) % (n + 1);
			if (k != n)
				lens[n] = lens[k];
			lens[k] = speed_mix[i].size;
		}
	}
	return n;
}

/* Word number @index of all plaintext, AD, keys and IVs. */
static inline u64 speed_pattern(u64 index)
{
	return (index + 1) * 0x9e3779b97f4a7c15ULL;
}

static inline void speed_pattern_bytes(u8 *buf, u32 len, u32 seed)
{
	while (len--)
		buf[len] = speed_pattern(seed + len) >> 56;
}

static inline void speed_make_iv(u8 iv[SPEED_MAX_IV])
{
	speed_pattern_bytes(iv, SPEED_MAX_IV, 1000);
	iv[0] = 3;	/* CCM reads this as a length field of four bytes. */
}

/* The names */

/*
 * Whether @alg is an IV generator, through which an SA reaches its AEAD.  It writes the IV
 * into the packet, between the AD and the payload.
 */
static inline bool speed_is_generator(const char *alg)
{
	return !strncmp(alg, "seqiv(", 6) || !strncmp(alg, "ctriv(", 6);
}

/* The length of "pcrypt(" and of "cryptd(". */
#define SPEED_WRAPPER_LEN	7

/*
 * If @name starts with pcrypt(INNER) or cryptd(INNER), returns the length of INNER;
 * otherwise zero.  Unless INNER is a driver's name, a look-up makes the kernel nest such
 * instances until the name is too long, and they outrank the plain driver.
 */
static inline size_t speed_wrapped_len(const char *name)
{
	int depth = 1;
	size_t len;

	if (strncmp(name, "pcrypt(", SPEED_WRAPPER_LEN) &&
	    strncmp(name, "cryptd(", SPEED_WRAPPER_LEN))
		return 0;
	name += SPEED_WRAPPER_LEN;
	for (len = 0; name[len]; len++) {
		depth += (name[len] == '(') - (name[len] == ')');
		if (!depth)
			return len;
	}
	return 0;
}

/* The keys */

/* The sizes to try, in order, when none is given.  The last is zero. */
static inline u32 speed_key_size(unsigned int i)
{
	static const u8 sizes[] = { 16, 32, 24, 20, 36, 19, 8, 64, 48, 28, 0 };

	return sizes[i];
}

/* What authenc() wants before the cipher's key: an rtattr with its length, and the MAC's key. */
#define SPEED_AUTHENC_PREFIX	(8 + 32)

struct speed_key {
	u8 bytes[SPEED_AUTHENC_PREFIX + SPEED_MAX_KEY];
	u32 len;
};

static inline void speed_make_key(struct speed_key *key, const char *alg, u32 size)
{
	const u16 rtattr[2] = { 8, 1 };
	const u8 be32_size[4] = { 0, 0, size >> 8, size };

	key->len = size;
	speed_pattern_bytes(key->bytes, sizeof(key->bytes), 2000);
	if (strstr(alg, "authenc")) {
		memcpy(key->bytes, rtattr, 4);
		memcpy(key->bytes + 4, be32_size, 4);
		key->len += SPEED_AUTHENC_PREFIX;
	}
}

#endif /* SPEED_METHOD_H */
