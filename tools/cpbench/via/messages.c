// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "via/via.h"

#define PAGE		4096
#define HUGE_PAGE	(2 << 20)

static size_t round_up(size_t n, size_t unit)
{
	return (n + unit - 1) / unit * unit;
}

void messages_free(struct messages *messages)
{
	free(messages->memory);
	messages->memory = NULL;
	messages->capacity = 0;
}

/* Huge pages are physically contiguous, so they fill the caches evenly. */
static int reserve(struct messages *messages, size_t len)
{
	if (len <= messages->capacity)
		return 0;
	len = round_up(len, HUGE_PAGE);
	messages_free(messages);
	messages->memory = aligned_alloc(HUGE_PAGE, len);
	messages->capacity = messages->memory ? len : 0;
	if (!messages->memory)
		return -ENOMEM;
	madvise(messages->memory, len, MADV_HUGEPAGE);
	return 0;
}

/* Makes the key, the IV and the plaintexts. */
int messages_lay_out(struct messages *messages, const struct job *job, u32 tag_size)
{
	const struct series *series = &job->series;
	u32 lens[SPEED_MIX_PACKETS], extra = series->ad + tag_size;
	size_t half = 0, pos = 0;
	int err;

	messages->n = speed_lengths(lens, job->size, 1, SPEED_LINEAR);
	for (u32 i = 0; i < messages->n; i++)
		half += round_up(lens[i] + extra, SPEED_ALIGN);
	messages->words = half / 8;
	half = round_up(half, PAGE);
	err = reserve(messages, 2 * half);
	if (err)
		return err;

	for (u32 i = 0; i < messages->n; i++) {
		u8 *plain = (u8 *)messages->memory + pos;

		messages->at[i] = (struct message){ plain, plain + half, lens[i] };
		pos += round_up(lens[i] + extra, SPEED_ALIGN);
	}
	for (size_t i = 0; i < messages->words; i++) {
		messages->memory[i] = speed_pattern(i);
		messages->memory[i + half / 8] = speed_pattern(i);
	}
	messages->tag_size = tag_size;
	speed_make_key(&messages->key, series->driver->alg, series->key_size);
	speed_make_iv(messages->iv);
	return 0;
}

/*
 * A cipher that carries state from one message to the next may do more work in each call,
 * and would still open what it sealed.  Its tags give it away.
 */
static int seal_twice(struct session *session, const struct message *msg, crypt_fn *crypt)
{
	const u8 *tag = msg->sealed + session->job->series.ad + msg->len;
	u32 tag_size = session->messages.tag_size;
	int err = crypt(session, msg, false);
	u8 first[MAX_TAG_SIZE];

	if (err || !tag_size || tag_size > sizeof(first))
		return err;
	memcpy(first, tag, tag_size);
	return crypt(session, msg, false) ?: memcmp(first, tag, tag_size) ? ERR_UNSTEADY : 0;
}

/* Checks that decryption undoes encryption, and leaves valid ciphertexts to be timed. */
int messages_round_trip(struct session *session, crypt_fn *crypt)
{
	const struct messages *messages = &session->messages;
	int err;

	list_for_each(msg, messages) {
		err = seal_twice(session, msg, crypt);
		if (err)
			return err;
		memset(msg->plain + session->job->series.ad, 0, msg->len);
		err = crypt(session, msg, true);
		if (err)
			return err;
	}
	for (size_t i = 0; i < messages->words; i++)
		if (messages->memory[i] != speed_pattern(i))
			return -EBADMSG;
	return 0;
}
