# SPDX-License-Identifier: GPL-2.0-only
OUT ?= $(abspath ../../build/selftests/dm-crypt)

all: refcrypt $(OUT)/watch

$(OUT)/watch: watch.c
	mkdir -p $(OUT)
	$(CC) -O2 -Wall -Wextra -Werror -pthread -o $@ $<

refcrypt:
	$(MAKE) -C ../reference OUT=$(dir $(OUT))reference

.PHONY: all refcrypt
