/* SPDX-License-Identifier: GPL-2.0-only */
/* Constant-time AES in portable C, several blocks at a time. */
#ifndef SC_AES_BITSLICE_H
#define SC_AES_BITSLICE_H

#include "block.h"
#include "key.h"

/* Each call works on one block in each slot: four with 64-bit words, two with 32-bit. */
#define SC_SLOTS	(__SIZEOF_LONG__ / 2)

/**
 * struct sc_sliced_key - round keys in the form that the bitsliced rounds use
 * @rk: eight bit planes for each round key
 * @rounds: SC_AES128_ROUNDS or SC_AES256_ROUNDS
 *
 * It serves both directions.  The caller wipes it.  It nearly fills the 1024 bytes that
 * some kernels allow a stack frame, so the function that holds it holds nothing else.
 */
struct sc_sliced_key {
	unsigned long rk[SC_AES256_ROUNDS + 1][8];
	u32 rounds;
};

/* Writes the round keys for a key of @len bytes, 16 or 32; returns the rounds. */
u32 sc_expand_round_keys(u8 rk[][SC_BLOCK_SIZE], const u8 *raw, u32 len);

void sc_slice_key(struct sc_sliced_key *key, const u8 rk[][SC_BLOCK_SIZE], u32 rounds);

/* Sets one round key, with a different value in each slot.  The caller sets @key->rounds. */
void sc_slice_slot_keys(struct sc_sliced_key *key, u32 round, const struct sc_block *rk);

/*
 * XORs a tweak for each of the SC_SLOTS slots into round keys 1, 5 and 9, as Silver
 * requires, in place of the earlier ones.  @added keeps those, and starts as zeroes.
 */
void sc_tweak_key(struct sc_sliced_key *key, unsigned long added[8],
		  const struct sc_block *tweaks);

/* Both arrays have SC_SLOTS blocks, and @out may be @in. */
void sc_encrypt_slots(const struct sc_sliced_key *key, struct sc_block *out,
		      const struct sc_block *in);
void sc_decrypt_slots(const struct sc_sliced_key *key, struct sc_block *out,
		      const struct sc_block *in);

/*
 * Zeroes the caller's @work, and what the functions above have left on the
 * stack below the caller.  Call it once after using them.
 */
void sc_wipe(void *work, size_t len);

/* The same for the holder of a @key, after the function that it gave the key to has returned. */
static __always_inline void sc_wipe_key(struct sc_sliced_key *key)
{
	sc_wipe(key, sizeof(*key));
}

/* Encrypts one block in place, under round keys that are not worth keeping sliced. */
void sc_encrypt_block(const u8 rk[][SC_BLOCK_SIZE], u32 rounds, u8 *block);

#endif /* SC_AES_BITSLICE_H */
