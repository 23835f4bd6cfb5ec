# SPDX-License-Identifier: GPL-2.0-only

OUT ?= .
CFLAGS ?= -O2 -g

esp := $(OUT)/silver-cpfb-esp

common := $(addprefix ../common/,draft.c fail.c key-file.c output.c output-find.c output-rights.c)
shared := endpoint.c netlink.c newsa.c words.c $(common) \
	endpoint.h netlink.h sa.h words.h \
	$(addprefix ../common/,draft.h fail.h iov.h key-file.h output.h) \
	$(addprefix ../../include/silver_cpfb/,esp_netlink.h hex.h)

link = $(CC) -std=gnu11 -Wall -Wextra -D_GNU_SOURCE -I../../include $(CPPFLAGS) $(CFLAGS) \
	$(LDFLAGS) -o $@ $(filter %.c,$^) -lmnl

$(esp): keymat.c listen.c listen.h main.c parse.c selector.c $(shared)
	$(link)

clean:
	rm -f $(esp)

.PHONY: clean
