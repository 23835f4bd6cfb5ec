// SPDX-License-Identifier: GPL-2.0-only
/* The CSV of docs/results.md, which is made from the JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "output/results.h"

static void print_csv_field(FILE *file, json_object *value)
{
	const char *p = value ? json_object_get_string(value) : "";
	const char *quote = strpbrk(p, ",\"\r\n") ? "\"" : "";

	if (json_object_is_type(value, json_type_array)) {
		fprintf(file, "%zu", json_object_array_length(value));
		return;
	}
	fputs(quote, file);
	if (json_object_is_type(value, json_type_string) && strspn(p, "=+-@\t\r"))
		putc('\'', file);
	for (; *p; p++)
		fprintf(file, *p == '"' ? "\"%c" : "%c", *p);
	fputs(quote, file);
}

static void print_csv(FILE *file, json_object *bench)
{
	/*
	 * @path says where the JSON has the value: from its top if it starts with a slash, and
	 * otherwise within the result.  Without a path, the result's field has the column's name.
	 */
	static const struct {
		const char *name, *path;
	} columns[] = {
		{ "alg" }, { "driver" }, { "via" }, { "direction" }, { "key_size" }, { "ad" },
		{ "rekey" }, { "threads" }, { "batch" }, { "size" }, { "shuffled" }, { "cpb" },
		{ "cpb_low" }, { "cpb_ci_low", "cpb_ci/0" }, { "cpb_ci_high", "cpb_ci/1" },
		{ "gbps" }, { "bits_per_cycle" }, { "floor_cpb" }, { "speedup" }, { "efficiency" },
		{ "batch_gain" }, { "glue_cycles" }, { "calls" }, { "samples" },
		{ "cpu", "/machine/cpu" }, { "machine", "/machine/kind" },
		{ "kernel", "/machine/kernel" }, { "clock", "/clock/source" }, { "layout" },
		{ "runs" }, { "cpb_spread" }, { "evp_share" }, { "burst" }, { "gcm_ratio" },
		{ "gcm_driver" },
	};
	size_t rows = json_object_array_length(json_object_object_get(bench, "results"));
	size_t last = ARRAY_SIZE(columns) - 1;

	for (size_t i = 0; i <= last; i++)
		fprintf(file, "%s%s", columns[i].name, i < last ? "," : "\r\n");
	for (size_t row = 0; row < rows; row++) {
		for (size_t i = 0; i <= last; i++) {
			const char *path = columns[i].path ?: columns[i].name;
			json_object *value;
			int err;

			err = *path == '/' ? json_pointer_get(bench, path, &value) :
			      json_pointer_getf(bench, &value, "/results/%zu/%s", row, path);
			print_csv_field(file, err ? NULL : value);
			fputs(i < last ? "," : "\r\n", file);
		}
	}
}

char *csv_text(json_object *bench)
{
	char *text;
	size_t len;
	FILE *memory = open_memstream(&text, &len);

	if (memory)
		print_csv(memory, bench);
	if (!memory || ferror(memory) || fclose(memory))
		die(EXIT_FAILURE, "out of memory");
	return text;
}
