// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>

#include "../../tools/lib/native/cpu.h"
#include "harness.h"

#ifdef __x86_64__
#include "../../drivers/x86/cpu.h"
#endif

#ifdef SC_LOWER_VAES
#define LOWERED		SC_CPU_VAES
#else
#define LOWERED		0
#endif

struct subject subject_of(const struct sc_impl *impl, const struct variant *variant)
{
	static const struct sc_cipher *const ciphers[] = {
		[REF_SILVER] = &silver_cipher,
		[REF_CPFB] = &cpfb_cipher,
	};
	const struct sc_cipher *cipher = ciphers[variant->cipher];

	return (struct subject){ cipher, impl, sc_impl_ops(impl, cipher), variant, cipher->stride };
}

void decrypt_group(const struct subject *s, struct sc_batch *batch, struct sc_job *jobs,
		   unsigned int n, bool in_steps)
{
	struct cpfb_ops ops = *cpfb_ops(s->ops);
	struct sc_group group = { batch, s->cipher, s->impl, &ops.steps, NULL, SC_DECRYPT, n };

	if (in_steps)
		ops.derive_lanes = NULL;
	for (unsigned int i = 0; i < n; i++)
		group.jobs[i] = &jobs[i];
	cpfb_decrypt_batch(&group);
}

bool impl_is_wanted(const struct sc_impl *impl)
{
	return !LOWERED || impl->needs & LOWERED;
}

const char *impl_obstacle(const struct sc_impl *impl)
{
	unsigned int lacks = impl->needs & ~(native_cpu_features() | LOWERED);

#ifdef __x86_64__
	if (lacks & SC_CPU_AVX512)
		return "the CPU lacks AVX-512";
	if (lacks & SC_CPU_VAES)
		return "the CPU lacks VAES";
#endif
	return lacks ? "the CPU lacks the instructions for it" : NULL;
}

static struct sigaction earlier_action[NSIG];

/* The instruction faults again on return, and the sanitizer then shows where it is. */
static void crashed(int sig)
{
	fail(strsignal(sig));
	sigaction(sig, &earlier_action[sig], NULL);
}

void report_crashes(void)
{
	struct sigaction action = { .sa_handler = crashed };

	sigaction(SIGSEGV, &action, &earlier_action[SIGSEGV]);
	sigaction(SIGILL, &action, &earlier_action[SIGILL]);
}
