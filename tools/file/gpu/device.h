/* SPDX-License-Identifier: GPL-2.0-only */
/* The OpenCL device that the engine uses, with the program built for it. */
#ifndef GPU_DEVICE_H
#define GPU_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "../engine.h"

struct device {
	cl_device_id id;
	cl_context context;
	cl_program program;
	bool is_cpu, is_gpu;		/* an accelerator is neither */
	char name[128];
};

/*
 * Returns the same device for the life of the process, or NULL with the cause in
 * @why.  Two threads must not call it at once.
 */
const struct device *get_device(char why[ENGINE_WHY_SIZE]);

/* Returns whether @err is a failure.  If so, @why says that the device could not do @what. */
bool device_failed(const struct device *device, cl_int err, const char *what,
		   char why[ENGINE_WHY_SIZE]);

#endif /* GPU_DEVICE_H */
