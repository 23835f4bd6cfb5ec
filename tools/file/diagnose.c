// SPDX-License-Identifier: GPL-2.0-only
/* What is found here only chooses a message: the file is refused in any case. */
#include <inttypes.h>

#include "../common/fail.h"
#include "diagnose.h"
#include "header.h"
#include "trial.h"

#define REMEDY		"; get an intact copy, or try decrypt --salvage"

/* The rest may be a second file, so the advice must keep it. */
void diagnose_extension(const char *name, uint64_t size)
{
	set_failure("%s was extended: only its first %" PRIu64 " bytes belong to it; %s%" PRIu64
		    ", and the rest, which may be a second file, with tail -c +%" PRIu64,
		    name, size, "copy them out with head -c ", size, size + 1);
}

static void report_cut(const struct reader *reader, uint64_t number)
{
	set_failure("%s is cut short: chunk %" PRIu64 " should follow at byte %" PRIu64 REMEDY,
		    reader->in->name, number, sealed_offset(reader->stream, number));
}

static void report_bad_tag(const struct reader *reader, uint64_t number, const char *verdict)
{
	set_failure("%s %s: chunk %" PRIu64 ", at byte %" PRIu64 ", is not authentic" REMEDY,
		    reader->in->name, verdict, number, sealed_offset(reader->stream, number));
}

static bool ends_in(struct trial *trial, struct reader *reader, struct piece *piece,
		    uint64_t number)
{
	struct sealed_chunk chunk;

	if (!reader_recall(reader, piece, number, &chunk) || !trial_find_end(trial, &chunk))
		return false;
	diagnose_extension(reader->in->name,
			   sealed_offset(reader->stream, number) + chunk.len + TAG_SIZE);
	return true;
}

/*
 * An MPI rank or a --range may have started in what was appended to a file.  The
 * true end is then where the authentic chunks stop, which a bisection finds.
 */
static bool ends_before(struct trial *trial, struct reader *reader, struct piece *piece,
			uint64_t number)
{
	uint64_t low = 0, high = number - 1;

	if (!number || number > reader->first || trial_is_intact(trial, reader, piece, high))
		return false;
	while (low < high) {
		uint64_t middle = low + (high - low) / 2;

		if (trial_is_intact(trial, reader, piece, middle))
			low = middle + 1;
		else
			high = middle;
	}
	return ends_in(trial, reader, piece, low);
}

static void find_cause(struct trial *trial, struct reader *reader, struct piece *piece,
		       uint64_t number)
{
	bool goes_on = trial_is_intact(trial, reader, piece, number + 1);
	uint64_t offset = sealed_offset(reader->stream, number);
	const char *name = reader->in->name;
	struct sealed_chunk chunk;

	if (!reader_recall(reader, piece, number, &chunk))
		report_bad_tag(reader, number, "is damaged");
	else if (trial_is_cut_after(trial, chunk))
		report_cut(reader, number + 1);
	else if (trial_find_place(trial, &chunk))
		set_failure("%s is out of order: chunk %" PRIu64 " stands in the place of chunk %"
			    PRIu64 ", at byte %" PRIu64 REMEDY, name, chunk.number, number, offset);
	else if (!goes_on && ends_in(trial, reader, piece, number))
		return;
	else if (!goes_on && trial->time_left <= 0)
		report_bad_tag(reader, number, "is damaged");
	else if (chunk.len < chunk_size(reader->stream))
		/* The format holds no length that could tell these two apart. */
		set_failure("%s is cut short within chunk %" PRIu64 ", or changed after byte %"
			    PRIu64 REMEDY, name, number, offset);
	else
		report_bad_tag(reader, number, "was changed");
}

void diagnose(struct reader *reader, struct piece *piece, uint64_t number)
{
	struct trial trial = { };
	bool can_try = piece->copy && trial_begin(&trial, reader->stream);

	if (!can_try || !ends_before(&trial, reader, piece, number)) {
		if (number == piece->run.first + piece->run.count)
			report_cut(reader, number);
		else if (can_try)
			find_cause(&trial, reader, piece, number);
		else
			report_bad_tag(reader, number, "is damaged");
	}
	trial_end(&trial);
}
