// SPDX-License-Identifier: GPL-2.0-only
/* Chooses an OpenCL device, and builds the program for it. */
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "device.h"

#define VARIABLE	"SILVER_CPFB_OPENCL_DEVICE"
#define VENDORS		"/etc/OpenCL/vendors"
#define MAX_PLATFORMS	16
#define MAX_DEVICES	64

static const char source[] = {
#include "program.inc"
	0
};

static void __attribute__((format(printf, 2, 3))) append(char *why, const char *format, ...)
{
	size_t used = strlen(why);
	va_list ap;

	va_start(ap, format);
	vsnprintf(why + used, ENGINE_WHY_SIZE - used, format, ap);
	va_end(ap);
}

bool device_failed(const struct device *device, cl_int err, const char *what,
		   char why[ENGINE_WHY_SIZE])
{
	bool memory = err == CL_MEM_OBJECT_ALLOCATION_FAILURE || err == CL_OUT_OF_HOST_MEMORY ||
		      err == CL_INVALID_BUFFER_SIZE;

	if (err == CL_SUCCESS)
		return false;
	snprintf(why, ENGINE_WHY_SIZE, "%s could not %s (OpenCL error %d); %s, or leave out --gpu",
		 device->name, what, err, memory ? "free some memory" : "check its driver");
	return true;
}

static void describe(struct device *device, cl_device_id id)
{
	cl_device_type type = 0;

	*device = (struct device){ .id = id };
	if (clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof(device->name), device->name, NULL))
		strcpy(device->name, "the OpenCL device");
	clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof(type), &type, NULL);
	device->is_cpu = type & CL_DEVICE_TYPE_CPU;
	device->is_gpu = (type & CL_DEVICE_TYPE_GPU) && !device->is_cpu;
}

/* What OpenCL offers, and the names of the drivers that are installed but offer nothing. */
struct survey {
	struct device devices[MAX_DEVICES];
	unsigned int count;
	char idle[ENGINE_WHY_SIZE];
};

/* The loader says nothing of a driver that fails to load, but each has a file in this folder. */
static void note_driver_files(struct survey *survey)
{
	char pattern[PATH_MAX];
	glob_t files;

	snprintf(pattern, sizeof(pattern), "%s/*.icd", getenv("OCL_ICD_VENDORS") ?: VENDORS);
	if (glob(pattern, 0, NULL, &files))
		return;
	for (size_t i = 0; i < files.gl_pathc; i++)
		append(survey->idle, "%s%s", i ? ", " : "", strrchr(files.gl_pathv[i], '/') + 1);
	globfree(&files);
}

static void note_platform(struct survey *survey, cl_platform_id platform)
{
	char name[128];

	if (clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof(name), name, NULL))
		strcpy(name, "one with no name");
	append(survey->idle, "%s%s", *survey->idle ? ", " : "", name);
}

/* A platform that fails is passed over, as the driver of an absent card often does. */
static void take_survey(struct survey *survey)
{
	cl_platform_id platforms[MAX_PLATFORMS];
	cl_device_id ids[MAX_DEVICES];
	cl_uint nr_platforms, nr_ids;

	if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &nr_platforms))
		nr_platforms = 0;
	if (!nr_platforms)
		note_driver_files(survey);
	for (cl_uint p = 0; p < nr_platforms && p < MAX_PLATFORMS; p++) {
		if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &nr_ids))
			nr_ids = 0;
		if (!nr_ids)
			note_platform(survey, platforms[p]);
		for (cl_uint i = 0; i < nr_ids && survey->count < MAX_DEVICES; i++)
			describe(&survey->devices[survey->count++], ids[i]);
	}
}

/*
 * Only a real GPU is used unasked.  A CPU is far slower than no --gpu, and what calls
 * itself an accelerator may be an emulator on the CPU.
 */
static bool is_wanted(const struct device *device, unsigned int number, const char *wish)
{
	char text[16];

	if (!wish)
		return device->is_gpu;
	snprintf(text, sizeof(text), "%u", number);
	return !strcmp(wish, text) || (!strcmp(wish, "cpu") && device->is_cpu);
}

static void explain_no_device(const struct survey *survey, const char *wish, char *why)
{
	*why = '\0';
	if (wish && survey->count)
		append(why, "%s=%.32s names no OpenCL device; ", VARIABLE, wish);
	else
		append(why, "OpenCL finds no GPU; ");
	if (*survey->idle)
		append(why, "these drivers are installed, but do not start or offer no device: %.120s; %s",
		       survey->idle, "check that this user can use the card and write to ~/.cache");
	else if (wish && survey->count)
		append(why, "unset it");
	else
		append(why, "install the card's OpenCL driver");
	append(why, ", or leave out --gpu");
	if (survey->count)
		append(why, ", or set %s to one of these numbers", VARIABLE);
	for (unsigned int i = 0; i < survey->count; i++) {
		const struct device *device = &survey->devices[i];

		append(why, "%s %u for %s%s", i ? "," : ":", i, device->name,
		       device->is_gpu ? "" : device->is_cpu ? " (a CPU)" : " (not a GPU)");
	}
}

static bool choose(struct device *device, char *why)
{
	const char *wish = getenv(VARIABLE);
	struct survey survey = {};

	take_survey(&survey);
	if (wish && !*wish)
		wish = NULL;
	for (unsigned int i = 0; i < survey.count; i++) {
		if (is_wanted(&survey.devices[i], i, wish)) {
			*device = survey.devices[i];
			return true;
		}
	}
	explain_no_device(&survey, wish, why);
	return false;
}

static void append_first_error(const struct device *device, char *why)
{
	char *log, *line;
	size_t size;

	if (clGetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size))
		return;
	log = calloc(1, size + 1);
	if (!log)
		return;
	clGetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
	line = strstr(log, "error") ?: log;
	if (*line)
		append(why, "; its compiler says: %.*s", (int)strcspn(line, "\n"), line);
	free(log);
}

static bool compile(struct device *device, char *why)
{
	const char *text = source;
	cl_int err;

	device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &err);
	if (device_failed(device, err, "start", why))
		return false;

	device->program = clCreateProgramWithSource(device->context, 1, &text, NULL, &err);
	if (!device_failed(device, err, "load the program", why)) {
		err = clBuildProgram(device->program, 1, &device->id, "-cl-std=CL1.2", NULL, NULL);
		if (!device_failed(device, err, "build the program", why))
			return true;
		append_first_error(device, why);
		clReleaseProgram(device->program);
	}
	clReleaseContext(device->context);
	return false;
}

const struct device *get_device(char why[ENGINE_WHY_SIZE])
{
	static struct device device;
	static bool ready;

	if (!ready)
		ready = choose(&device, why) && compile(&device, why);
	return ready ? &device : NULL;
}
