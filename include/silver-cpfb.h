/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libsilver-cpfb: the authenticated ciphers Silver and AES-CPFB, for programs.
 * Build with `pkg-config --cflags --libs silver-cpfb`.
 *
 * These are research ciphers, not standards.  NEVER SEAL TWO MESSAGES WITH THE
 * SAME KEY AND NONCE: that gives away plaintext and allows forgeries.
 *
 * A function that can fail returns 0 or a negative errno value, and does not
 * report through errno.  The calls that seal and open can return:
 *
 *   -EINVAL    The nonce has a wrong size, a needed pointer is NULL, or buffers
 *              overlap.  Nothing has been written.
 *   -EMSGSIZE  The message or the associated data is longer than
 *              SILVER_CPFB_MAX_SIZE.  Nothing has been written.
 *   -EBADMSG   The message is not authentic: the key, nonce, associated data,
 *              ciphertext or tag is not the one that was sealed.  The output
 *              holds zeroes in place of the plaintext.
 *
 * Buffers need no alignment, and a pointer may be NULL if its length is zero.
 * To work in place, give the same address as @in and @out.  Apart from that,
 * what a call writes must not overlap any of its other buffers.
 *
 * While a message is being opened, @out holds plaintext that has not been
 * verified yet.  Let no other thread or process read it until the call returns.
 * On x86-64 and arm64, no call leaves a key or plaintext in a register.
 */
#ifndef SILVER_CPFB_H
#define SILVER_CPFB_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Ignoring the result of an open would accept a forgery, so the compiler warns of it. */
#ifdef __GNUC__
#define SILVER_CPFB_MUST_CHECK	__attribute__((__warn_unused_result__))
#else
#define SILVER_CPFB_MUST_CHECK
#endif

/**
 * enum silver_cpfb_cipher - the ciphers
 * @SILVER_CPFB_SILVER: Silver, with a key of 16 bytes and nonces of 16.  It is the
 *	kernel's "silver".
 * @SILVER_CPFB_AES_CPFB: AES-CPFB, with a key of 16 or 32 bytes and nonces of 8 to
 *	15.  With nonces of 12 bytes it is the kernel's "cpfb(aes)".
 */
enum silver_cpfb_cipher {
	SILVER_CPFB_SILVER = 1,
	SILVER_CPFB_AES_CPFB = 2
};

/* The size of a full tag, and the least that it can be cut to. */
#define SILVER_CPFB_TAG_SIZE		16
#define SILVER_CPFB_MIN_TAG_SIZE	8

/* The most bytes of plaintext, and of associated data, in one message. */
#define SILVER_CPFB_MAX_SIZE		0x7fffffff

/* A batch is worked through this many messages at a time, so multiples of it are fastest. */
#define SILVER_CPFB_BATCH_SIZE		64

/* A cipher, its key and its tag size.  Any number of threads may use one at once. */
struct silver_cpfb_key;

/**
 * silver_cpfb_key_new() - make a key object
 * @key: receives the object, or NULL on failure
 * @cipher: the cipher
 * @secret: the bytes of the key, which the caller may wipe afterwards
 * @secret_len: 16, or for AES-CPFB also 32
 * @tag_len: the size of every tag under this key, from 8 to 16 bytes.  Use
 *	SILVER_CPFB_TAG_SIZE unless a format demands less.
 *
 * The first call for each cipher chooses the fastest code that this CPU can
 * run, and checks it against known answers.
 *
 * Return: 0; -EINVAL for a wrong cipher or size, or a NULL pointer; -ENOMEM; or
 * -ELIBBAD if the code did not give the known answers.
 */
SILVER_CPFB_MUST_CHECK
int silver_cpfb_key_new(struct silver_cpfb_key **key, enum silver_cpfb_cipher cipher,
			const void *secret, size_t secret_len, size_t tag_len);

/**
 * silver_cpfb_key_free() - wipe and free a key object
 * @key: an object that no thread is using, or NULL
 */
void silver_cpfb_key_free(struct silver_cpfb_key *key);

/**
 * silver_cpfb_key_implementation() - name the code that serves a key
 * @key: the key object
 *
 * Return: a static string such as "generic" or "vaes256", which is also how the
 * name of the matching kernel driver ends; or NULL if @key is NULL.
 */
const char *silver_cpfb_key_implementation(const struct silver_cpfb_key *key);

/**
 * silver_cpfb_seal() - encrypt a message, and append its tag
 * @key: the key object
 * @out: receives @len bytes of ciphertext, and then the tag
 * @in: the plaintext
 * @len: its length
 * @nonce: a value that is used for no other message under this key
 * @nonce_len: 16 for Silver; 8 to 15 for AES-CPFB
 * @ad: associated data, which the tag covers but which is not encrypted or copied
 * @ad_len: its length
 *
 * Return: 0, -EINVAL or -EMSGSIZE.
 */
SILVER_CPFB_MUST_CHECK
int silver_cpfb_seal(const struct silver_cpfb_key *key, void *out, const void *in, size_t len,
		     const void *nonce, size_t nonce_len, const void *ad, size_t ad_len);

/**
 * silver_cpfb_open() - verify and decrypt what silver_cpfb_seal() wrote
 * @key: the key object
 * @out: receives the plaintext, which is shorter than @len by the size of the tag
 * @in: the ciphertext, and then the tag
 * @len: the length of both together
 * @nonce: the nonce that the message was sealed with
 * @nonce_len: its length
 * @ad: the associated data that the message was sealed with
 * @ad_len: its length
 *
 * Return: 0, -EINVAL, -EMSGSIZE or -EBADMSG.  Input too short to hold a tag is a
 * damaged message like any other, and gives -EBADMSG.
 */
SILVER_CPFB_MUST_CHECK
int silver_cpfb_open(const struct silver_cpfb_key *key, void *out, const void *in, size_t len,
		     const void *nonce, size_t nonce_len, const void *ad, size_t ad_len);

/*
 * The same two calls for a tag that is stored apart from the ciphertext.  Here
 * @in and @out both have @len bytes, and @tag has the key's tag size.
 */
SILVER_CPFB_MUST_CHECK
int silver_cpfb_seal_detached(const struct silver_cpfb_key *key, void *out, const void *in,
			      size_t len, const void *nonce, size_t nonce_len,
			      const void *ad, size_t ad_len, void *tag);
SILVER_CPFB_MUST_CHECK
int silver_cpfb_open_detached(const struct silver_cpfb_key *key, void *out, const void *in,
			      size_t len, const void *nonce, size_t nonce_len,
			      const void *ad, size_t ad_len, const void *tag);

/*
 * One message of a batch: the arguments of a detached call, and its result.  For
 * an attached tag, point @tag just past the ciphertext.  Opening only reads @tag.
 */
struct silver_cpfb_message {
	const struct silver_cpfb_key *key;
	void *out;
	const void *in;
	size_t len;
	const void *nonce;
	size_t nonce_len;
	const void *ad;
	size_t ad_len;
	void *tag;
	int result;
};

/**
 * silver_cpfb_open_batch() - verify and decrypt many messages
 * @messages: the messages, which may differ in cipher, key and length
 * @count: how many there are; any number
 *
 * Decrypting one AES-CPFB message is a serial chain that leaves most of the
 * CPU's AES unit idle.  A batch runs the chains of several messages side by
 * side, which is several times as fast unless they are very short.
 *
 * Each message gets the result of silver_cpfb_open_detached(), and one that
 * fails does not affect the others.  No message may write to memory that
 * another one reads or writes; the library does not check that.  The call
 * takes its working memory from malloc(), and is only slower if that fails.
 *
 * Return: 0 if every message succeeded, or else the result of the first that failed.
 */
SILVER_CPFB_MUST_CHECK
int silver_cpfb_open_batch(struct silver_cpfb_message *messages, size_t count);

/* The same for sealing, where a batch helps only with very short Silver messages. */
SILVER_CPFB_MUST_CHECK
int silver_cpfb_seal_batch(struct silver_cpfb_message *messages, size_t count);

/* The release of the library that is running, such as "1.1.0". */
const char *silver_cpfb_version(void);

#ifdef __cplusplus
}
#endif

#endif /* SILVER_CPFB_H */
