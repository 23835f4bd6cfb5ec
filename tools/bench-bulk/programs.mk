# SPDX-License-Identifier: GPL-2.0-only
# Builds in OUT= what bench.py runs: the file tool, with the engines that this machine can
# build, and two timers.  This is no Makefile because `make tools` has no use for them.

include ../../scripts/paths.mk

OBJ := $(OUT)/obj
CFLAGS ?= -O2 -g
LIBRARY := $(OUT)/core/libcore.a

all: file $(OUT)/plain-copy

include ../file/gpu/gpu.mk

OPENCL ?= $(shell $(PKG_CONFIG) --exists OpenCL && echo y)
all: $(if $(filter y,$(OPENCL)),$(OUT)/gpu-times)

file:
	@$(MAKE) -C ../file OUT=$(OUT) OBJ=$(OBJ)

$(LIBRARY): file ;

$(OUT)/plain-copy: plain-copy.c | file
	@$(CC) -std=gnu11 -Wall -Wextra -fopenmp $(CFLAGS) -o $@ $<

$(OUT)/gpu-times: gpu-times.c ../file/cpu-engine.c $(GPU_DEPS) $(LIBRARY)
	@$(CC) $(GPU_CFLAGS) -D_GNU_SOURCE -I../../include $(CFLAGS) -o $@ $(filter %.c,$^) \
		$(LIBRARY) $(GPU_LIBS) -pthread

.PHONY: all file
