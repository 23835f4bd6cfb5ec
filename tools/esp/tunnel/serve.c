// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <unistd.h>

#include "../netlink.h"
#include "control.h"
#include "serve.h"
#include "tunnel.h"

/* The entries of the array for poll().  Those of the sessions come last. */
enum { SIGNALS, CONTROL, TIMER, XFRM, UDP, LISTENER, SESSIONS };

static int open_signals(void)
{
	sigset_t set;
	int fd;

	sigemptyset(&set);
	sigaddset(&set, SIGHUP);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	/* Under nohup, a hang-up must stay ignored, which a blocked signal is not. */
	if (signal(SIGHUP, SIG_IGN) == SIG_IGN)
		sigdelset(&set, SIGHUP);
	fd = signalfd(-1, &set, 0);
	if (fd < 0 || sigprocmask(SIG_BLOCK, &set, NULL))
		err(EXIT_FAILURE, "cannot watch for signals");
	return fd;
}

static int open_timer(void)
{
	const struct itimerspec times = { .it_value.tv_nsec = 1, .it_interval.tv_sec = 1 };
	int fd = timerfd_create(CLOCK_BOOTTIME, 0);

	if (fd < 0 || timerfd_settime(fd, 0, &times, NULL))
		err(EXIT_FAILURE, "cannot set a timer");
	return fd;
}

/* At boot the address is not there yet.  Returns whether it is. */
static bool bind_early(int fd, const union endpoint *end, const char *protocol)
{
	const int on = 1;

	if (!bind(fd, &end->any, sizeof(*end)))
		return true;
	if (errno == EADDRNOTAVAIL && !setsockopt(fd, IPPROTO_IP, IP_FREEBIND, &on, sizeof(on)) &&
	    !bind(fd, &end->any, sizeof(*end)))
		return false;
	if (errno == EADDRINUSE)
		errx(EXIT_FAILURE, "%s is in use for %s; give each tunnel a --port of its own",
		     describe(end), protocol);
	err(EXIT_FAILURE, "cannot listen on %s for %s", describe(end), protocol);
}

/* The connector takes any free port, so several tunnels can connect from one machine. */
static int open_udp(const struct options *options)
{
	const union endpoint anywhere = { .v6.sin6_family = options->listener.any.sa_family };
	int fd = open_esp_socket(anywhere.any.sa_family);

	bind_early(fd, options->command == LISTEN ? &options->listener : &anywhere, "UDP");
	return fd;
}

static int open_listener(const union endpoint *end)
{
	int fd = open_exempt_socket(end->any.sa_family, SOCK_STREAM);
	const int on = 1;
	bool present;

	/* The connections of a process that has just ended would keep the port busy. */
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
	present = bind_early(fd, end, "TCP");
	if (listen(fd, SOMAXCONN))
		err(EXIT_FAILURE, "cannot listen on %s", describe(end));
	warnx("listening: on %s%s", describe(end),
	      present ? "" : ", once this machine has that address");
	return fd;
}

static int on_xfrm_event(const struct nlmsghdr *nlh, void *data)
{
	struct xfrm_user_expire expire;
	struct tunnel *t = data;

	switch (nlh->nlmsg_type) {
	case XFRM_MSG_EXPIRE:
		memcpy(&expire, mnl_nlmsg_get_payload(nlh), sizeof(expire));
		if (t->current && keys_include(&t->current->keys, &expire.state))
			session_spoil(t->current, "an SA reached its limit");
		break;
	case XFRM_MSG_DELPOLICY:
	case XFRM_MSG_FLUSHPOLICY:
		tunnel_restore_policies(t);
		break;
	}
	return MNL_CB_OK;
}

static void read_xfrm_events(struct tunnel *t, struct mnl_socket *nl)
{
	uint64_t buffer[NETLINK_BUFFER_WORDS];
	ssize_t len = mnl_socket_recvfrom(nl, buffer, sizeof(buffer));

	if (len >= 0) {
		mnl_cb_run(buffer, len, 0, 0, on_xfrm_event, t);
		return;
	}
	/* The kernel had more events than the socket holds, so assume the worst of them. */
	tunnel_restore_policies(t);
	if (t->current)
		session_spoil(t->current, "events of the kernel were lost");
}

/* Returns whether the request was to stop. */
static bool answer_request(struct tunnel *t, int control)
{
	char request, answer[CONTROL_ANSWER_SIZE] = "";
	struct sockaddr_un asker;
	socklen_t size = sizeof(asker);
	FILE *out;

	if (recvfrom(control, &request, sizeof(request), 0, (struct sockaddr *)&asker, &size) <= 0)
		return false;
	out = fmemopen(answer, sizeof(answer), "w");
	if (out) {
		tunnel_print_status(t, out);
		fclose(out);
	}
	sendto(control, answer, strlen(answer), 0, (struct sockaddr *)&asker, size);
	return request == CONTROL_STOP;
}

static void wait_for_events(const struct tunnel *t, struct pollfd *ready)
{
	for (unsigned int i = 0; i < MAX_SESSIONS; i++) {
		const struct session *s = &t->sessions[i];

		ready[SESSIONS + i].fd = s->phase == UNUSED ? -1 : s->tcp;
		ready[SESSIONS + i].events = s->events;
	}
	if (TEMP_FAILURE_RETRY(poll(ready, SESSIONS + MAX_SESSIONS, -1)) < 0)
		err(EXIT_FAILURE, "cannot wait for the sockets");
}

void serve(const struct options *options, int control)
{
	struct mnl_socket *xfrm = netlink_open(NETLINK_XFRM, XFRMGRP_EXPIRE | XFRMGRP_POLICY);
	struct tunnel t = { .options = options, .udp = open_udp(options) };
	struct pollfd ready[SESSIONS + MAX_SESSIONS] = {
		[SIGNALS] = { .fd = open_signals(), .events = POLLIN },
		[CONTROL] = { .fd = control, .events = POLLIN },
		[TIMER] = { .fd = open_timer(), .events = POLLIN },
		[XFRM] = { .fd = mnl_socket_get_fd(xfrm), .events = POLLIN },
		[UDP] = { .fd = t.udp, .events = POLLIN },
		[LISTENER] = { .fd = -1, .events = POLLIN },
	};
	const struct nets *nets = &options->nets;
	uint64_t expiries;

	if (options->command == LISTEN)
		ready[LISTENER].fd = open_listener(&options->listener);
	else
		warnx("connecting: to %s", describe(&options->listener));
	/* A policy that went before the socket for events was open has caused no event. */
	tunnel_restore_policies(&t);

	/* Each source gets one turn in each round, so a flood of one starves no other. */
	for (;;) {
		wait_for_events(&t, ready);
		if (ready[SIGNALS].revents ||
		    (ready[CONTROL].revents && answer_request(&t, control)))
			break;
		if (ready[XFRM].revents)
			read_xfrm_events(&t, xfrm);
		for (unsigned int i = 0; i < MAX_SESSIONS; i++)
			if (ready[SESSIONS + i].revents && t.sessions[i].phase != UNUSED)
				tunnel_advance(&t, &t.sessions[i]);
		if (ready[UDP].revents)
			tunnel_receive_probe(&t);
		if (ready[LISTENER].revents)
			tunnel_accept(&t, ready[LISTENER].fd);
		if (ready[TIMER].revents && read(ready[TIMER].fd, &expiries, sizeof(expiries)) > 0)
			tunnel_tick(&t);
	}
	tunnel_stop(&t);
	mnl_socket_close(xfrm);
	if (ready[SIGNALS].revents)
		warnx("stopped: traffic for %s is dropped until a restart, or 'down --local %s --remote %s'",
		      nets->remote.text, nets->local.text, nets->remote.text);
	else
		warnx("stopped: by the command 'down'");
}
