// SPDX-License-Identifier: GPL-2.0-only
/* The JSON of docs/results.md. */
#include <math.h>
#include <stdio.h>

#include "build.h"
#include "output/results.h"

#define put(object, key, value)	json_object_object_add(object, key, value)
#define whole(value)		json_object_new_int64(value)
#define flag(value)		json_object_new_boolean(value)

#ifdef __clang__
#define COMPILER	"clang " __clang_version__
#else
#define COMPILER	"gcc " __VERSION__
#endif

/* In these three, a value that is unknown becomes null. */
static json_object *text(const char *value)
{
	return value ? json_object_new_string(value) : NULL;
}

static json_object *natural(int value)
{
	return value < 0 ? NULL : whole(value);
}

static json_object *real(double value)
{
	char digits[32];

	snprintf(digits, sizeof(digits), "%.6g", value);
	return isfinite(value) ? json_object_new_double_s(value, digits) : NULL;
}

/* A JSON array with the value of the expression @make for each item @p of @list. */
#define array_of(p, list, make) ({				\
	json_object *array_ = json_object_new_array();		\
								\
	list_for_each(p, list)					\
		json_object_array_add(array_, make);		\
	array_;							\
})

static json_object *reals(const struct doubles *values)
{
	return array_of(value, values, real(*value));
}

static json_object *median_of(const struct job *job)
{
	return real(job->stats.median);
}

static json_object *low_of(const struct job *job)
{
	return real(job->stats.low);
}

static json_object *samples_of(const struct job *job)
{
	return reals(&job->cpb);
}

static json_object *floors_json(const struct floors *floors,
				json_object *(*value)(const struct job *))
{
	json_object *object = json_object_new_object(), *widths = json_object_new_object();
	char bits[8];

	for (int i = 0; i < NR_WIDTHS; i++) {
		snprintf(bits, sizeof(bits), "%u", WIDTH_BITS(i));
		if (floors->throughput[i].cpb.n)
			put(widths, bits, value(&floors->throughput[i]));
	}
	put(object, "throughput_cpb", widths);
	put(object, "latency_cycles", value(&floors->latency));
	return object;
}

static json_object *machine_json(const struct machine *machine)
{
	json_object *object = json_object_new_object(), *mitigations = json_object_new_object();
	const struct cpu_record *record = &machine->record;

	list_for_each(mitigation, &machine->mitigations)
		put(mitigations, mitigation->name, text(mitigation->state));
	put(object, "cpu", text(machine->cpu.name));
	put(object, "arch", text(machine->uname.machine));
	put(object, "vendor", text(record->vendor));
	put(object, "family", natural(record->family));
	put(object, "model", natural(record->model));
	put(object, "stepping", natural(record->stepping));
	put(object, "microcode", text(machine->microcode));
	put(object, "flags", array_of(name, &record->flags, text(*name)));
	put(object, "kind", text(machine->cpu.kind));
	put(object, "kernel", text(machine->uname.release));
	put(object, "kernel_build", text(machine->kernel_build));
	put(object, "mitigations", mitigations);
	put(object, "online_cpus", whole(machine->online_cpus));
	put(object, "pinned", array_of(cpu, &machine->cpus, whole(*cpu)));
	put(object, "boost", text(machine->boost));
	put(object, "governor", text(machine->governor));
	return object;
}

static json_object *series_json(const struct series *series)
{
	json_object *object = json_object_new_object();

	put(object, "alg", text(series->driver->alg));
	put(object, "driver", text(series->driver->name));
	put(object, "via", text(series->via->name));
	put(object, "direction", text(direction_name(series->decrypt)));
	put(object, "layout", text(speed_layout_name(series->layout)));
	put(object, "key_size", whole(series->key_size));
	put(object, "ad", whole(series->ad));
	put(object, "rekey", flag(series->rekey));
	put(object, "threads", whole(series->threads));
	put(object, "batch", whole(series->batch));
	put(object, "burst", flag(series->burst));
	return object;
}

static json_object *rival_name(const struct ratio *ratio)
{
	return text(ratio->gcm ? ratio->gcm->driver->name : NULL);
}

static json_object *run_json(const struct run *run)
{
	json_object *object = json_object_new_object();

	put(object, "cpb", real(run->stats.median));
	put(object, "cpb_low", real(run->stats.low));
	put(object, "samples", whole(run->samples));
	return object;
}

static json_object *job_json(const struct job *job)
{
	const struct doubles ci = { (double []){ job->stats.ci[0], job->stats.ci[1] }, 2 };
	json_object *object = series_json(&job->series);

	put(object, "size", whole(lround(job_message_size(job))));
	put(object, "shuffled", flag(job->size == SPEED_SHUFFLED));
	put(object, "cpb", median_of(job));
	put(object, "cpb_low", low_of(job));
	put(object, "cpb_ci", isnan(ci.at[0]) ? NULL : reals(&ci));
	put(object, "cpb_spread", real(job->spread));
	put(object, "gbps", real(job->rate));
	put(object, "bits_per_cycle", real(8 / job->stats.median));
	put(object, "floor_cpb", real(job->floor_cpb[MEDIAN]));
	put(object, "floor_cpb_low", real(job->floor_cpb[LOW]));
	put(object, "speedup", real(job->speedup));
	put(object, "efficiency", real(job->speedup / job->series.threads));
	put(object, "batch_gain", real(job->batch_gain[MEDIAN]));
	put(object, "batch_gain_low", real(job->batch_gain[LOW]));
	put(object, "glue_cycles", real(job->glue_cycles[MEDIAN]));
	put(object, "glue_cycles_low", real(job->glue_cycles[LOW]));
	put(object, "evp_cycles", real(job->evp_cycles));
	put(object, "evp_share", real(job_evp_share(job)));
	put(object, "gcm_ratio", real(job->ratio.value));
	put(object, "gcm_driver", rival_name(&job->ratio));
	put(object, "runs", array_of(run, &job->runs, run_json(run)));
	put(object, "calls", whole(job->calls));
	put(object, "samples", samples_of(job));
	put(object, "gbps_samples", reals(&job->gbps));
	return object;
}

static json_object *summary_json(const struct summary *summary)
{
	json_object *object = series_json(&summary->jobs->series);

	put(object, "mix_cpb", real(summary->mix_cpb));
	put(object, "mix_cpb_low", real(summary->mix_cpb_low));
	put(object, "mix_bits_per_cycle", real(8 / summary->mix_cpb));
	put(object, "mix_gcm_ratio", real(summary->mix_ratio.value));
	put(object, "mix_gcm_driver", rival_name(&summary->mix_ratio));
	put(object, "fixed_cycles", real(summary->fixed_cycles));
	put(object, "marginal_cpb", real(summary->marginal_cpb));
	return object;
}

static json_object *missing_json(const struct missing *missing)
{
	json_object *object = json_object_new_object();

	put(object, "alg", text(missing->alg));
	put(object, "via", text(missing->via->name));
	put(object, "reason", text(missing->reason));
	return object;
}

static json_object *build_json(const struct bench *bench)
{
	json_object *object = json_object_new_object();

	put(object, "version", text(VERSION));
	put(object, "commit", text(*COMMIT ? COMMIT : NULL));
	put(object, "compiler", text(COMPILER));
	put(object, "openssl", text(bench->options.vias[VIA_OPENSSL] ? openssl_version() : NULL));
	return object;
}

json_object *bench_json(const struct bench *bench)
{
	json_object *object = json_object_new_object(), *clock = json_object_new_object();
	json_object *floors = floors_json(&bench->floors, median_of);
	char date[32];

	strftime(date, sizeof(date), "%FT%TZ", gmtime(&bench->date));
	put(clock, "source", text(clock_names[bench->clock.source]));
	put(clock, "ghz", real(stats_of(&bench->ghz).median));
	put(floors, "low", floors_json(&bench->floors, low_of));
	put(floors, "samples", floors_json(&bench->floors, samples_of));

	put(object, "version", whole(1));
	put(object, "command", array_of(word, &bench->command, text(*word)));
	put(object, "date", text(date));
	put(object, "interrupted", flag(stop_signal));
	put(object, "runs", whole(bench->options.runs));
	put(object, "build", build_json(bench));
	put(object, "machine", machine_json(&bench->machine));
	put(object, "clock", clock);
	put(object, "floors", floors);
	put(object, "fpu_section_cycles", median_of(&bench->fpu));
	put(object, "results", array_of(job, &bench->jobs, job_json(job)));
	put(object, "summaries", array_of(summary, &bench->summaries, summary_json(summary)));
	put(object, "gcm_caveats", array_of(line, &bench->caveats, text(*line)));
	put(object, "missing", array_of(missing, &bench->missing, missing_json(missing)));
	put(object, "warnings", array_of(line, &warnings, text(*line)));
	return object;
}

char *json_text(json_object *bench)
{
	return format("%s\n", json_object_to_json_string_ext(bench, JSON_C_TO_STRING_NOSLASHESCAPE));
}
