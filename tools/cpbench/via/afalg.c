// SPDX-License-Identifier: GPL-2.0-only
/* --via afalg: AF_ALG sockets, through libkcapi. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <kcapi.h>
#include <linux/if_alg.h>
#include <linux/netlink.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "via/via.h"

/* A request of this size fits the buffers of any socket. */
#define SMALL_REQUEST	4096
/* libkcapi cuts the data of an skcipher into requests of this size. */
#define SKCIPHER_CHUNK	(16 * (size_t)getpagesize())

/* Ends each message that says that AF_ALG cannot be had. */
#define USE_THE_LIBRARY	" (programs can use libsilver-cpfb in its place: see docs/library.md)"

static const char restricted_text[] =
	"AF_ALG is restricted to a few algorithms: run `sysctl crypto.af_alg_restrict=0` as root" USE_THE_LIBRARY;

static bool restricted(void)
{
	char value[16];

	return read_line("/proc/sys/crypto/af_alg_restrict", value, sizeof(value)) &&
	       strcmp(value, "0");
}

/* Binds a socket by hand, since libkcapi's errors do not say which of its calls failed. */
static int try_bind(enum driver_type type, const char *name)
{
	struct sockaddr_alg address = { .salg_family = AF_ALG };
	int fd = socket(AF_ALG, SOCK_SEQPACKET, 0), err;

	if (fd < 0)
		return -errno;
	snprintf((char *)address.salg_type, sizeof(address.salg_type), "%s",
		 driver_type_names[type]);
	snprintf((char *)address.salg_name, sizeof(address.salg_name), "%s", name);
	err = bind(fd, (struct sockaddr *)&address, sizeof(address)) ? -errno : 0;
	close(fd);
	return err;
}

static const char *afalg_obstacle(bool named)
{
	int fd = socket(AF_ALG, SOCK_SEQPACKET, 0);

	if (fd < 0 && errno == EAFNOSUPPORT)
		return "this kernel has no AF_ALG, or it is blocked: run `modprobe af_alg` as root, or `make bench`" USE_THE_LIBRARY;
	if (fd < 0)
		return format("AF_ALG is blocked (%m): run outside the container, seccomp filter or security policy" USE_THE_LIBRARY);
	close(fd);

	fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_CRYPTO);
	if (fd < 0)
		return format("libkcapi cannot reach crypto_user (%m): run `modprobe crypto_user` as root");
	close(fd);

	kcapi_set_verbosity(KCAPI_LOG_NONE);
	return !named && restricted() ? restricted_text : NULL;
}

static void afalg_load(const char *name)
{
	if (try_bind(DRIVER_AEAD, name))
		try_bind(DRIVER_SKCIPHER, name);
}

static bool is_aead(const struct session *session)
{
	return session->job->series.driver->type == DRIVER_AEAD;
}

static bool buffer_holds(int fd, int option, int size)
{
	socklen_t len = sizeof(int);
	int now;

	return !getsockopt(fd, SOL_SOCKET, option, &now, &len) && now >= size;
}

static bool raise_buffer(int fd, int option, int forced_option, int size)
{
	if (!buffer_holds(fd, option, size) &&
	    setsockopt(fd, SOL_SOCKET, forced_option, &size, sizeof(size)))
		setsockopt(fd, SOL_SOCKET, option, &size, sizeof(size));
	return buffer_holds(fd, option, size);
}

/*
 * Checks that each AF_ALG socket has buffers of @size bytes, and with @raise enlarges them first.
 * libkcapi does not reveal its descriptors, so this looks at all those of the process.
 * They must not block: when the kernel takes only part of a request, as it does at
 * net.core.optmem_max, libkcapi would wait for the rest of the answer.
 */
static int fit_buffers(int size, bool raise)
{
	DIR *dir = opendir("/proc/self/fd");
	struct dirent *entry;
	bool fits = true;

	if (!dir)
		return -errno;
	while (fits && (entry = readdir(dir))) {
		int fd = strtol(entry->d_name, NULL, 10), domain;
		socklen_t len = sizeof(domain);

		if (getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain, &len) || domain != AF_ALG)
			continue;
		fcntl(fd, F_SETFL, O_NONBLOCK);
		if (raise)
			fits = raise_buffer(fd, SO_SNDBUF, SO_SNDBUFFORCE, size) &&
			       raise_buffer(fd, SO_RCVBUF, SO_RCVBUFFORCE, size);
		else
			fits = buffer_holds(fd, SO_SNDBUF, size) &&
			       buffer_holds(fd, SO_RCVBUF, size);
	}
	closedir(dir);
	return fits ? 0 : -EMSGSIZE;
}

/* A request that exceeds its socket's buffers would wait for ever. */
static int make_room(struct session *session, struct kcapi_handle *handle, size_t size)
{
	const struct series *series = &session->job->series;
	const u8 *iv = session->messages.iv;
	ssize_t ret;

	if (!is_aead(session) && size > SKCIPHER_CHUNK)
		size = SKCIPHER_CHUNK;
	size += series->ad + session->messages.tag_size;
	if (size <= SMALL_REQUEST)
		return 0;
	/* The kernel counts whole pages. */
	size += 2 * getpagesize();

	/* libkcapi opens the request socket on first use: begin a request, with no data. */
	ret = is_aead(session) ? kcapi_aead_stream_init_enc(handle, iv, NULL, 0) :
				 kcapi_cipher_stream_init_enc(handle, iv, NULL, 0);
	/* With --rekey each timed call opens a socket, whose buffers have the default size. */
	return ret < 0 ? ret : fit_buffers(size, !series->rekey);
}

static int set_key(struct session *session)
{
	const struct speed_key *key = &session->messages.key;

	return is_aead(session) ? kcapi_aead_setkey(session->kcapi, key->bytes, key->len) :
				  kcapi_cipher_setkey(session->kcapi, key->bytes, key->len);
}

static void destroy(const struct session *session, struct kcapi_handle *handle)
{
	if (is_aead(session))
		kcapi_aead_destroy(handle);
	else
		kcapi_cipher_destroy(handle);
}

static int request(struct session *session, struct kcapi_handle *handle,
		   const struct message *msg, bool decrypt, bool check)
{
	size_t ad = session->job->series.ad, plain_len = ad + msg->len;
	size_t sealed_len = plain_len + session->messages.tag_size;
	const u8 *iv = session->messages.iv;
	ssize_t ret = check ? make_room(session, handle, msg->len) : 0;

	if (ret)
		return ret;
	if (is_aead(session))
		kcapi_aead_setassoclen(handle, ad);
	if (decrypt) {
		ret = (is_aead(session) ? kcapi_aead_decrypt : kcapi_cipher_decrypt)
			(handle, msg->sealed, sealed_len, iv, msg->plain, plain_len,
			 KCAPI_ACCESS_SENDMSG);
	} else {
		ret = (is_aead(session) ? kcapi_aead_encrypt : kcapi_cipher_encrypt)
			(handle, msg->plain, plain_len, iv, msg->sealed, sealed_len,
			 KCAPI_ACCESS_SENDMSG);
	}
	return ret < 0 ? ret : 0;
}

static int call(struct session *session, const struct message *msg, bool decrypt, bool check)
{
	struct kcapi_handle *handle;
	int err;

	if (!session->job->series.rekey)
		return request(session, session->kcapi, msg, decrypt, check);

	/* AF_ALG refuses a new key while a request socket is open. */
	err = set_key(session) ?: kcapi_handle_reinit(&handle, session->kcapi, 0);
	if (err)
		return err;
	err = request(session, handle, msg, decrypt, check);
	destroy(session, handle);
	return err;
}

static int crypt_checked(struct session *session, const struct message *msg, bool decrypt)
{
	return call(session, msg, decrypt, true);
}

static int crypt_bare(struct session *session, const struct message *msg, bool decrypt)
{
	return call(session, msg, decrypt, false);
}

static int prepare(struct session *session)
{
	u32 tag_size = is_aead(session) ? kcapi_aead_authsize(session->kcapi) : 0;
	u32 iv_size = (is_aead(session) ? kcapi_aead_ivsize : kcapi_cipher_ivsize)(session->kcapi);
	int err;

	if (iv_size > SPEED_MAX_IV)
		return -ERANGE;
	err = messages_lay_out(&session->messages, session->job, tag_size);
	if (err)
		return err;
	err = set_key(session);
	if (err)
		return err == -EINVAL ? -EKEYREJECTED : err;
	return messages_round_trip(session, crypt_checked);
}

static void afalg_close(struct session *session)
{
	destroy(session, session->kcapi);
}

static int afalg_open(struct session *session)
{
	/* Keeps other threads' sockets from coming and going under fit_buffers(). */
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	const char *name = session->job->series.driver->name;
	int err;

	pthread_mutex_lock(&lock);
	session->kcapi = NULL;
	err = (is_aead(session) ? kcapi_aead_init : kcapi_cipher_init)(&session->kcapi, name, 0);
	/* libkcapi may return zero, and no handle, when crypto_user has no answer. */
	if (!err && !session->kcapi)
		err = -EPROTO;
	if (!err) {
		err = prepare(session);
		if (err)
			afalg_close(session);
	}
	pthread_mutex_unlock(&lock);
	return err;
}

static int afalg_run(struct session *session, u32 calls, bool chain, struct speed_time *time)
{
	return time_messages(session, calls, chain, time, crypt_bare);
}

static const char *explain_refusal(const struct driver *driver)
{
	const char *type = driver_type_names[driver->type];
	const struct catalog *catalog = kernel_catalog();

	if (restricted())
		return restricted_text;
	list_for_each(p, catalog)
		if ((*p)->type == driver->type && !try_bind(driver->type, (*p)->name))
			return "this kernel keeps the driver from AF_ALG: use --via kernel";
	return format("algif_%s is absent or blocked: run `modprobe algif_%s` as root, or use --via kernel" USE_THE_LIBRARY,
		      type, type);
}

static const char *afalg_explain(const struct job *job, int err)
{
	switch (err) {
	/* If AF_ALG may not use an instance, the kernel builds it again and finds it there. */
	case -EEXIST:
	case -ENOENT:
		return explain_refusal(job->series.driver);
	case -EACCES:
	case -EPERM:
		return "a security policy blocks AF_ALG: use --via kernel" USE_THE_LIBRARY;
	case -EPROTO:
		return "crypto_user does not describe the driver to libkcapi: use --via kernel";
	case -EMSGSIZE:
		return format("too large for the socket: raise the sysctls net.core.wmem_%1$s and net.core.rmem_%1$s, or use --via kernel",
			      job->series.rekey ? "default" : "max");
	case -EAGAIN:
	case -ENOMEM:
	case -ENOBUFS:
		return "too large for the socket: raise the sysctl net.core.optmem_max, or use --via kernel";
	default:
		return NULL;
	}
}

const struct via via_afalg = {
	.name = "afalg",
	.title = "Through AF_ALG, system calls included",
	.obstacle = afalg_obstacle,
	.catalog = kernel_catalog,
	.load = afalg_load,
	.open = afalg_open,
	.run = afalg_run,
	.close = afalg_close,
	.explain = afalg_explain,
	.gcm_caveat = kernel_gcm_caveat,
};
