// SPDX-License-Identifier: GPL-2.0-only
/*
 * The engine behind --gpu.  Each worker has a queue and buffers of its own, so
 * the device copies one worker's run while it works on another's.
 */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "device.h"
#include "job.h"
#include "times.h"

#define RUN_SIZE	(4 << 20)
#define WORKERS		4
#define GROUP_SIZE	64

/* A work-item does 2^9 bytes of a chunk, but a chunk has at least 2^5 items, to fill a warp. */
#define ITEM_BYTES_SHIFT	9
#define MIN_ITEM_SHIFT		5

/* What one run puts in the queue, in order. */
enum command { COPY_IN, START, BLOCKS, FINISH, COPY_OUT, NR_COMMANDS };

struct gpu_engine {
	struct engine engine;
	const struct device *device;
	const struct stream *stream;
	atomic_int wipe_error;		/* of any worker */
};

struct buffer {
	cl_mem mem;
	size_t size;
};

struct gpu_worker {
	struct worker worker;
	struct gpu_engine *engine;
	const struct device *device;
	const struct stream *stream;
	cl_command_queue queue;
	struct buffer pinned;		/* host memory that the device can reach directly */
	struct job *job;		/* where that is mapped */
	struct buffer data, states;	/* on the device */
	cl_kernel kernels[NR_COMMANDS];
	size_t group_size;
	bool has_secrets;
	cl_event events[NR_COMMANDS];
};

static void *allocate(size_t size, char *why)
{
	void *p = calloc(1, size);

	if (!p)
		strcpy(why, "out of memory");
	return p;
}

static struct engine *gpu_open(const struct stream *stream, char why[ENGINE_WHY_SIZE])
{
	const struct device *device;
	struct gpu_engine *e;

	if (stream->cipher != FILE_SILVER) {
		strcpy(why, "the GPU runs only Silver; leave out --gpu");
		return NULL;
	}
	device = get_device(why);
	e = device ? allocate(sizeof(*e), why) : NULL;
	if (!e)
		return NULL;
	e->engine.run_chunks = RUN_SIZE >> stream->chunk_shift ?: 1;
	e->engine.workers = WORKERS;
	e->device = device;
	e->stream = stream;
	return &e->engine;
}

static bool gpu_close(struct engine *engine, char why[ENGINE_WHY_SIZE])
{
	struct gpu_engine *e = (struct gpu_engine *)engine;
	cl_int err = e->wipe_error;

	if (err)
		snprintf(why, ENGINE_WHY_SIZE, "%s could not wipe its memory (OpenCL error %d), %s",
			 e->device->name, err,
			 "so the file's key and plaintext may remain there until it is reset");
	free(e);
	return !err;
}

/*
 * A command that fails after it was queued may say so only through its event.  Waiting
 * for the queue is not enough: with several threads at work, NVIDIA's driver can still
 * report an event as CL_SUBMITTED after clFinish().
 */
static cl_int outcome(cl_event event)
{
	cl_int wait_err = clWaitForEvents(1, &event), status = CL_COMPLETE;

	return clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
			      NULL) ?: status ?: wait_err;
}

/* @err is the result of queueing a command that wipes, and @event belongs to that command. */
static void await_wipe(struct gpu_worker *w, cl_int err, cl_event event)
{
	if (!err) {
		err = outcome(event);
		clReleaseEvent(event);
	}
	/* A worker that got no memory, and so no work, has nothing to hide. */
	if (err && w->has_secrets)
		w->engine->wipe_error = err;
}

static void forget_events(struct gpu_worker *w)
{
	for (enum command c = 0; c < NR_COMMANDS; c++) {
		if (w->events[c])
			clReleaseEvent(w->events[c]);
		w->events[c] = NULL;
	}
}

static void wipe_and_release(struct gpu_worker *w, const struct buffer *buffer)
{
	static const cl_uint zero;
	cl_event event = NULL;
	cl_int err;

	if (!buffer->mem)
		return;
	err = clEnqueueFillBuffer(w->queue, buffer->mem, &zero, sizeof(zero), 0, buffer->size,
				  0, NULL, &event);
	await_wipe(w, err, event);
	clReleaseMemObject(buffer->mem);
}

/* It also takes a worker that is only partly made. */
static void gpu_remove_worker(struct worker *worker)
{
	struct gpu_worker *w = (struct gpu_worker *)worker;

	forget_events(w);
	for (enum command c = START; c <= FINISH; c++) {
		if (w->kernels[c])
			clReleaseKernel(w->kernels[c]);
	}
	wipe_and_release(w, &w->data);
	wipe_and_release(w, &w->states);
	if (w->job) {
		cl_event event = NULL;
		cl_int err;

		explicit_bzero(w->job, w->pinned.size);
		err = clEnqueueUnmapMemObject(w->queue, w->pinned.mem, w->job, 0, NULL, &event);
		await_wipe(w, err, event);
	}
	if (w->pinned.mem)
		clReleaseMemObject(w->pinned.mem);
	if (w->queue)
		clReleaseCommandQueue(w->queue);
	free(w);
}

static cl_int make_buffer(struct gpu_worker *w, struct buffer *buffer, cl_mem_flags flags,
			  size_t size)
{
	cl_int err;

	buffer->mem = clCreateBuffer(w->device->context, flags, size, NULL, &err);
	buffer->size = size;
	return err;
}

static cl_int make_buffers(struct gpu_worker *w, size_t chunks)
{
	size_t size = sizeof(struct job) + chunks * chunk_stride(w->stream);
	cl_int err;

	err = make_buffer(w, &w->data, CL_MEM_READ_WRITE, size) ?:
	      make_buffer(w, &w->states, CL_MEM_READ_WRITE, chunks * STATE_SIZE) ?:
	      make_buffer(w, &w->pinned, CL_MEM_ALLOC_HOST_PTR, size);
	if (!err)
		w->job = clEnqueueMapBuffer(w->queue, w->pinned.mem, CL_TRUE,
					    CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &err);
	return err;
}

static cl_int make_kernel(struct gpu_worker *w, enum command c, const char *name)
{
	size_t most = GROUP_SIZE;
	cl_kernel kernel;
	cl_int err;

	kernel = clCreateKernel(w->device->program, name, &err);
	w->kernels[c] = kernel;
	err = err ?: clSetKernelArg(kernel, 0, sizeof(cl_mem), &w->data.mem) ?:
	      clSetKernelArg(kernel, 1, sizeof(cl_mem), &w->states.mem) ?:
	      clGetKernelWorkGroupInfo(kernel, w->device->id, CL_KERNEL_WORK_GROUP_SIZE,
				       sizeof(most), &most, NULL);
	if (most < w->group_size)
		w->group_size = most;
	return err;
}

static cl_int make_kernels(struct gpu_worker *w)
{
	w->group_size = GROUP_SIZE;
	return make_kernel(w, START, "start") ?:
	       make_kernel(w, BLOCKS, w->stream->decrypt ? "decrypt_blocks" : "encrypt_blocks") ?:
	       make_kernel(w, FINISH, "finish");
}

static struct worker *gpu_add_worker(struct engine *engine, char why[ENGINE_WHY_SIZE])
{
	struct gpu_engine *e = (struct gpu_engine *)engine;
	const struct device *device = e->device;
	struct gpu_worker *w = allocate(sizeof(*w), why);
	cl_int err;

	if (!w)
		return NULL;
	w->engine = e;
	w->device = device;
	w->stream = e->stream;
	w->queue = clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &err);
	if (device_failed(device, err, "make a queue", why) ||
	    device_failed(device, make_buffers(w, engine->run_chunks), "make its buffers", why) ||
	    device_failed(device, make_kernels(w), "load its kernels", why)) {
		gpu_remove_worker(&w->worker);
		return NULL;
	}
	w->worker.buffer = (uint8_t *)(w->job + 1);
	return &w->worker;
}

static void fill_job(struct job *job, const struct stream *stream, const struct run *run)
{
	unsigned int item_shift = stream->chunk_shift - ITEM_BYTES_SHIFT;

	*job = (struct job){
		.first = run->first,
		.count = run->count,
		.chunk_size = chunk_size(stream),
		.stride = chunk_stride(stream),
		.final_len = run->final_len,
		.ends_file = run->ends_file,
		.decrypt = stream->decrypt,
		.item_shift = item_shift > MIN_ITEM_SHIFT ? item_shift : MIN_ITEM_SHIFT,
		.good = run->count,
	};
	memcpy(job->key, stream->key, sizeof(job->key));
}

static cl_int launch(struct gpu_worker *w, enum command c, size_t items)
{
	items += (w->group_size - items % w->group_size) % w->group_size;
	return clEnqueueNDRangeKernel(w->queue, w->kernels[c], 1, NULL, &items, &w->group_size,
				      0, NULL, &w->events[c]);
}

static ssize_t gpu_crypt(struct worker *worker, const struct run *run, char why[ENGINE_WHY_SIZE])
{
	struct gpu_worker *w = (struct gpu_worker *)worker;
	size_t size = sizeof(struct job) + (run->count - 1) * chunk_stride(w->stream) +
		      run->final_len + TAG_SIZE;
	cl_int err, wait_err;

	forget_events(w);
	w->has_secrets = true;
	fill_job(w->job, w->stream, run);
	err = clEnqueueWriteBuffer(w->queue, w->data.mem, CL_FALSE, 0, size, w->job,
				   0, NULL, &w->events[COPY_IN]) ?:
	      launch(w, START, run->count) ?:
	      launch(w, BLOCKS, run->count << w->job->item_shift) ?:
	      launch(w, FINISH, run->count) ?:
	      clEnqueueReadBuffer(w->queue, w->data.mem, CL_FALSE, 0, size, w->job,
				  0, NULL, &w->events[COPY_OUT]);

	/* Wait after a failure too, as the device may still be reading the buffer. */
	wait_err = clFinish(w->queue);
	err = err ?: wait_err;
	for (enum command c = 0; c < NR_COMMANDS && !err; c++)
		err = outcome(w->events[c]);
	if (device_failed(w->device, err, w->stream->decrypt ? "decrypt" : "encrypt", why))
		return -1;
	return w->job->good;
}

static bool add_span(const struct gpu_worker *w, enum command first, enum command last, double *seconds)
{
	cl_ulong from, to;

	if (clGetEventProfilingInfo(w->events[first], CL_PROFILING_COMMAND_START, sizeof(from),
				    &from, NULL) ||
	    clGetEventProfilingInfo(w->events[last], CL_PROFILING_COMMAND_END, sizeof(to),
				    &to, NULL))
		return false;
	*seconds += (to - from) * 1e-9;
	return true;
}

bool gpu_last_times(struct worker *worker, struct gpu_times *times)
{
	const struct gpu_worker *w = (struct gpu_worker *)worker;

	*times = (struct gpu_times){};
	return add_span(w, COPY_IN, COPY_IN, &times->copy) &&
	       add_span(w, START, FINISH, &times->work) &&
	       add_span(w, COPY_OUT, COPY_OUT, &times->copy);
}

__attribute__((visibility("default")))
const struct engine_ops gpu_engine = {
	.version	= ENGINE_VERSION,
	.open		= gpu_open,
	.add_worker	= gpu_add_worker,
	.crypt		= gpu_crypt,
	.remove_worker	= gpu_remove_worker,
	.close		= gpu_close,
};
