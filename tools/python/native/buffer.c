// SPDX-License-Identifier: GPL-2.0-only
/*
 * Some buffers hold pointers, such as a NumPy array of objects.  Encrypting one would
 * save addresses in place of the data, and decrypting into one would crash Python.
 */
#include "buffer.h"

#include <string.h>

/* @format is in the syntax of PEP 3118, where the name of a field stands between colons. */
static bool format_has_pointers(const char *format)
{
	bool in_name = false;

	for (; *format; format++) {
		in_name ^= *format == ':';
		if (in_name)
			continue;
		if (strchr("OPXz&", *format))
			return true;
		/* "Zd" is a complex number, but ctypes writes a bare "Z" for wchar_t *. */
		if (*format == 'Z' && !(format[1] && strchr("efdg", format[1])))
			return true;
	}
	return false;
}

/* Asks NumPy.  Returns 1 or 0, or -1 with no exception if @object is not one of its arrays. */
static int dtype_has_pointers(PyObject *object)
{
	PyObject *dtype = PyObject_GetAttrString(object, "dtype");
	PyObject *flag = dtype ? PyObject_GetAttrString(dtype, "hasobject") : NULL;
	int answer = flag ? PyObject_IsTrue(flag) : -1;

	Py_XDECREF(flag);
	Py_XDECREF(dtype);
	PyErr_Clear();
	return answer;
}

bool buffer_get(struct buffer *buffer, PyObject *object)
{
	Py_buffer *view = &buffer->view;
	bool pointers;

	if (!PyObject_GetBuffer(object, view, PyBUF_FULL_RO)) {
		const char *format = view->format ?: "B";

		/* A view of some fields of a record shows the others as padding, "x". */
		pointers = strcmp(format, "B") &&
			   (format_has_pointers(format) ||
			    (strchr(format, 'x') && dtype_has_pointers(object) > 0));
	} else {
		/* NumPy has no format for dates, which are plain bytes, or for StringDType. */
		PyErr_Clear();
		if (PyObject_GetBuffer(object, view, PyBUF_INDIRECT))
			return false;
		pointers = dtype_has_pointers(object);
	}
	if (pointers) {
		PyErr_Format(PyExc_TypeError, "this %.100s holds pointers and not its data; %s",
			     Py_TYPE(object)->tp_name, "serialize it to bytes");
		return false;
	}
	buffer->len = view->len;
	return true;
}

bool buffer_flatten(struct buffer *buffer)
{
	if (!buffer->len || PyBuffer_IsContiguous(&buffer->view, 'C')) {
		buffer->bytes = buffer->view.buf;
		return true;
	}
	buffer->bytes = PyMem_Malloc(buffer->len);
	if (!buffer->bytes) {
		PyErr_NoMemory();
		return false;
	}
	buffer->copied = true;
	return !PyBuffer_ToContiguous(buffer->bytes, &buffer->view, buffer->len, 'C');
}

bool buffer_get_output(struct buffer *buffer, PyObject *object)
{
	if (!buffer_get(buffer, object))
		return false;
	if (buffer->view.readonly) {
		PyErr_Format(PyExc_TypeError, "buf must be writable, and this %.100s is read-only",
			     Py_TYPE(object)->tp_name);
		return false;
	}
	if (buffer->len && !PyBuffer_IsContiguous(&buffer->view, 'C')) {
		PyErr_SetString(PyExc_ValueError,
				"buf must be contiguous in C's order, and this one is strided");
		return false;
	}
	return buffer_flatten(buffer);
}

void buffer_release(struct buffer *buffer)
{
	if (buffer->copied) {
		explicit_bzero(buffer->bytes, buffer->len);
		PyMem_Free(buffer->bytes);
	}
	PyBuffer_Release(&buffer->view);
}
