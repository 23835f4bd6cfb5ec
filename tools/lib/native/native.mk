# SPDX-License-Identifier: GPL-2.0-only
# How drivers/ is compiled in user space: NATIVE_SRCS with NATIVE_CFLAGS.  NATIVE_DEPS is
# everything that they read.  ../core.mk builds the tools' archive from these.

native-dir := $(dir $(lastword $(MAKEFILE_LIST)))
include $(native-dir)../../../scripts/paths.mk

NATIVE_ROOT := $(abspath $(native-dir)../../..)

# Each architecture has a line here, for the first word of the compiler's target.
NATIVE_ARCH_x86_64 := x86
NATIVE_ARCH_aarch64 := arm64
NATIVE_ARCH := $(or $(NATIVE_ARCH_$(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))),none)

include $(NATIVE_ROOT)/drivers/sources.mk
NATIVE_SRCS := $(addprefix $(NATIVE_ROOT)/, \
	$(call sc-sources,$(NATIVE_ARCH)) tools/lib/native/$(NATIVE_ARCH).c)

NATIVE_CFLAGS := -fno-strict-aliasing -Wa,--noexecstack -I$(NATIVE_ROOT)/include \
	-I$(NATIVE_ROOT)/tools/lib/native/include

NATIVE_DEPS := $(NATIVE_SRCS) $(wildcard $(addprefix $(NATIVE_ROOT)/, \
	drivers/*.h drivers/*/*.h tools/lib/native/*.h tools/lib/native/include/*/*.h))
