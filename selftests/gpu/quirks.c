// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loaded with LD_PRELOAD, this makes the OpenCL driver behave as others do.  QUIRK says how:
 *
 *   late-events   An event stays CL_SUBMITTED until it is waited for, as with NVIDIA's driver.
 *   accelerator   The device has that type, as Intel's FPGA emulator does.
 *   gpu           The device has that type.
 *   one-pass      The compiler turns the loop over a chunk's blocks into a single pass.
 *   no-wipe       Filling a buffer fails, after it has been queued.
 *   lost-wipe     The same, but only once the tool's own check is over.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "../../tools/file/gpu/device.h"

/* The tool's check has two workers on the device, and each wipes two buffers. */
#define WIPES_OF_THE_CHECK	4

/* The engine is loaded with RTLD_LOCAL, so RTLD_NEXT would not find its OpenCL. */
#define REAL(name)	((typeof(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static _Thread_local cl_event awaited, doomed;

static bool has_quirk(const char *name)
{
	return !strcmp(getenv("QUIRK") ?: "", name);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
	awaited = *events;
	return REAL(clWaitForEvents)(count, events);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value, size_t *used)
{
	cl_int err = REAL(clGetEventInfo)(event, name, size, value, used);

	if (name != CL_EVENT_COMMAND_EXECUTION_STATUS)
		return err;
	if (has_quirk("late-events") && event != awaited)
		*(cl_int *)value = CL_SUBMITTED;
	if (event == doomed) {
		*(cl_int *)value = CL_OUT_OF_RESOURCES;
		doomed = NULL;
	}
	return err;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info name, size_t size, void *value, size_t *used)
{
	cl_int err = REAL(clGetDeviceInfo)(id, name, size, value, used);

	if (name == CL_DEVICE_TYPE && has_quirk("accelerator"))
		*(cl_device_type *)value = CL_DEVICE_TYPE_ACCELERATOR;
	if (name == CL_DEVICE_TYPE && has_quirk("gpu"))
		*(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
	return err;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
				     const size_t *lengths, cl_int *err)
{
	static const char right[] = "at += BLOCKS * items", wrong[] = "at += end";
	char *text = strdup(*texts), *place = strstr(text, right);
	cl_program program;

	if (has_quirk("one-pass"))
		memcpy(memset(place, ' ', strlen(right)), wrong, strlen(wrong));
	program = REAL(clCreateProgramWithSource)(context, count, (const char **)&text, lengths, err);
	free(text);
	return program;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem mem, const void *pattern,
			   size_t pattern_size, size_t offset, size_t size, cl_uint nr_waits,
			   const cl_event *waits, cl_event *event)
{
	cl_int err = REAL(clEnqueueFillBuffer)(queue, mem, pattern, pattern_size, offset, size,
					       nr_waits, waits, event);
	static _Atomic unsigned int wipes;

	if (has_quirk("no-wipe") || (has_quirk("lost-wipe") && ++wipes > WIPES_OF_THE_CHECK))
		doomed = *event;
	return err;
}
