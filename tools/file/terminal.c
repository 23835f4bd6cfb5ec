// SPDX-License-Identifier: GPL-2.0-only
/* Keeps control codes, which could garble a terminal or command it, from getting there. */
#include <silver_cpfb/hex.h>

#include "../common/fail.h"
#include "terminal.h"

static bool (*write_unguarded)(struct output *out, struct iovs parts, uint64_t offset);

/* The second set of control codes is 0xc2 0x80 to 0xc2 0x9f in UTF-8. */
static unsigned int is_control(uint8_t before, uint8_t c)
{
	return (hex_in_range(c, 0, 0x1f) & ~hex_in_range(c, '\t', '\r')) |
	       hex_in_range(c, 0x7f, 0x7f) |
	       (hex_in_range(before, 0xc2, 0xc2) & hex_in_range(c, 0x80, 0x9f));
}

static bool write_text(struct output *out, struct iovs parts, uint64_t offset)
{
	unsigned int found = 0;
	static uint8_t before;

	for (size_t i = 0; i < parts.count; i++) {
		const uint8_t *bytes = parts.iov[i].iov_base;

		for (size_t at = 0; at < parts.iov[i].iov_len; before = bytes[at++])
			found |= is_control(before, bytes[at]);
	}
	if (found)
		return fail("the plaintext is binary or has control codes, %s",
			    "and is not for a terminal; use -o, or pipe it to a program");
	return write_unguarded(out, parts, offset);
}

void terminal_guard(struct output *out)
{
	write_unguarded = out->write_at;
	out->write_at = write_text;
}
