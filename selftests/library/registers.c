// SPDX-License-Identifier: GPL-2.0-only
/*
 * No public call leaves a secret in a register or on the stack, even in a program that
 * is bound lazily.  Two children make the same call with different keys and data, and
 * then take a signal, whose frame holds every register.  They must leave the same traces.
 */
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <silver-cpfb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "../lib/ktap.h"

#define COUNT		9
#define MAX_LEN		1500
#define TAG		SILVER_CPFB_TAG_SIZE

static struct traces {
	char stack[1 << 16], signal_frame[1 << 16];
} *traces;

static struct {
	unsigned char key[32], text[COUNT][MAX_LEN + TAG];
} secrets;

static const struct variant {
	const char *name;
	enum silver_cpfb_cipher cipher;
	size_t key_len, nonce_len;
} variants[] = {
	{ "Silver", SILVER_CPFB_SILVER, 16, 16 },
	{ "AES-128-CPFB", SILVER_CPFB_AES_CPFB, 16, 12 },
	{ "AES-256-CPFB", SILVER_CPFB_AES_CPFB, 32, 12 },
}, *variant;

static struct silver_cpfb_message m[COUNT];
static struct silver_cpfb_key *key;
static const char nonce[16];
static size_t len;

#define CALL(function, len, ...)							\
	function(key, secrets.text, secrets.text, len, nonce, variant->nonce_len, "ad", 2,	\
		 ##__VA_ARGS__)

static bool make_key(void)
{
	return !silver_cpfb_key_new(&key, variant->cipher, secrets.key, variant->key_len, TAG);
}

static bool seal(void)
{
	return !CALL(silver_cpfb_seal, len);
}

static bool seal_detached(void)
{
	return !CALL(silver_cpfb_seal_detached, len, secrets.text[1]);
}

static bool open_good(void)
{
	return seal() && !CALL(silver_cpfb_open, len + TAG);
}

static bool open_forged(void)
{
	static const char forged_tag[TAG] = "no secret";

	return CALL(silver_cpfb_open_detached, len, forged_tag) == -EBADMSG;
}

static bool seal_batch(void)
{
	for (int i = 0; i < COUNT; i++)
		m[i] = (struct silver_cpfb_message){
			key, secrets.text[i], secrets.text[i], len, nonce, variant->nonce_len,
			.tag = secrets.text[i] + len
		};
	return !silver_cpfb_seal_batch(m, COUNT);
}

static bool open_batch(void)
{
	return seal_batch() && !silver_cpfb_open_batch(m, COUNT);
}

static bool free_key(void)
{
	silver_cpfb_key_free(key);
	return true;
}

/* One double is enough, and every architecture keeps that in a vector register. */
static bool planted_leak(void)
{
	volatile double *secret = (void *)secrets.key;

	*secret += *secret;
	return true;
}

static bool (*call)(void);
/* Every child starts from this, so that the registers which a call preserves are the same. */
static ucontext_t context;

static void call_and_trap(void)
{
	if (make_key() && (call == make_key || call()))
		__builtin_trap();
	_exit(1);
}

static void trapped(int number)
{
	_exit(0);
}

/* The secrets come from a file, so that only the library has had them in a register. */
static void child(int fd)
{
	const stack_t frame = { traces->signal_frame, 0, sizeof(traces->signal_frame) };
	const struct sigaction action = { .sa_handler = trapped, .sa_flags = SA_ONSTACK };

	if (read(fd, &secrets, sizeof(secrets)) != sizeof(secrets) ||
	    sigaltstack(&frame, NULL) || sigaction(SIGILL, &action, NULL) ||
	    sigaction(SIGTRAP, &action, NULL))
		_exit(1);
	makecontext(&context, call_and_trap, 0);
	setcontext(&context);
}

/* Each child reads on from where the last one stopped.  Nothing else tells them apart. */
static void record(int fd, struct traces *copy)
{
	static int status;

	if (!fork())
		child(fd);
	if (wait(&status) < 0 || status)
		errx(1, "a call failed");
	*copy = *traces;
	memset(traces, 0, sizeof(*traces));
}

/*
 * A secret differs every time.  A task switch can make the frames differ now and then, since
 * the CPU may afterwards mark registers that are all zero as unused.
 */
static bool leaves_secret(int fd, bool (*function)(void))
{
	static struct traces first, second;

	call = function;
	for (int try = 0; try < 20; try++) {
		lseek(fd, 0, SEEK_SET);
		record(fd, &first);
		record(fd, &second);
		if (!memcmp(&first, &second, sizeof(first)))
			return false;
	}
	return true;
}

static bool is_clean(int fd, bool (*function)(void), const char *name)
{
	static const size_t lengths[] = { 44, MAX_LEN };

	for (size_t i = 0; i < sizeof(lengths) / sizeof(*lengths); i++) {
		len = lengths[i];
		if (leaves_secret(fd, function)) {
			printf("# %s leaves a secret, with %zu bytes\n", name, len);
			return false;
		}
	}
	return true;
}

#define IS_CLEAN(function)	is_clean(fileno(file), function, #function)

int main(void)
{
	FILE *file = tmpfile();

	traces = mmap(NULL, sizeof(*traces), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (!file || traces == MAP_FAILED)
		err(1, "cannot start");
	for (size_t i = 0; i < 2 * sizeof(secrets); i++)
		fputc(rand(), file);
	fflush(file);
	getcontext(&context);
	context.uc_stack = (stack_t){ traces->stack, 0, sizeof(traces->stack) };

	ktap_begin();
	for (variant = variants; variant < variants + 3; variant++)
		ktap_check(IS_CLEAN(make_key) && IS_CLEAN(seal) && IS_CLEAN(seal_detached) &&
			   IS_CLEAN(open_good) && IS_CLEAN(open_forged) && IS_CLEAN(seal_batch) &&
			   IS_CLEAN(open_batch) && IS_CLEAN(free_key),
			   "%s: no call leaves a secret in a register or on the stack", variant->name);
	variant = variants;
	ktap_check(leaves_secret(fileno(file), planted_leak), "a planted leak is caught");
	return ktap_end();
}
