# SPDX-License-Identifier: GPL-2.0-only
include ../../scripts/paths.mk

OUT ?= $(abspath ../../build/selftests/library)

include ../reference/reference.mk
include ../../tools/lib/native/native.mk

LIB := $(OUT)/lib
FLAGS := -O2 -g -Wall -pthread -I../../include
LIBRARY_SOURCES := $(NATIVE_DEPS) $(wildcard ../../tools/lib/*.[ch]) ../../tools/lib/Makefile \
	../../include/silver-cpfb.h
PYTHON_SOURCES := $(wildcard $(addprefix ../../tools/python/,*.py *.toml silver_cpfb/*.*))

.PHONY: all library
all: $(OUT)/calls $(OUT)/bad-code $(OUT)/site/.installed

library:
	$(MAKE) -C ../../tools/lib OUT=$(LIB) all $(LIB)/overhead

$(OUT)/calls: calls.c refusals.c batches.c calls.h $(REFERENCE_SRCS) $(LIBRARY_SOURCES) | library
	$(CC) $(FLAGS) -o $@ calls.c refusals.c batches.c $(REFERENCE_SRCS) \
		-L$(LIB) -lsilver-cpfb -Wl,-rpath,$(LIB)

# From the internal archive, so that the linker can put a fault between its objects.
$(OUT)/bad-code: bad-code.c $(LIBRARY_SOURCES) | library
	$(CC) $(FLAGS) $(NATIVE_CFLAGS) -o $@ $< -Wl,--wrap=sc_best_impl $(LIB)/core/libcore.a

# The Python package as a user gets it: an sdist, a wheel from that, and an installation from that.
$(OUT)/site/.installed: build-package.sh $(LIBRARY_SOURCES) $(PYTHON_SOURCES)
	../../scripts/venv ./build-package.sh $(OUT)
	touch $@
