// SPDX-License-Identifier: GPL-2.0-only
/* --via kernel: silver_cpfb_speed.ko makes the calls, and reads the clock around them. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "via/via.h"

#define PATH	"/proc/" SPEED_PROC_NAME

/* Writes a line.  Returns 0 or an error. */
static __printf(2, 3) int command(int fd, const char *fmt, ...)
{
	va_list ap;
	int len;

	va_start(ap, fmt);
	len = vdprintf(fd, fmt, ap);
	va_end(ap);
	return len < 0 ? -errno : 0;
}

static const char *kernel_obstacle(bool named)
{
	int fd = open(PATH, O_RDWR | O_CLOEXEC);

	if (fd >= 0) {
		close(fd);
		return NULL;
	}
	if (errno == ENOENT)
		return "the speed module is not loaded: run `modprobe silver_cpfb_speed` as root, or `make bench`";
	if (errno == EACCES || errno == EPERM)
		return "no permission to open " PATH ": run as root";
	return format("cannot open " PATH ": %m");
}

static void kernel_load(const char *name)
{
	int fd = open(PATH, O_RDWR | O_CLOEXEC);

	/* The job may be refused, but by then the kernel has looked the name up. */
	if (fd >= 0) {
		command(fd, "alg=%s size=16\n", name);
		close(fd);
	}
}

static void kernel_close(struct session *session)
{
	close(session->fd);
}

static int kernel_open(struct session *session)
{
	const struct series *series = &session->job->series;
	char size[16] = "mix";
	int err;

	session->fd = open(PATH, O_RDWR | O_CLOEXEC);
	if (session->fd < 0)
		return -errno;
	if (!series->driver)
		return 0;
	if (session->job->size != SPEED_SHUFFLED)
		snprintf(size, sizeof(size), "%u", session->job->size);
	err = command(session->fd,
		      "alg=%s type=%s key_size=%u ad=%u size=%s %s=%u direction=%s rekey=%d layout=%s\n",
		      series->driver->name, driver_type_names[series->driver->type],
		      series->key_size, series->ad, size, series->burst ? "burst" : "batch",
		      series->batch, direction_name(series->decrypt), series->rekey,
		      speed_layout_name(series->layout));
	if (err)
		kernel_close(session);
	return err;
}

static int kernel_run(struct session *session, u32 calls, bool chain, struct speed_time *time)
{
	char reply[128] = "";
	int err;

	err = command(session->fd, "calls=%u chain=%d fpu=%d\n", calls, chain,
		      !session->job->series.driver);
	if (err)
		return err;
	if (read(session->fd, reply, sizeof(reply) - 1) < 0)
		return -errno;
	if (sscanf(reply, "ticks=%" SCNu64 " chain_before=%" SCNu64 " chain_after=%" SCNu64,
		   &time->ticks, &time->chain[0], &time->chain[1]) != 3)
		return -EPROTO;
	return 0;
}

static const char *kernel_explain(const struct job *job, int err)
{
	switch (err) {
	case -ERANGE:
		return "the messages of one call exceed 64 MiB: lower --batch, --burst, --sizes or --ad";
	case -EMSGSIZE:
		return "only the linear layout takes more than 64k: lower --sizes or --ad";
	case -ETIME:
		return "a sample takes over 10 seconds: lower --sizes";
	case -EOPNOTSUPP:
		return "the driver takes no batches: leave out --batch";
	case -EPROTO:
		return "the speed module's reply makes no sense: load the one built with this cpbench";
	default:
		return NULL;
	}
}

const struct via via_kernel = {
	.name = "kernel",
	.title = "In the kernel, through the crypto API",
	.obstacle = kernel_obstacle,
	.catalog = kernel_catalog,
	.load = kernel_load,
	.open = kernel_open,
	.run = kernel_run,
	.close = kernel_close,
	.explain = kernel_explain,
	.gcm_caveat = kernel_gcm_caveat,
};
