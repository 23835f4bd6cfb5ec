// SPDX-License-Identifier: GPL-2.0-only
/*
 * Names with pcrypt() or cryptd() in them.
 *
 * An instance of these templates takes the algorithm name of what it wraps, and outranks
 * it.  Asked for pcrypt(ALGORITHM), the kernel never finds that name, and wraps each new
 * instance again until the name is too long.  So cpbench asks for pcrypt(DRIVER), and
 * removes the instance afterwards, as it would serve all of the machine's other users.
 */
#include <errno.h>
#include <linux/cryptouser.h>
#include <linux/netlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench.h"
#include "machine/keeper.h"

#define REMOVAL_TRIES	100
#define REMOVAL_WAIT_US	50000

/* Has crypto_user remove an instance.  Returns 0 or an errno. */
static int request_removal(const char *driver)
{
	struct {
		struct nlmsghdr header;
		struct crypto_user_alg alg;
	} request = { { sizeof(request), CRYPTO_MSG_DELALG, NLM_F_REQUEST | NLM_F_ACK } };
	struct {
		struct nlmsghdr header;
		struct nlmsgerr ack;
	} reply = {};
	int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_CRYPTO), err;

	if (fd < 0)
		return errno;
	snprintf(request.alg.cru_driver_name, sizeof(request.alg.cru_driver_name), "%s", driver);
	if (send(fd, &request, sizeof(request), 0) < 0 || recv(fd, &reply, sizeof(reply), 0) < 0)
		err = errno;
	else
		err = -reply.ack.error;
	close(fd);
	return err;
}

static void remove_instance(const void *driver)
{
	int err = request_removal(driver);

	/* A cpbench that was killed may not have let go of it yet. */
	for (int i = 0; err == EBUSY && i < REMOVAL_TRIES; i++) {
		usleep(REMOVAL_WAIT_US);
		err = request_removal(driver);
	}
	if (err && err != ENOENT)
		dprintf(STDERR_FILENO, "cpbench: cannot remove the driver %s: %s; unload the module %.6s when it is not in use\n",
			(const char *)driver, strerror(err), (const char *)driver);
}

/* Returns the name of the driver that @wrapper makes of @inner, or NULL if there is no @inner. */
static const char *wrap(const struct via *via, const char *wrapper, const char *inner)
{
	const struct catalog *catalog;
	const struct driver *driver;
	const char *name;
	int err;

	via->load(inner);
	driver = catalog_find(via->catalog(), inner);
	if (!driver)
		return NULL;
	if (has_prefix(driver->name, wrapper))
		return driver->name;
	name = format("%s%s)", wrapper, driver->name);
	if (catalog_find(via->catalog(), name))
		return name;

	/* The instance does not exist yet, so ENOENT shows that cpbench may remove it later. */
	err = strlen(name) < CRYPTO_MAX_NAME ? request_removal(name) : ENAMETOOLONG;
	if (err != ENOENT)
		die(EXIT_FAILURE, "%s would become the kernel's default driver, and cpbench could not remove it again (%s); run as root, with crypto_user loaded",
		    name, strerror(err));
	keeper_start(remove_instance, name);
	via->load(name);
	catalog = via->catalog();
	list_for_each(p, catalog)
		(*p)->temporary |= !strcmp((*p)->name, name);
	return name;
}

/* Returns a name that is safe to look up in the kernel, or NULL if a part of @name is unknown. */
const char *resolve_wrappers(const struct via *via, const char *name)
{
	/* Going backwards meets the innermost wrapper first. */
	for (size_t start = strlen(name); start--;) {
		size_t len = speed_wrapped_len(name + start);
		const char *inner = name + start + SPEED_WRAPPER_LEN, *driver;

		if (!len)
			continue;
		driver = wrap(via, format("%.*s", SPEED_WRAPPER_LEN, name + start),
			      format("%.*s", (int)len, inner));
		if (!driver)
			return NULL;
		name = format("%.*s%s%s", (int)start, name, driver, inner + len + 1);
	}
	return name;
}
