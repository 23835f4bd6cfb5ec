// SPDX-License-Identifier: GPL-2.0-only
/* --via library: the public calls of libsilver-cpfb, which check the arguments and the tag. */
#include <errno.h>
#include <silver-cpfb.h>

#include "tools/lib/native/cpu.h"
#include "via/via.h"

/* Zero for a cipher that the library does not offer. */
static const enum silver_cpfb_cipher public_ids[SC_NR_CIPHERS] = {
	[SC_SILVER] = SILVER_CPFB_SILVER,
	[SC_CPFB] = SILVER_CPFB_AES_CPFB,
};

/* The library always runs the best implementation, so only that one is listed. */
static const struct catalog *library_catalog(void)
{
	const struct catalog *native = native_catalog();
	static struct catalog catalog;

	list_for_each(p, native)
		if (public_ids[(*p)->cipher->id] &&
		    (*p)->impl == sc_best_impl((*p)->cipher, native_cpu_features()))
			catalog_add(&catalog, *p);
	return &catalog;
}

static int new_key(struct session *session)
{
	const struct series *series = &session->job->series;

	return silver_cpfb_key_new(&session->library_key, public_ids[series->driver->cipher->id],
				   session->messages.key.bytes, series->key_size,
				   SILVER_CPFB_TAG_SIZE);
}

static void library_close(struct session *session)
{
	silver_cpfb_key_free(session->library_key);
}

static int crypt_message(struct session *session, const struct message *msg, bool decrypt)
{
	const struct series *series = &session->job->series;
	u32 ad = series->ad, nonce_len = series->driver->entry->nonce_size;
	const u8 *nonce = session->messages.iv;

	if (series->rekey) {
		int err;

		silver_cpfb_key_free(session->library_key);
		err = new_key(session);
		if (err)
			return err;
	}
	if (decrypt)
		return silver_cpfb_open(session->library_key, msg->plain + ad, msg->sealed + ad,
					msg->len + SILVER_CPFB_TAG_SIZE, nonce, nonce_len,
					msg->sealed, ad);
	return silver_cpfb_seal(session->library_key, msg->sealed + ad, msg->plain + ad, msg->len,
				nonce, nonce_len, msg->plain, ad);
}

static int library_open(struct session *session)
{
	int err = messages_lay_out(&session->messages, session->job, SILVER_CPFB_TAG_SIZE);

	if (err)
		return err;
	err = new_key(session);
	if (err)
		return err == -EINVAL ? -EKEYREJECTED : err;
	err = messages_round_trip(session, crypt_message);
	if (err)
		library_close(session);
	return err;
}

static int library_run(struct session *session, u32 calls, bool chain, struct speed_time *time)
{
	return time_messages(session, calls, chain, time, crypt_message);
}

static const char *library_explain(const struct job *job, int err)
{
	return err == -ELIBBAD ? "the library's code does not give the known answers" : NULL;
}

const struct via via_library = {
	.name = "library",
	.title = "In user space, through libsilver-cpfb",
	.is_library = true,
	.catalog = library_catalog,
	.open = library_open,
	.run = library_run,
	.close = library_close,
	.explain = library_explain,
};
