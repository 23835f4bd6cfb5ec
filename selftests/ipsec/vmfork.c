// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loading this module announces a VM fork to everyone who has asked to hear of one.
 *
 * Debian's kernels do not export add_vmfork_randomness(), nor the chain that it
 * calls.  But a notifier that joins the chain at its head points to all the others.
 */
#include <linux/module.h>
#include <linux/notifier.h>
#include <linux/random.h>

static int ignore(struct notifier_block *nb, unsigned long action, void *data)
{
	return NOTIFY_DONE;
}

static int __init vmfork_init(void)
{
	struct notifier_block head = { .notifier_call = ignore, .priority = INT_MAX };
	struct notifier_block *nb;
	int err;

	if (!IS_ENABLED(CONFIG_VMGENID))
		return -EOPNOTSUPP;

	err = register_random_vmfork_notifier(&head);
	if (err)
		return err;
	for (nb = rcu_dereference_raw(head.next); nb; nb = rcu_dereference_raw(nb->next))
		nb->notifier_call(nb, 0, NULL);
	return unregister_random_vmfork_notifier(&head);
}
module_init(vmfork_init);

static void __exit vmfork_exit(void)
{
}
module_exit(vmfork_exit);

MODULE_DESCRIPTION("Announces a VM fork, for the tests of silver_cpfb");
MODULE_LICENSE("GPL");
