// SPDX-License-Identifier: GPL-2.0-only
/* --via plugin: ciphers from shared objects, through the interface of cpbench-plugin.h. */
#include <errno.h>
#include <stdlib.h>

#include "via/plugin.h"

/* The errors that only a plug-in can cause. */
#define ERR_KEY		(-ENOKEY)
#define ERR_LENGTH	(-EOVERFLOW)
#define ERR_FORGERY	(-EILSEQ)

/* Returns what the plug-in returns. */
static __always_inline long call(struct session *session, const struct message *msg, bool decrypt)
{
	const struct series *series = &session->job->series;
	const struct cpbench_cipher *cipher = series->driver->plugin;
	const struct messages *messages = &session->messages;
	void *state = session->plugin.state;
	u32 ad = series->ad;

	if (series->rekey && cipher->set_key && cipher->set_key(state, messages->key.bytes))
		return -1;
	if (decrypt)
		return cipher->open(state, msg->plain + ad, msg->sealed + ad,
				    session->plugin.sealed_len[msg - messages->at], messages->iv,
				    msg->sealed, ad);
	return cipher->seal(state, msg->sealed + ad, msg->plain + ad, msg->len, messages->iv,
			    msg->plain, ad);
}

static int crypt_bare(struct session *session, const struct message *msg, bool decrypt)
{
	if (call(session, msg, decrypt) >= 0)
		return 0;
	return decrypt ? -EBADMSG : -EINVAL;
}

static int seal_checked(struct session *session, const struct message *msg)
{
	long len = call(session, msg, false);

	if (len < 0)
		return -EINVAL;
	if (len <= msg->len || len > msg->len + session->messages.tag_size)
		return ERR_LENGTH;
	session->plugin.sealed_len[msg - session->messages.at] = len;
	return 0;
}

static bool accepts_with_bit_flipped(struct session *session, const struct message *msg, u8 *byte)
{
	bool accepted;

	*byte ^= 1;
	accepted = call(session, msg, true) >= 0;
	*byte ^= 1;
	return accepted;
}

static int open_checked(struct session *session, const struct message *msg)
{
	u32 ad = session->job->series.ad, tag_size = session->messages.tag_size;
	u32 sealed_len = session->plugin.sealed_len[msg - session->messages.at];
	u8 *sealed = msg->sealed + ad, *plain = msg->plain + ad;
	u8 after_plain[MAX_TAG_SIZE];
	long len;

	/* A cipher that pads may write past the plaintext, where the round trip would notice. */
	memcpy(after_plain, plain + msg->len, tag_size);
	if (accepts_with_bit_flipped(session, msg, sealed + sealed_len - 1) ||
	    accepts_with_bit_flipped(session, msg, sealed))
		return ERR_FORGERY;
	memset(plain, 0, msg->len);
	len = call(session, msg, true);
	memcpy(plain + msg->len, after_plain, tag_size);
	if (len < 0)
		return -EBADMSG;
	return len == msg->len ? 0 : ERR_LENGTH;
}

static int crypt_checked(struct session *session, const struct message *msg, bool decrypt)
{
	return decrypt ? open_checked(session, msg) : seal_checked(session, msg);
}

static int prepare(struct session *session, const struct cpbench_cipher *cipher)
{
	const u8 *key = session->messages.key.bytes;

	if (!cipher->set_key)
		memcpy(session->plugin.state, key, cipher->key_size);
	else if (cipher->set_key(session->plugin.state, key))
		return ERR_KEY;
	return messages_round_trip(session, crypt_checked);
}

static void plugin_close(struct session *session)
{
	free(session->plugin.state);
	plugin_in_use = NULL;
}

static int plugin_open(struct session *session)
{
	const struct series *series = &session->job->series;
	const struct cpbench_cipher *cipher = series->driver->plugin;
	int err;

	if (series->key_size != cipher->key_size)
		return -EKEYREJECTED;
	err = messages_lay_out(&session->messages, session->job, cipher->tag_size) ?:
	      -posix_memalign(&session->plugin.state, SPEED_ALIGN,
			      cipher->set_key ? cipher->state_size : cipher->key_size);
	if (err)
		return err;
	plugin_in_use = series->driver->name;
	err = prepare(session, cipher);
	if (err)
		plugin_close(session);
	return err;
}

static int plugin_run(struct session *session, u32 calls, bool chain, struct speed_time *time)
{
	return time_messages(session, calls, chain, time, crypt_bare);
}

static const char *plugin_obstacle(bool named)
{
	return plugin_catalog()->n ? NULL : "no plug-in is loaded: name one with --plugin";
}

static const char *plugin_explain(const struct job *job, int err)
{
	switch (err) {
	case ERR_KEY:
		return "its set_key function fails, so it is not timed";
	case ERR_LENGTH:
		return "it returns a wrong length: seal and open must return the bytes that they wrote";
	case ERR_FORGERY:
		return "it accepts a forged message, so it is not timed: open must check the tag";
	default:
		return NULL;
	}
}

const struct via via_plugin = {
	.name = "plugin",
	.title = "In user space, through a plug-in",
	.is_library = true,
	.obstacle = plugin_obstacle,
	.catalog = plugin_catalog,
	.open = plugin_open,
	.run = plugin_run,
	.close = plugin_close,
	.explain = plugin_explain,
};
