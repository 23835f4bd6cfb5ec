/* SPDX-License-Identifier: GPL-2.0-only */
/* The bytes of a Python argument.  A function that returns false has set an exception. */
#ifndef BUFFER_H
#define BUFFER_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

/* It starts out all zero, and needs buffer_release() even after a failure. */
struct buffer {
	Py_buffer view;
	void *bytes;		/* from buffer_flatten() on: the view's memory, or a copy */
	Py_ssize_t len;
	bool copied;
};

/* Takes hold of @object and sets @len.  It copies nothing, so sizes can be checked first. */
bool buffer_get(struct buffer *buffer, PyObject *object);

/* Sets @bytes.  Memory that has gaps, or is not in C's order, is copied. */
bool buffer_flatten(struct buffer *buffer);

/* Both of the above, for memory that is to be written and so cannot be a copy. */
bool buffer_get_output(struct buffer *buffer, PyObject *object);

void buffer_release(struct buffer *buffer);

#endif /* BUFFER_H */
