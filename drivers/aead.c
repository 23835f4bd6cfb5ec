// SPDX-License-Identifier: GPL-2.0-only
/* Those parts of the safe calls that a good message does not pass through. */
#include "aead.h"

void sc_aead_init(struct sc_aead *aead, const struct sc_cipher *cipher,
		  const struct sc_impl *impl)
{
	memzero_explicit(&aead->key, sizeof(aead->key));
	aead->cipher = cipher;
	aead->impl = impl;
	aead->ops = sc_impl_ops(impl, cipher);
}

int sc_set_key(struct sc_aead *aead, const struct sc_cipher *cipher,
	       const struct sc_impl *impl, const u8 *key, u32 len)
{
	sc_aead_init(aead, cipher, impl);
	return aead->ops ? sc_change_key(aead, impl, key, len) : -EINVAL;
}

void sc_erase(const struct sc_msg *msg, struct sc_pacer *pacer)
{
	u32 done, n;

	for (done = 0; done < msg->len; done += n) {
		n = msg->len - done < SC_SECTION_SIZE ? msg->len - done : SC_SECTION_SIZE;
		sc_pace(pacer, n);
		memset(msg->dst + done, 0, n);
	}
}
