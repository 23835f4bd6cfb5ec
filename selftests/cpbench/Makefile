# SPDX-License-Identifier: GPL-2.0-only
# Builds a cpbench with sanitizers, and with mock.c between it and the C library.
OUT ?= $(abspath ../../build/selftests/cpbench)

FLAGS := -O1 -g -U_FORTIFY_SOURCE -fsanitize=address,undefined -fno-sanitize-recover=all
WRAPPED := syscall read socket sibling_probe write_line sched_getaffinity sched_setaffinity

all: $(OUT)/mock.o
	@$(MAKE) -s -C ../../tools/cpbench OUT=$(OUT) $(OUT)/cpbench CFLAGS='$(FLAGS)' \
		LDLIBS='$< $(WRAPPED:%=-Wl,--wrap=%)' >/dev/null

$(OUT)/mock.o: mock.c mock.h
	@mkdir -p $(OUT)
	@rm -f $(OUT)/cpbench
	@$(CC) $(FLAGS) -D_GNU_SOURCE -Wall -c -o $@ $<

.PHONY: all
