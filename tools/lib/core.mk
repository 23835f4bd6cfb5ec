# SPDX-License-Identifier: GPL-2.0-only
# Builds $(CORE), the internal archive that the library is made of and that the tools link.
# It holds the cipher core and the library's public calls, and hides none of their names.
# All builds in the checkout share one; a build with OUT= has its own, as its flags may differ.

include $(dir $(lastword $(MAKEFILE_LIST)))native/native.mk

OUT ?= .
CFLAGS ?= -O2 -g
CORE_DIR ?= $(if $(filter .,$(OUT)),$(NATIVE_ROOT)/build/core,$(abspath $(OUT))/core)
CORE := $(CORE_DIR)/libcore.a

CORE_SRCS := $(NATIVE_SRCS) $(addprefix $(NATIVE_ROOT)/tools/lib/,key.c message.c)
CORE_OBJS := $(CORE_SRCS:$(NATIVE_ROOT)/%=$(CORE_DIR)/%.o)
# -fno-plt keeps a lazily bound program from entering the dynamic linker in the middle of a
# call, where it would save round keys from the vector registers on the stack.
CORE_FLAGS := -std=gnu11 -fPIC -fno-plt -fno-semantic-interposition \
	-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers \
	-DSILVER_CPFB_RELEASE='"$(file <$(NATIVE_ROOT)/VERSION)"' $(NATIVE_CFLAGS)

# The including file's own `all` is the default, and not the first rule here.
.DEFAULT_GOAL := all

# Several members have the same name, so they are appended and not replaced.
$(CORE): $(CORE_OBJS) $(NATIVE_ROOT)/drivers/sources.mk
	@echo "  AR      $(@F)"
	@rm -f $@
	@$(AR) qcs $@ $(CORE_OBJS)

# objcopy could not hide the static library's names in objects made for link-time optimisation.
$(CORE_OBJS): $(CORE_DIR)/%.o: $(NATIVE_ROOT)/% \
		$(addprefix $(NATIVE_ROOT)/,VERSION tools/lib/core.mk tools/lib/native/native.mk)
	@echo "  CC      $*"
	@mkdir -p $(@D)
	@$(CC) $(CORE_FLAGS) $(CPPFLAGS) $(CFLAGS) -fno-lto -MMD -MP -c -o $@ $<

# The compiler does not see what the assembler includes.
$(filter %.S.o,$(CORE_OBJS)): $(filter-out %.c,$(NATIVE_DEPS))

-include $(CORE_OBJS:.o=.d)
