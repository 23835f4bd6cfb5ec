// SPDX-License-Identifier: GPL-2.0-only
/*
 * Holds the UDP socket that ESP needs to cross a NAT, as an IKE daemon would.
 *
 * The kernel takes a UDP datagram for ESP only if it arrives at a socket with
 * the option UDP_ENCAP.  It handles those datagrams itself, so no ESP packet
 * passes through this program, which sees only keepalives and strays.
 */
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "endpoint.h"
#include "listen.h"

#define MAX_KEEPALIVE_SECONDS	3600

/*
 * Our keepalive is the non-ESP marker of RFC 3948 with nothing after it.  The
 * kernel would swallow the usual one-byte keepalive, but it passes this one on,
 * and so the peer can tell which address and port the NAT has given us.
 */
static const char keepalive[4];

static void need_endpoint(struct words *w, uint16_t *family, union endpoint *end)
{
	xfrm_address_t address;

	need_address(w, family, &address, NULL);
	*end = make_endpoint(*family, &address, need_positive(w, UINT16_MAX));
}

static int open_socket(const union endpoint *local)
{
	int fd = open_esp_socket(local->any.sa_family);

	if (!bind(fd, &local->any, sizeof(*local)))
		return fd;
	if (errno == EADDRINUSE)
		errx(EXIT_FAILURE, "%s is in use; an IKE daemon or another listener there serves these SAs too, or else choose another port",
		     describe(local));
	err(EXIT_FAILURE, "cannot listen on %s", describe(local));
}

/* Returns a timer that expires at once and then every @seconds. */
static int open_timer(unsigned int seconds)
{
	const struct itimerspec times = { .it_value.tv_nsec = 1, .it_interval.tv_sec = seconds };
	int fd = timerfd_create(CLOCK_BOOTTIME, 0);

	if (fd < 0 || timerfd_settime(fd, 0, &times, NULL))
		err(EXIT_FAILURE, "cannot set a timer");
	return fd;
}

static void send_keepalive(int fd, int timer, const union endpoint *peer)
{
	uint64_t expiries;

	if (read(timer, &expiries, sizeof(expiries)) < 0)
		err(EXIT_FAILURE, "cannot read the timer");
	/* The network may come back, so a failure is no reason to stop. */
	if (sendto(fd, keepalive, sizeof(keepalive), 0, &peer->any, sizeof(*peer)) < 0)
		warn("cannot send a keepalive to %s", describe(peer));
}

/* Reads one datagram, and reports a keepalive whose source is not @last. */
static void receive(int fd, union endpoint *last)
{
	char data[sizeof(keepalive) + 1];
	union endpoint source;
	socklen_t size = sizeof(source);

	memset(&source, 0, sizeof(source));
	if (recvfrom(fd, data, sizeof(data), 0, &source.any, &size) != sizeof(keepalive) ||
	    memcmp(data, keepalive, sizeof(keepalive)) || !memcmp(&source, last, size))
		return;
	*last = source;
	printf("keepalive from %s\n", describe(&source));
}

void run_listen(struct words *w)
{
	struct pollfd sock = { .events = POLLIN }, timer = { .fd = -1, .events = POLLIN };
	union endpoint local = {}, peer = {}, last = {};
	uint16_t family = AF_UNSPEC;
	unsigned int seconds = 0;

	need_endpoint(w, &family, &local);
	if (take(w, "keepalive")) {
		need_endpoint(w, &family, &peer);
		seconds = need_positive(w, MAX_KEEPALIVE_SECONDS);
	}
	if (*w->next)
		reject_word(*w->next);

	/* The tunnel must not go down when the reader of our output goes away. */
	signal(SIGPIPE, SIG_IGN);
	setlinebuf(stdout);

	sock.fd = open_socket(&local);
	if (seconds)
		timer.fd = open_timer(seconds);
	printf("listening on %s\n", describe(&local));

	for (;;) {
		struct pollfd ready[] = { sock, timer };

		if (poll(ready, 2, -1) < 0 && errno != EINTR)
			err(EXIT_FAILURE, "cannot wait for the socket");
		if (ready[0].revents)
			receive(sock.fd, &last);
		if (ready[1].revents)
			send_keepalive(sock.fd, timer.fd, &peer);
	}
}
