// SPDX-License-Identifier: GPL-2.0-only
/*
 * Failed allocations on kernels built without fault injection.  Writing N to
 * the parameter fail_nth makes the Nth allocation fail that the writing process
 * makes from silver_cpfb or from the crypto API.  It reads as the number still
 * to go, so as zero once one has failed.
 */
#include <linux/kallsyms.h>
#include <linux/kprobes.h>
#include <linux/module.h>

#include "test.h"

/* Each kernel has some of these.  All return NULL on failure. */
static const char * const allocators[] = {
	"__kmalloc", "__kmalloc_node", "kmalloc_trace", "kmalloc_node_trace", "kmalloc_large",
	"__kmalloc_noprof", "__kmalloc_node_noprof", "__kmalloc_cache_noprof",
	"__kmalloc_cache_node_noprof", "__kmalloc_large_noprof",
	"kvmalloc_node", "__kvmalloc_node_noprof",
	"__alloc_percpu", "pcpu_alloc_noprof", "alloc_workqueue", "alloc_workqueue_noprof",
};

static struct kprobe probes[ARRAY_SIZE(allocators)];
static struct kprobe *armed[ARRAY_SIZE(allocators)];
static unsigned int nr_armed;
static unsigned int fail_nth;
static pid_t victim;

static noinline void *no_memory(void)
{
	return NULL;
}

/* At a function's first instruction, the address that it will return to. */
#ifdef CONFIG_ARM64
#define return_address_of(regs)	procedure_link_pointer(regs)
#else
#define return_address_of(regs)	regs_get_kernel_stack_nth(regs, 0)
#endif

static int on_allocation(struct kprobe *probe, struct pt_regs *regs)
{
	char caller[KSYM_SYMBOL_LEN];

	if (!fail_nth || current->pid != victim || in_serving_softirq())
		return 0;
	sprint_symbol(caller, return_address_of(regs));
	if (!strstr(caller, "[silver_cpfb]") && !strstarts(caller, "crypto_"))
		return 0;
	if (--fail_nth)
		return 0;

	instruction_pointer_set(regs, (unsigned long)no_memory);
	return 1;
}

/* Only a probe with this second handler may redirect the call. */
static void after_allocation(struct kprobe *probe, struct pt_regs *regs, unsigned long flags)
{
}

static int set_fail_nth(const char *val, const struct kernel_param *kp)
{
	int i;

	if (!nr_armed) {
		for (i = 0; i < ARRAY_SIZE(allocators); i++) {
			probes[i].symbol_name = allocators[i];
			probes[i].pre_handler = on_allocation;
			probes[i].post_handler = after_allocation;
			if (!register_kprobe(&probes[i]))
				armed[nr_armed++] = &probes[i];
		}
	}
	victim = current->pid;
	return nr_armed ? param_set_uint(val, kp) : -ENOENT;
}

static const struct kernel_param_ops fail_nth_ops = {
	.set = set_fail_nth,
	.get = param_get_uint,
};
module_param_cb(fail_nth, &fail_nth_ops, &fail_nth, 0600);

void nomem_exit(void)
{
	unregister_kprobes(armed, nr_armed);
}
