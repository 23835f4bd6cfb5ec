/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways to reach a cipher.  Errors are negative errno values. */
#ifndef CPBENCH_VIA_H
#define CPBENCH_VIA_H

#include "plan/job.h"
#include "via/messages.h"

/* What one thread needs to run one job: its messages, and the state of the job's via. */
struct session {
	const struct job *job;
	struct messages messages;
	union {
		int fd;
		struct evp_session *evp;
		struct kcapi_handle *kcapi;
		struct silver_cpfb_key *library_key;
		struct {
			void *state;
			u32 sealed_len[SPEED_MIX_PACKETS];
		} plugin;
		struct {
			struct sc_key key;
			const struct sc_ops *ops;
			u32 nonce_len;
		} native;
	};
};

/**
 * struct via - one way to reach ciphers, as --via names it
 * @name: for --via and the results
 * @title: for the table
 * @is_library: it calls a library as a program would, so it compares with others that do
 * @obstacle: returns why it cannot be used and what to do, or NULL.  @named says
 *	whether the user asked for it
 * @catalog: returns its drivers
 * @load: has the kernel look up a name, which loads modules and builds templates
 * @open: sets up @session->job and checks a round trip.  It returns -EKEYREJECTED if the
 *	key's size is refused, -EINVAL if the request is, and -EBADMSG if the round trip fails
 * @run: times some calls, with the calibration chain on both sides if @chain
 * @close: follows every @open that succeeded
 * @explain: returns the cause and remedy of an error that is peculiar to it, or NULL
 * @gcm_caveat: returns a sentence if its GCM leaves the CPU's widest instructions unused, so
 *	that a ratio to it flatters us; otherwise NULL
 */
struct via {
	const char *name;
	const char *title;
	bool is_library;
	const char *(*obstacle)(bool named);
	const struct catalog *(*catalog)(void);
	void (*load)(const char *name);
	int (*open)(struct session *session);
	int (*run)(struct session *session, u32 calls, bool chain, struct speed_time *time);
	void (*close)(struct session *session);
	const char *(*explain)(const struct job *job, int err);
	const char *(*gcm_caveat)(const struct strings *cpu_flags);
};

/* Those from VIA_NATIVE on run in user space. */
enum { VIA_KERNEL, VIA_AFALG, VIA_NATIVE, VIA_LIBRARY, VIA_OPENSSL, VIA_PLUGIN, NR_VIAS };

extern const struct via via_kernel, via_afalg, via_native, via_library, via_openssl, via_plugin;
extern const struct via *const vias[NR_VIAS];

/* proc_crypto.c */
const char *kernel_gcm_caveat(const struct strings *cpu_flags);

static inline bool has_wide_gcm_instructions(const struct strings *cpu_flags)
{
	return has_string(cpu_flags, "vaes") && has_string(cpu_flags, "vpclmulqdq");
}

/* libcrypto's name and version, or NULL if cpbench was built without it. */
const char *openssl_version(void);

/* The @run of every via in user space.  It is inlined, so that @crypt is a direct call. */
static __always_inline int time_messages(struct session *session, u32 calls, bool chain,
					 struct speed_time *time, crypt_fn *crypt)
{
	const struct messages *messages = &session->messages;
	bool decrypt = session->job->series.decrypt;
	int err = 0;

	speed_start(time, chain);
	while (calls-- && !err)
		for (u32 i = 0; i < messages->n && !err; i++)
			err = crypt(session, &messages->at[i], decrypt);
	speed_stop(time, chain);
	return err;
}

#endif /* CPBENCH_VIA_H */
