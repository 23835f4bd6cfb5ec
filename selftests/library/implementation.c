// SPDX-License-Identifier: GPL-2.0-only
/* Prints the name of the code that the library chooses, once that has passed its self-test. */
#include <silver-cpfb.h>
#include <stdio.h>

int main(void)
{
	struct silver_cpfb_key *silver, *cpfb;

	if (silver_cpfb_key_new(&silver, SILVER_CPFB_SILVER, "sixteen-byte key", 16, 16) ||
	    silver_cpfb_key_new(&cpfb, SILVER_CPFB_AES_CPFB, "sixteen-byte key", 16, 16))
		return 1;
	puts(silver_cpfb_key_implementation(cpfb));
	return 0;
}
