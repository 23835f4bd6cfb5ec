// SPDX-License-Identifier: GPL-2.0-only
/* Checks and writes the result files.  tools/common/output.h says how a file is replaced. */
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "output/results.h"
#include "tools/common/output.h"

static bool find(struct output *out, const char *path)
{
	return output_find(out, strcmp(path, "-") ? path : NULL, 0);
}

/* A device such as /dev/null or a terminal can take the table as well as a result file. */
static bool is_stdout(const struct output *out, const char *path)
{
	return !strcmp(path, "-") || (out->descriptor == STDOUT_FILENO && !S_ISCHR(out->stat.st_mode));
}

static bool same_folder(const char *a, const char *b)
{
	struct stat x, y;

	return !stat(dirname(strdupa(a)), &x) && !stat(dirname(strdupa(b)), &y) &&
	       x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static bool same_file(const struct output *a, const struct output *b)
{
	if (a->exists || b->exists)
		return b->exists && output_is(a, &b->stat) && !S_ISCHR(b->stat.st_mode);
	return same_folder(a->path, b->path) &&
	       !strcmp(basename(strdupa(a->path)), basename(strdupa(b->path)));
}

/* Exits if one of @paths cannot be written.  Returns how many are standard output. */
static int check_paths(const struct strings *paths)
{
	struct output out;
	int n = 0;

	list_for_each(path, paths) {
		if (!find(&out, *path))
			die(EXIT_FAILURE, "%s", failure());
		n += is_stdout(&out, *path);
	}
	return n;
}

/*
 * Comes before the run, so that the run is not in vain, and changes no file.  Returns whether
 * a result file takes the table's place on standard output.
 */
bool check_outputs(const struct options *options)
{
	int to_stdout = check_paths(&options->json) + check_paths(&options->csv);
	struct output a, b;

	if (to_stdout > 1)
		die(EXIT_USAGE, "only one of --json and --csv can go to standard output");
	list_for_each(json, &options->json)
		list_for_each(csv, &options->csv)
			if (find(&a, *json) && find(&b, *csv) && same_file(&a, &b))
				die(EXIT_USAGE, "--json and --csv both name '%s'; give each a file of its own",
				    *csv);
	return to_stdout;
}

/* Writes those of @paths that are regular files, or else those that are not. */
static bool write_files(const struct strings *paths, bool regular, json_object *bench,
			char *(*make_text)(json_object *))
{
	struct output out;
	bool all_ok = true;

	list_for_each(path, paths) {
		/* Look again, as the file may have changed during the run. */
		bool ok = find(&out, *path);

		if ((!ok || out.drafted) != regular)
			continue;
		if (ok) {
			char *text = make_text(bench);

			ok = output_save(&out, text, strlen(text));
			free(text);
		}
		if (!ok)
			fprintf(stderr, "cpbench: %s\n", failure());
		all_ok &= ok;
	}
	return all_ok;
}

/* Returns whether all the files were written. */
bool write_results(const struct bench *bench)
{
	json_object *object = bench_json(bench);
	bool ok = true;

	/* Pipes and the like come last, as their reader may never read. */
	for (int regular = 1; regular >= 0; regular--) {
		ok &= write_files(&bench->options.json, regular, object, json_text);
		ok &= write_files(&bench->options.csv, regular, object, csv_text);
	}
	json_object_put(object);
	return ok;
}
