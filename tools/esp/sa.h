/* SPDX-License-Identifier: GPL-2.0-only */
/* Describes an SA on its way from the command line to the kernel. */
#ifndef SA_H
#define SA_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

#include <linux/xfrm.h>

#include "words.h"

/* This is more than any cipher takes, so that the kernel judges the length. */
#define KEYMAT_MAX 128

/* The replay window of an SA that can receive, unless the user names another. */
#define DEFAULT_REPLAY_WINDOW 128

/* The hard limits are those for one key in docs/security.md. */
#define DEFAULT_LIMITS ((struct xfrm_lifetime_cfg){	\
	.soft_byte_limit = XFRM_INF,			\
	.hard_byte_limit = 1ULL << 50,			\
	.soft_packet_limit = XFRM_INF,			\
	.hard_packet_limit = 1ULL << 44,		\
})

struct keymat {
	size_t len;
	uint8_t bytes[KEYMAT_MAX];
};

/* The members after icv_bits are optional, and are zero unless they were given. */
struct sa {
	struct xfrm_usersa_info info;
	const char *aead;
	struct keymat keymat;
	uint32_t icv_bits;
	uint32_t replay_window, seq, seq_hi, oseq, oseq_hi;
	uint32_t extra_flags, if_id, tfcpad;
	unsigned int dir;
	bool per_cpu;
	uint32_t cpu;		/* counts only if per_cpu is set */
	struct xfrm_mark mark, output_mark;
	struct xfrm_encap_tmpl encap;
};

/* Each of these ends the program, with a message, if it fails. */
void parse_sa(struct words *w, struct sa *sa);
void parse_selector(struct words *w, struct xfrm_selector *sel);
void parse_keymat(struct words *w, struct keymat *keymat);
void send_sa(const struct sa *sa);

/* As send_sa(), but a failure is only recorded; see fail.h. */
bool add_sa(const struct sa *sa);

/*
 * Returns the number of silver_cpfb_esp's netlink family, or records a failure and
 * returns 0.  Asking makes the kernel load the module, if it is installed.
 */
uint16_t find_esp_family(void);

#endif /* SA_H */
