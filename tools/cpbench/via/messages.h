/* SPDX-License-Identifier: GPL-2.0-only */
/* Messages in user space, laid out as the speed module lays them out. */
#ifndef CPBENCH_MESSAGES_H
#define CPBENCH_MESSAGES_H

#include "plan/job.h"

#define MAX_TAG_SIZE	256

/* The error of a round trip in which the same input gave two different tags. */
#define ERR_UNSTEADY	(-ESTALE)

struct session;

/* @plain holds AD and plaintext; @sealed holds AD, ciphertext and tag. */
struct message {
	u8 *plain;
	u8 *sealed;
	u32 len;
};

/*
 * The first half of @memory holds the plain messages, and the second the sealed ones.  It is
 * kept from one job to the next, so that no sample pays for page faults.
 */
struct messages {
	struct message at[SPEED_MIX_PACKETS];
	u32 n;
	u32 tag_size;
	struct speed_key key;
	u8 iv[SPEED_MAX_IV];
	u64 *memory;
	size_t capacity;
	size_t words;	/* in use in each half of @memory */
};

typedef int crypt_fn(struct session *session, const struct message *msg, bool decrypt);

int messages_lay_out(struct messages *messages, const struct job *job, u32 tag_size);
void messages_free(struct messages *messages);
int messages_round_trip(struct session *session, crypt_fn *crypt);

#endif /* CPBENCH_MESSAGES_H */
