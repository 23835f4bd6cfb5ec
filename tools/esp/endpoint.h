/* SPDX-License-Identifier: GPL-2.0-only */
/* An IP address with a port, and the sockets that carry or control ESP. */
#ifndef ENDPOINT_H
#define ENDPOINT_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

#include <linux/xfrm.h>

union endpoint {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/* Ports are in the host's byte order. */
union endpoint make_endpoint(uint16_t family, const xfrm_address_t *address, uint16_t port);
xfrm_address_t endpoint_address(const union endpoint *end);
uint16_t endpoint_port(const union endpoint *end);
bool same_address(const union endpoint *a, const union endpoint *b);

/* These return "ADDR" and "ADDR port PORT", in buffers that the next call overwrites. */
const char *describe_address(const union endpoint *end);
const char *describe(const union endpoint *end);

/*
 * Returns a socket that does not block, and that no IPsec policy applies to.  A
 * policy that demands ESP between two hosts would otherwise drop the datagrams
 * that carry the ESP, and the connection that agrees on its keys.
 */
int open_exempt_socket(uint16_t family, int type);

/* The same for UDP, with the option that makes the kernel take datagrams for ESP. */
int open_esp_socket(uint16_t family);

#endif /* ENDPOINT_H */
