// SPDX-License-Identifier: GPL-2.0-only
#include "crowd.h"
#include "tls.h"

/*
 * An address with many handshakes gives way to one with few, so a flood from elsewhere
 * pushes out only itself.  After that, a handshake that has shown nothing of the key
 * gives way to one that has.
 */
static unsigned int suspicion(const struct session *sessions, const struct session *s)
{
	unsigned int neighbours = 0;

	for (const struct session *other = sessions; other < sessions + MAX_SESSIONS; other++)
		neighbours += other->phase == HANDSHAKE &&
			      same_address(&other->keys.peer, &s->keys.peer);
	return 2 * neighbours + !tls_hello_is_valid(s->ssl);
}

/* Among equals it is the oldest, since the peer finishes its handshake at once. */
struct session *least_promising(struct session sessions[MAX_SESSIONS])
{
	struct session *worst = NULL;
	unsigned int highest = 0;

	for (struct session *s = sessions; s < sessions + MAX_SESSIONS; s++) {
		unsigned int score;

		if (s->phase != HANDSHAKE)
			continue;
		score = suspicion(sessions, s);
		if (!worst || score > highest || (score == highest && s->serial < worst->serial)) {
			worst = s;
			highest = score;
		}
	}
	return worst;
}

bool is_replay(const struct session sessions[MAX_SESSIONS], const struct session *s)
{
	if (s->phase != HANDSHAKE || !tls_hello_is_valid(s->ssl))
		return false;
	for (const struct session *other = sessions; other < sessions + MAX_SESSIONS; other++)
		if (other->phase != UNUSED && other->serial < s->serial &&
		    tls_same_hello(other->ssl, s->ssl))
			return true;
	return false;
}
