// SPDX-License-Identifier: GPL-2.0-only
/*
 * The batch call behind silver_cpfb.open().  Unlike decrypt_batch() it fills the reader's
 * own buffer, since new memory for every chunk would cost more than decrypting it.
 */
#include "cipher.h"

#define MAX_CHUNKS	SILVER_CPFB_BATCH_SIZE

/* The arguments are a nonce for each chunk, the chunks with their tags, and room for all. */
static PyObject *open_all(const struct cipher *cipher, Py_ssize_t count, const Py_buffer *nonces,
			  const Py_buffer *sealed, const Py_buffer *plain)
{
	const Py_ssize_t nonce_len = nonces->len / count, len = plain->len / count;
	struct silver_cpfb_message jobs[MAX_CHUNKS];
	PyThreadState *thread;
	Py_ssize_t good = 0;
	int err;

	if (sealed->len / count != len + cipher->tag_len)
		return PyErr_Format(PyExc_ValueError, "the chunks do not match their room");
	for (Py_ssize_t i = 0; i < count; i++) {
		char *in = (char *)sealed->buf + i * (len + cipher->tag_len);

		jobs[i] = (struct silver_cpfb_message){
			.key = cipher->key,
			.out = (char *)plain->buf + i * len,
			.in = in,
			.len = len,
			.nonce = (char *)nonces->buf + i * nonce_len,
			.nonce_len = nonce_len,
			.tag = in + len,
		};
	}
	thread = PyEval_SaveThread();
	err = silver_cpfb_open_batch(jobs, count);
	PyEval_RestoreThread(thread);

	while (err && !jobs[good].result)
		good++;
	return PyLong_FromSsize_t(err ? good : count);
}

PyObject *open_chunks(struct cipher *cipher, PyObject *args)
{
	Py_buffer nonces, sealed, plain;
	PyObject *result;
	Py_ssize_t count;

	if (!PyArg_ParseTuple(args, "ny*y*w*", &count, &nonces, &sealed, &plain))
		return NULL;
	if (count < 1 || count > MAX_CHUNKS)
		result = PyErr_Format(PyExc_ValueError, "count must be from 1 to %d", MAX_CHUNKS);
	else
		result = open_all(cipher, count, &nonces, &sealed, &plain);
	PyBuffer_Release(&nonces);
	PyBuffer_Release(&sealed);
	PyBuffer_Release(&plain);
	return result;
}
