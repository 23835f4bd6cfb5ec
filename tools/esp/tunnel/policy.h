/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tunnel's xfrm policies.  They outlive the program, so that no traffic goes in
 * clear while it is not running.  Each function ends the program if it fails.
 */
#ifndef POLICY_H
#define POLICY_H

#include "keys.h"
#include "nets.h"

/*
 * Adds the policies, or brings them up to date.  Traffic goes out under @keys, or is
 * dropped if that is NULL.  Returns whether any policy was missing.
 */
bool policies_set(const struct nets *nets, const struct keys *keys);

/* Removes those that no other tunnel needs.  Returns false if there is no such tunnel. */
bool policies_remove(const struct nets *nets);

/* Calls @visit for each tunnel that has policies in this network namespace. */
void visit_tunnels(void (*visit)(const struct nets *nets, void *data), void *data);

#endif /* POLICY_H */
