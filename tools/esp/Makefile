# SPDX-License-Identifier: GPL-2.0-only
# Builds silver-cpfb-esp, here or in OUT=.

REQUIRES := libmnl:libmnl-dev
include ../tool.mk

SRCS := endpoint.c keymat.c listen.c main.c netlink.c newsa.c parse.c selector.c words.c
SRCS += ../common/fail.c ../common/key-file.c ../common/draft.c ../common/output.c ../common/output-find.c ../common/output-rights.c

all: $(OUT)/silver-cpfb-esp

$(OUT)/silver-cpfb-esp: $(call objects,$(SRCS))
	$(call link,libmnl)

clean:
	rm -rf $(OBJ) $(OUT)/silver-cpfb-esp

.PHONY: all clean
