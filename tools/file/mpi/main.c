// SPDX-License-Identifier: GPL-2.0-only
/*
 * silver-cpfb-file-mpi: each rank seals or opens its own range of a file.  The
 * ranks tell each other only the header, sizes, the output's name and errors.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <mpi.h>

#include "../../common/draft.h"
#include "../../common/fail.h"
#include "../job.h"
#include "../keep-signals.h"
#include "janitor.h"
#include "mpi-io.h"

#define NAME_FILES	"mpirun would send standard input and output over the network; name "

/* What rank 0 has found in the input. */
struct source {
	struct header header;
	uint64_t size;
};

/* What rank 0 has opened as the output. */
struct target {
	char path[PATH_MAX];
	bool drafted;
	bool needs_sync;
};

static int rank, ranks;

static void blame(int culprit)
{
	char message[FAILURE_SIZE];

	strcpy(message, failure());
	set_failure("rank %d: %s", culprit, message);
}

/* Returns whether a stage went well on every rank.  If not, all get the first one's failure. */
static bool everywhere(bool ok)
{
	char message[FAILURE_SIZE] = "";
	int first = ok ? ranks : rank;

	MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
	if (first == ranks)
		return true;
	if (first && first == rank)
		blame(rank);
	strcpy(message, failure());
	MPI_Bcast(message, sizeof(message), MPI_CHAR, first, MPI_COMM_WORLD);
	return fail("%s", message);
}

static bool check_arguments(const struct job *job)
{
	const struct options *options = &job->options;

	if (options->command == COMMAND_REKEY || options->salvage || options->has_range)
		return fail("only silver-cpfb-file has verify, rekey, --salvage and --range");
	if (options->command == COMMAND_KEYGEN && !options->output)
		return fail(NAME_FILES "the key file with -o");
	if (job_has_data(job) && !(options->key && options->input && options->output))
		return fail(NAME_FILES "the key file, the input and, with -o, the output");
	return true;
}

/* Opening a pipe could wait for ever, and reading it would take data from another rank. */
static bool has_offsets(const char *path)
{
	struct stat file;

	if (!stat(path, &file) && (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)))
		return fail("%s is a pipe, which ranks cannot share; use silver-cpfb-file", path);
	return true;
}

/* A file in /proc claims to be empty, and one in /sys to fill a page, whatever it holds. */
static bool ends_at_its_size(const struct input *in)
{
	size_t last = in->size > 0;
	uint8_t bytes[2];
	ssize_t got = pread(in->fd, bytes, sizeof(bytes), in->size - last);

	explicit_bzero(bytes, sizeof(bytes));
	return got == (ssize_t)last;
}

static bool open_input(struct job *job)
{
	if (!has_offsets(job->options.input) || !job_open_input(job, 0))
		return false;
	return (job->in.sized && ends_at_its_size(&job->in)) ||
	       fail("%s has no true size to divide; use silver-cpfb-file", job->in.name);
}

/* The header's check value proves that this rank has rank 0's key, without showing either. */
static bool follow_rank_0(struct job *job)
{
	struct source source = { job->header, job->in.size };

	MPI_Bcast(&source, sizeof(source), MPI_BYTE, 0, MPI_COMM_WORLD);
	job->header = source.header;
	if (source.size != job->in.size)
		return fail("%s has another size than on rank 0; give all the same file",
			    job->in.name);
	if (!header_open(job->in.name, &job->header, HEADER_SIZE, job->secret, &job->stream))
		return fail("%s holds another key than on rank 0; give all the same key",
			    job->options.key);
	return true;
}

static bool make_target(struct job *job, struct target *target)
{
	const struct output *out = &job->out;
	char path[PATH_MAX];

	if (!has_offsets(job->options.output) || !job_find_output(job, OUTPUT_SHARED))
		return false;
	if (out->descriptor >= 0 && (isatty(out->fd) || !S_ISCHR(out->stat.st_mode)))
		return fail(NAME_FILES "another output");
	if (!job_open_output(job))
		return false;
	if (!realpath(out->drafted ? draft_path() : out->path, path))
		return fail("cannot find the full name of %s: %m", out->name);
	if (out->drafted)
		janitor_watch(path);
	strcpy(target->path, path);
	target->drafted = out->drafted;
	target->needs_sync = out->drafted || S_ISBLK(out->stat.st_mode);
	return true;
}

/* Every rank watches the draft, so that it goes whichever of them dies. */
static bool join_target(struct job *job, struct target *target)
{
	MPI_Bcast(target, sizeof(*target), MPI_BYTE, 0, MPI_COMM_WORLD);
	if (rank && target->drafted)
		draft_watch(target->path);
	job->out.name = job->options.output;
	return mpi_io_open(&job->in, job->options.input, &job->out, target->path);
}

/* A failure ends the job at once, since the other ranks may have hours of work left. */
static void do_share(struct job *job, const struct target *target)
{
	struct pipeline *pipeline = &job->pipeline;

	pipeline->share = rank;
	pipeline->shares = ranks;
	if (!pipeline->threads && !job->options.gpu)
		pipeline->threads = 1;
	if (!pipeline_run(pipeline) || !mpi_io_close(&job->out, target->needs_sync)) {
		draft_remove();
		blame(rank);
		job_end(job, false, true);
		MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
	}
	/* No rank gets past these until every rank's range is on the disk. */
	MPI_Allreduce(MPI_IN_PLACE, &pipeline->bytes, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
	MPI_Allreduce(MPI_IN_PLACE, &pipeline->seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

static bool move_data(struct job *job)
{
	struct target target = { };

	if (!everywhere(open_input(job) && (rank || job_get_header(job))) ||
	    !everywhere(follow_rank_0(job) && job_prepare(job)) ||
	    !everywhere(rank || make_target(job, &target)) ||
	    !everywhere(join_target(job, &target)))
		return false;
	do_share(job, &target);
	if (rank)
		draft_forget();
	return true;
}

int main(int argc, char **argv)
{
	struct kept_signals signals;
	struct job job;
	bool parsed, ok;
	int threading;

	/*
	 * Open MPI sets up a shared file pointer for every file.  Its other ways to
	 * do so make files beside the user's, and one crashes on a path of 250 bytes.
	 */
	setenv("OMPI_MCA_sharedfp", "sm", false);
	janitor_start();
	signals_save(&signals);
	MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
	signals_restore(&signals);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);

	parsed = everywhere(job_init(&job, argc, argv) && check_arguments(&job));
	if (threading < MPI_THREAD_SERIALIZED)
		job.options.threads = 1;
	ok = parsed && (job_has_data(&job) ? move_data(&job) :
					     everywhere(rank || job_small_command(&job)));
	/* mpirun kills the job when one rank exits with a failure, so rank 0 speaks first. */
	if (!ok) {
		draft_remove();
		job_end(&job, false, !rank);
		MPI_Barrier(MPI_COMM_WORLD);
	}
	MPI_Finalize();
	if (!ok)
		return parsed ? EXIT_FAILURE : EXIT_USAGE;

	/* The output gets its name last of all, when no other rank has anything left to do. */
	ok = rank || !job_has_data(&job) || output_commit(&job.out);
	job_end(&job, ok, !rank);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
