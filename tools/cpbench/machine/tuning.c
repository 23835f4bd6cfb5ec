// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns boost off and sets the performance governor.
 *
 * The kernel changes other files when these are written, and does not change them
 * back: the global boost switch sets that of every policy, no_turbo can lower
 * min_perf_pct, and amd-pstate's governor sets the energy preference.  So those are
 * remembered too, each after the file that affects it, and restored in that order.
 */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "machine/keeper.h"
#include "machine/tuning.h"

#define VALUE_SIZE	32

enum purpose { REMEMBERED, BOOST, CAP, GOVERNOR };

static const char *const purposes[] = {
	[BOOST] = "turn boost off",
	[CAP] = "cap the frequency",
	[GOVERNOR] = "set the performance governor",
};

/* A file of sysfs: what it should hold, what it held before, and what when the run began. */
struct setting {
	enum purpose purpose;
	const char *path;
	const char *wanted;
	char old[VALUE_SIZE];
	char during[VALUE_SIZE];
};

static struct {
	struct setting *at;
	size_t n;
} settings;

static bool holds(const char *path, const char *value)
{
	char now[VALUE_SIZE];

	return read_line(path, now, sizeof(now)) && !strcmp(now, value);
}

/* Leaves errno set if it fails. */
static bool set(const char *path, const char *value)
{
	return holds(path, value) || write_line(path, value);
}

/* Returns whether there is such a file. */
static bool want(enum purpose purpose, const char *path, const char *value)
{
	struct setting setting = { purpose, path, value };

	if (!read_line(path, setting.old, sizeof(setting.old)))
		return false;
	list_add(&settings, setting);
	return true;
}

static void remember(const char *pattern)
{
	glob_t found;

	if (glob(cpu_sysfs_path(pattern), 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		want(REMEMBERED, format("%s", found.gl_pathv[i]), NULL);
	globfree(&found);
}

static char *cpu_file(u32 cpu, const char *name)
{
	return cpu_sysfs_path(format("cpu%u/%s", cpu, name));
}

/* Zero if there is no such file. */
static unsigned long cpu_number(u32 cpu, const char *name)
{
	char text[VALUE_SIZE];

	return read_line(cpu_file(cpu, name), text, sizeof(text)) ? strtoul(text, NULL, 10) : 0;
}

/* Without a switch for boost, limits the frequency to the nominal one, unless it is lower. */
static void want_cap(u32 cpu)
{
	unsigned long limit = cpu_number(cpu, "cpufreq/scaling_max_freq");
	unsigned long nominal = cpu_number(cpu, "cpufreq/base_frequency") ?:
				1000 * cpu_number(cpu, "acpi_cppc/nominal_freq");

	if (nominal)
		want(CAP, cpu_file(cpu, "cpufreq/scaling_max_freq"),
		     format("%lu", limit < nominal ? limit : nominal));
}

static void find_settings(const struct numbers *cpus)
{
	bool global = want(BOOST, cpu_sysfs_path("intel_pstate/no_turbo"), "1") ||
		      want(BOOST, cpu_sysfs_path("cpufreq/boost"), "0");

	if (global) {
		remember("cpu[0-9]*/cpufreq/boost");
		remember("intel_pstate/m[ai][xn]_perf_pct");
	}
	list_for_each(cpu, cpus) {
		if (!global && !want(BOOST, cpu_file(*cpu, "cpufreq/boost"), "0"))
			want_cap(*cpu);
		if (want(GOVERNOR, cpu_file(*cpu, "cpufreq/scaling_governor"), "performance"))
			want(REMEMBERED, cpu_file(*cpu, "cpufreq/energy_performance_preference"),
			     NULL);
	}
}

/*
 * A run that began during another would take that one's settings for the user's, and
 * lose them when it ended.  So runs take turns.  Returns the descriptor that holds the lock.
 */
static int wait_for_turn(void)
{
	int fd = open(cpu_sysfs_path(""), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		fputs("cpbench: waiting for another cpbench, which has set boost and the governor\n",
		      stderr);
		while (!stop_signal && flock(fd, LOCK_EX) && errno == EINTR)
			;
	}
	return fd;
}

static void put_back(const void *unused)
{
	list_for_each(s, &settings)
		if (!set(s->path, s->old))
			dprintf(STDERR_FILENO, "cpbench: cannot restore %s: %m; write %s to it\n",
				s->path, s->old);
}

/* Fills in the machine's boost and governor. */
static void change_settings(struct machine *machine)
{
	bool has[ARRAY_SIZE(purposes)] = {}, failed[ARRAY_SIZE(purposes)] = {};

	list_for_each(s, &settings) {
		if (s->purpose == REMEMBERED)
			continue;
		if (!set(s->path, s->wanted) && !failed[s->purpose]) {
			caution("cannot %s: %s: %m%s", purposes[s->purpose], s->path,
				errno == EACCES ? "; run as root" : "");
			failed[s->purpose] = true;
		}
		read_line(s->path, s->during, sizeof(s->during));
		if (s->purpose == BOOST && strcmp(s->during, s->wanted))
			failed[BOOST] = true;
		if (s->purpose == GOVERNOR && !has[GOVERNOR])
			machine->governor = s->during;
		has[s->purpose] = true;
	}
	if (has[BOOST] || has[CAP])
		machine->boost = failed[BOOST] || failed[CAP] ? "on" : has[CAP] ? "capped" : "off";
	else
		caution("cannot turn boost off%s: this machine has no such control",
			has[GOVERNOR] ? "" : " or set the governor");
	if ((has[BOOST] || has[CAP]) && !has[GOVERNOR])
		caution("cannot set the governor: this machine has no such control");
}

/* The settings last until keepers_finish(), or until the process ends. */
void tuning_apply(struct machine *machine)
{
	machine->boost = "unknown";
	machine->governor = "unknown";
	find_settings(&machine->cpus);
	if (settings.n) {
		int lock = wait_for_turn();

		/* What was read before the wait may have been the other run's settings. */
		settings.n = 0;
		if (stop_signal)
			return;
		find_settings(&machine->cpus);
		/* The keeper's copy of the descriptor holds the lock until all is restored. */
		keeper_start(put_back, NULL);
		close(lock);
	}
	change_settings(machine);
}

static bool still_holds(const struct setting *s)
{
	char now[VALUE_SIZE];

	if (!read_line(s->path, now, sizeof(now)))
		return false;
	/* The kernel applies a cap a moment later, and may round it down. */
	return !strcmp(now, s->during) ||
	       (s->purpose == CAP && strtoul(now, NULL, 10) <= strtoul(s->wanted, NULL, 10));
}

/* At the end of the run: a setting that another program has changed is recorded as unknown. */
void tuning_verify(struct machine *machine)
{
	list_for_each(s, &settings) {
		if (s->purpose == REMEMBERED || still_holds(s))
			continue;
		caution("another program changed %s during the run; stop it, and run again",
			s->path);
		*(s->purpose == GOVERNOR ? &machine->governor : &machine->boost) = "unknown";
	}
}
