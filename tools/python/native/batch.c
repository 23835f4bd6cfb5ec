// SPDX-License-Identifier: GPL-2.0-only
/* encrypt_batch() and decrypt_batch(). */
#include "cipher.h"

/* Starting and ending a message takes about as long as this many bytes of it. */
#define MESSAGE_COST	256

struct batch {
	const struct cipher *cipher;
	bool decrypt;
	Py_ssize_t count;
	struct message **held;		/* for each job: NULL, or a hold on its buffers */
	struct silver_cpfb_message *jobs;
	PyObject *results;		/* a list, with a bytes object for each job */
};

/* Puts the message's place in front of the text of an error that this module has raised. */
static void name_the_message(Py_ssize_t index)
{
	PyObject *type, *value, *traceback;

	if (PyErr_Occurred() != PyExc_TypeError && PyErr_Occurred() != PyExc_ValueError &&
	    PyErr_Occurred() != PyExc_OverflowError)
		return;
	PyErr_Fetch(&type, &value, &traceback);
	PyErr_Format(type, "message %zd: %S", index, value);
	Py_XDECREF(type);
	Py_XDECREF(value);
	Py_XDECREF(traceback);
}

static bool get_arguments(const struct batch *batch, struct message *m, PyObject *item)
{
	PyObject *tuple = PyList_Check(item) ? PyList_AsTuple(item) : Py_NewRef(item);
	Py_ssize_t size = tuple && PyTuple_Check(tuple) ? PyTuple_GET_SIZE(tuple) : 0;
	bool ok = false;

	if (size == 2 || size == 3)
		ok = message_get(m, batch->cipher, batch->decrypt,
				 PyTuple_GET_ITEM(tuple, 0), PyTuple_GET_ITEM(tuple, 1),
				 size == 3 ? PyTuple_GET_ITEM(tuple, 2) : Py_None);
	else if (tuple)
		PyErr_SetString(PyExc_TypeError,
				"it must be (nonce, data) or (nonce, data, associated_data)");
	Py_XDECREF(tuple);
	return ok;
}

/* Data that cannot hold a tag leaves its job without a key, which the library then fails. */
static bool make_job(struct batch *batch, Py_ssize_t index, struct message *m)
{
	PyObject *result = PyBytes_FromStringAndSize(NULL, Py_MAX(m->out_len, 0));
	Py_ssize_t len = batch->decrypt ? m->out_len : m->data.len;

	if (!result)
		return false;
	PyList_SET_ITEM(batch->results, index, result);
	if (m->out_len < 0)
		return true;
	if (!message_flatten(m))
		return false;
	batch->jobs[index] = (struct silver_cpfb_message){
		.key = batch->cipher->key,
		.out = PyBytes_AS_STRING(result),
		.in = m->data.bytes,
		.len = len,
		.nonce = m->nonce.bytes,
		.nonce_len = m->nonce.len,
		.ad = m->ad.bytes,
		.ad_len = m->ad.len,
		.tag = (batch->decrypt ? (char *)m->data.bytes : PyBytes_AS_STRING(result)) + len,
	};
	return true;
}

static bool is_tuple_of_bytes(PyObject *item)
{
	if (!PyTuple_Check(item))
		return false;
	for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(item); i++)
		if (!PyBytes_CheckExact(PyTuple_GET_ITEM(item, i)) &&
		    PyTuple_GET_ITEM(item, i) != Py_None)
			return false;
	return true;
}

/*
 * A tuple of bytes cannot change or go away during the call, so it needs no hold.  That
 * matters in a large batch, whose time goes mostly into faulting in new memory.
 */
static bool add_message(struct batch *batch, Py_ssize_t index, PyObject *item)
{
	struct message brief = {}, *m = &brief;
	bool ok;

	if (!is_tuple_of_bytes(item)) {
		m = PyMem_Calloc(1, sizeof(*m));
		if (!m) {
			PyErr_NoMemory();
			return false;
		}
		batch->held[index] = m;
	}
	ok = get_arguments(batch, m, item) && make_job(batch, index, m);
	message_release(&brief);
	if (!ok)
		name_the_message(index);
	return ok;
}

static bool run(struct batch *batch, PyObject *items)
{
	PyThreadState *thread = NULL;
	uint64_t cost = 0;
	Py_ssize_t i;
	int err;

	for (i = 0; i < batch->count; i++) {
		if (!add_message(batch, i, PyTuple_GET_ITEM(items, i)))
			return false;
		cost += (uint64_t)batch->jobs[i].len + batch->jobs[i].ad_len + MESSAGE_COST;
	}

	if (cost >= RELEASE_GIL_FROM)
		thread = PyEval_SaveThread();
	err = batch->decrypt ? silver_cpfb_open_batch(batch->jobs, batch->count) :
			       silver_cpfb_seal_batch(batch->jobs, batch->count);
	if (thread)
		PyEval_RestoreThread(thread);

	for (i = 0; err && i < batch->count; i++)
		if (batch->jobs[i].result)
			PyList_SetItem(batch->results, i, Py_NewRef(Py_None));
	return true;
}

PyObject *crypt_batch(struct cipher *cipher, PyObject *args, PyObject *kwargs, bool decrypt)
{
	static const char *const names[] = { "messages", NULL };
	struct batch batch = { .cipher = cipher, .decrypt = decrypt };
	PyObject *messages, *items;

	if (!PyArg_ParseTupleAndKeywords(args, kwargs,
					 decrypt ? "O:decrypt_batch" : "O:encrypt_batch",
					 (char **)names, &messages))
		return NULL;
	/* Another thread could change a list while it is being read. */
	items = PySequence_Tuple(messages);
	if (!items)
		return NULL;
	batch.count = PyTuple_GET_SIZE(items);
	batch.held = PyMem_Calloc(batch.count, sizeof(*batch.held));
	batch.jobs = PyMem_Calloc(batch.count, sizeof(*batch.jobs));
	batch.results = batch.held && batch.jobs ? PyList_New(batch.count) : PyErr_NoMemory();
	if (batch.results && !run(&batch, items))
		Py_CLEAR(batch.results);

	for (Py_ssize_t i = 0; batch.held && i < batch.count; i++) {
		if (batch.held[i])
			message_release(batch.held[i]);
		PyMem_Free(batch.held[i]);
	}
	PyMem_Free(batch.held);
	PyMem_Free(batch.jobs);
	Py_DECREF(items);
	return batch.results;
}
