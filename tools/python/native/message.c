// SPDX-License-Identifier: GPL-2.0-only
/* The methods that encrypt or decrypt one message. */
#include "cipher.h"

#include <errno.h>

bool message_get(struct message *m, const struct cipher *cipher, bool decrypt,
		 PyObject *nonce, PyObject *data, PyObject *ad)
{
	const struct sizes *sizes = cipher->sizes;
	Py_ssize_t plain_len;

	if (!buffer_get(&m->nonce, nonce) || !buffer_get(&m->data, data) ||
	    (ad != Py_None && !buffer_get(&m->ad, ad)))
		return false;
	if (m->nonce.len < sizes->min_nonce || m->nonce.len > sizes->max_nonce) {
		PyErr_Format(PyExc_ValueError, "%s takes a nonce of %s bytes, and this one has %zd",
			     sizes->name, sizes->nonce_words, m->nonce.len);
		return false;
	}
	plain_len = m->data.len - (decrypt ? cipher->tag_len : 0);
	if (plain_len > SILVER_CPFB_MAX_SIZE || m->ad.len > SILVER_CPFB_MAX_SIZE) {
		PyErr_Format(PyExc_OverflowError,
			     "data and associated_data may each have at most %d bytes; %s",
			     SILVER_CPFB_MAX_SIZE, "silver_cpfb.open() takes data of any size");
		return false;
	}
	m->out_len = plain_len + (decrypt ? 0 : cipher->tag_len);
	return true;
}

bool message_flatten(struct message *m)
{
	return buffer_flatten(&m->nonce) && buffer_flatten(&m->data) && buffer_flatten(&m->ad);
}

void message_release(struct message *m)
{
	buffer_release(&m->nonce);
	buffer_release(&m->data);
	buffer_release(&m->ad);
}

static bool holds_a_tag(struct cipher *cipher, const struct message *m)
{
	if (m->out_len < 0)
		raise_invalid_tag(cipher);
	return m->out_len >= 0;
}

static bool run(struct cipher *cipher, struct message *m, void *out, bool decrypt)
{
	PyThreadState *thread = NULL;
	int err;

	if (!message_flatten(m))
		return false;
	if (m->data.len >= RELEASE_GIL_FROM || m->ad.len >= RELEASE_GIL_FROM)
		thread = PyEval_SaveThread();
	if (decrypt)
		err = silver_cpfb_open(cipher->key, out, m->data.bytes, m->data.len,
				       m->nonce.bytes, m->nonce.len, m->ad.bytes, m->ad.len);
	else
		err = silver_cpfb_seal(cipher->key, out, m->data.bytes, m->data.len,
				       m->nonce.bytes, m->nonce.len, m->ad.bytes, m->ad.len);
	if (thread)
		PyEval_RestoreThread(thread);

	/* The sizes have been checked, so an overlap is all that is left to refuse. */
	if (err == -EBADMSG)
		raise_invalid_tag(cipher);
	else if (err)
		PyErr_SetString(PyExc_ValueError,
				"buf overlaps an argument; it may overlap only data, from its start");
	return !err;
}

PyObject *crypt_to_bytes(struct cipher *cipher, PyObject *args, PyObject *kwargs, bool decrypt)
{
	static const char *const names[] = { "nonce", "data", "associated_data", NULL };
	PyObject *nonce, *data, *ad = Py_None, *result = NULL;
	struct message m = {};

	if (!PyArg_ParseTupleAndKeywords(args, kwargs, decrypt ? "OO|O:decrypt" : "OO|O:encrypt",
					 (char **)names, &nonce, &data, &ad))
		return NULL;
	if (message_get(&m, cipher, decrypt, nonce, data, ad) && holds_a_tag(cipher, &m))
		result = PyBytes_FromStringAndSize(NULL, m.out_len);
	if (result && !run(cipher, &m, PyBytes_AS_STRING(result), decrypt))
		Py_CLEAR(result);
	message_release(&m);
	return result;
}

PyObject *crypt_into(struct cipher *cipher, PyObject *args, PyObject *kwargs, bool decrypt)
{
	static const char *const names[] = { "nonce", "data", "associated_data", "buf", NULL };
	const char *format = decrypt ? "OOOO:decrypt_into" : "OOOO:encrypt_into";
	PyObject *nonce, *data, *ad, *buf, *result = NULL;
	struct message m = {};
	struct buffer out = {};

	if (!PyArg_ParseTupleAndKeywords(args, kwargs, format, (char **)names,
					 &nonce, &data, &ad, &buf))
		return NULL;
	if (buffer_get_output(&out, buf) && message_get(&m, cipher, decrypt, nonce, data, ad) &&
	    holds_a_tag(cipher, &m)) {
		if (out.len != m.out_len)
			PyErr_Format(PyExc_ValueError, "buf must have %zd bytes, not %zd",
				     m.out_len, out.len);
		else if (run(cipher, &m, out.bytes, decrypt))
			result = PyLong_FromSsize_t(out.len);
	}
	message_release(&m);
	buffer_release(&out);
	return result;
}
