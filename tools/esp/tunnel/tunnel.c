// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "../../common/fail.h"
#include "policy.h"
#include "tunnel.h"

#define SECONDS_BETWEEN_STRANGERS 60

/* This clock cannot be set, and it runs on while the machine is suspended. */
static time_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_BOOTTIME, &time);
	return time.tv_sec;
}

void tunnel_block(const struct nets *nets)
{
	policies_set(nets, NULL);
	keys_remove_all(nets);
	warnx("blocked: traffic for %s is dropped while the tunnel is not up",
	      nets->remote.text);
}

/* Logs failure(), but not each time that an attempt fails in the same way. */
static void log_problem(struct tunnel *t, const char *state, const union endpoint *peer)
{
	char problem[sizeof(t->problem)];

	snprintf(problem, sizeof(problem), "%s: %s", describe_address(peer), failure());
	if (strcmp(problem, t->problem))
		warnx("%s: %s", state, problem);
	strcpy(t->problem, problem);
}

/* The policy changes before the SAs go, so that it never names an SA that is missing. */
static void go_down(struct tunnel *t)
{
	t->current = NULL;
	policies_set(&t->options->nets, NULL);
	for_each_session(s, t)
		if (s->phase >= CURRENT)
			session_end(s, &t->totals);
}

static void go_up(struct tunnel *t, struct session *s)
{
	const struct options *options = t->options;

	policies_set(&options->nets, &s->keys);
	if (t->current) {
		warnx("new keys: %s", t->current->stale ?: PEER_ASKED);
		session_retire(t->current);
	} else {
		warnx("up: %s to %s through %s, with %s", options->nets.local.text,
		      options->nets.remote.text, describe(&s->keys.peer), options->cipher->name);
	}
	session_promote(s);
	t->current = s;
	t->keyed_at = now();
	t->problem[0] = '\0';
	t->handshakes++;
}

/* Strangers must not be able to fill the log, but a wrong key may be the peer's mistake. */
static void turn_away(struct tunnel *t, struct session *s, bool wrong_key)
{
	if (wrong_key && now() >= t->quiet_until) {
		log_problem(t, "refused", &s->keys.peer);
		t->quiet_until = now() + SECONDS_BETWEEN_STRANGERS;
	}
	t->strangers++;
	session_end(s, &t->totals);
}

static void act_on(struct tunnel *t, struct session *s, enum outcome outcome)
{
	if (outcome == CONTINUES)
		return;
	if (outcome == READY) {
		go_up(t, s);
	} else if (s == t->current) {
		const union endpoint peer = s->keys.peer;

		t->problem[0] = '\0';
		go_down(t);
		log_problem(t, "down", &peer);
	} else if (s->phase == HANDSHAKE && t->options->command == LISTEN) {
		turn_away(t, s, outcome == WRONG_KEY);
	} else {
		if (s->phase != RETIRED)
			log_problem(t, "no keys", &s->keys.peer);
		session_end(s, &t->totals);
	}
}

static void add_session(struct tunnel *t, int tcp, const union endpoint *peer)
{
	struct session *room = NULL;

	for_each_session(s, t)
		if (s->phase == UNUSED)
			room = s;
	if (!room) {
		room = least_promising(t->sessions);
		if (!room) {
			close(tcp);
			return;
		}
		turn_away(t, room, false);
	}
	if (!session_start(room, t->options, tcp, t->udp, peer))
		log_problem(t, "no keys", peer);
}

void tunnel_accept(struct tunnel *t, int listener)
{
	union endpoint peer = {};
	socklen_t size = sizeof(peer);
	int tcp = accept4(listener, &peer.any, &size, SOCK_NONBLOCK);

	if (tcp >= 0)
		add_session(t, tcp, &peer);
}

static void connect_to_listener(struct tunnel *t)
{
	const union endpoint *peer = &t->options->listener;
	int tcp;

	for_each_session(s, t)
		if (s->phase != UNUSED && s->phase < CURRENT)
			return;

	tcp = open_exempt_socket(peer->any.sa_family, SOCK_STREAM);
	if (connect(tcp, &peer->any, sizeof(*peer)) && errno != EINPROGRESS) {
		set_failure("%m; check this machine's addresses and routes");
		log_problem(t, "no keys", peer);
		close(tcp);
		return;
	}
	add_session(t, tcp, peer);
}

void tunnel_advance(struct tunnel *t, struct session *s)
{
	act_on(t, s, session_advance(s));
	if (t->options->command == LISTEN && is_replay(t->sessions, s))
		turn_away(t, s, false);
}

void tunnel_receive_probe(struct tunnel *t)
{
	union endpoint source = {};
	socklen_t size = sizeof(source);
	struct probe probe;

	if (recvfrom(t->udp, &probe, sizeof(probe), MSG_TRUNC, &source.any, &size) !=
	    sizeof(probe) || t->options->command != LISTEN)
		return;
	for_each_session(s, t)
		act_on(t, s, session_take_probe(s, &probe, &source));
}

void tunnel_tick(struct tunnel *t)
{
	for_each_session(s, t)
		if (s->phase != UNUSED)
			act_on(t, s, session_tick(s));

	if (t->current && now() - t->keyed_at >= t->options->rekey_seconds)
		session_spoil(t->current, "the old ones reached their age limit");
	if (t->options->command == CONNECT && (!t->current || t->current->stale))
		connect_to_listener(t);
}

void tunnel_restore_policies(struct tunnel *t)
{
	if (policies_set(&t->options->nets, t->current ? &t->current->keys : NULL))
		warnx("restored: another program removed this tunnel's policies, and traffic may have passed in clear; use 'down' to remove a tunnel");
}

void tunnel_stop(struct tunnel *t)
{
	go_down(t);
	for_each_session(s, t)
		if (s->phase != UNUSED)
			session_end(s, &t->totals);
}

void tunnel_print_status(struct tunnel *t, FILE *out)
{
	struct counts counts = t->totals;

	for_each_session(s, t) {
		keys_count(&s->keys);
		add_counts(&counts, &s->keys.counts);
	}

	fputs(t->current ? STATE_UP : "state: down\n", out);
	if (t->current) {
		fprintf(out, "peer: %s\n", describe(&t->current->keys.peer));
		fprintf(out, "age of keys: %jd s\n", (intmax_t)(now() - t->keyed_at));
	}
	if (t->problem[0])
		fprintf(out, "problem: %s\n", t->problem);
	fprintf(out, "cipher: %s\n", t->options->cipher->name);
	fprintf(out, "handshakes: %" PRIu64 "\n", t->handshakes);
	fprintf(out, "packets sent: %" PRIu64 "\n", counts.packets[OUT]);
	fprintf(out, "packets received: %" PRIu64 "\n", counts.packets[IN]);
	fprintf(out, "failed tags: %" PRIu64 "\n", counts.failed_tags);
	fprintf(out, "replayed packets: %" PRIu64 "\n", counts.replays);
	fprintf(out, "connections refused: %" PRIu64 "\n", t->strangers);
}
