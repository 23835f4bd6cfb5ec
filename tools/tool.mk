# SPDX-License-Identifier: GPL-2.0-only
# The rules that the C tools share.  A tool builds in its own folder, or in OUT=.
#
# Before it includes this file, a tool names the libraries that it uses, each as
# PKG-CONFIG-NAME:DEBIAN-PACKAGE.
#   REQUIRES  are those without which it cannot be built.
#   OPTIONAL  are those without which a part of it is left out.
# It then gives each program $(call objects,SOURCE...) as prerequisites, with $(CORE) if it
# runs the ciphers, and $(call link,PKG-CONFIG-NAME...) as the recipe.

include $(dir $(lastword $(MAKEFILE_LIST)))lib/core.mk

TOOL := $(CURDIR:$(NATIVE_ROOT)/%=%)
OBJ ?= $(if $(filter .,$(OUT)),$(NATIVE_ROOT)/build/$(notdir $(TOOL)),$(abspath $(OUT))/obj)
PKG_CONFIG ?= pkg-config

# $(call found,PKG-CONFIG-NAME) is y or empty.
found = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo y)
pkg-name = $(firstword $(subst :, ,$(1)))
debian-names = $(foreach library,$(1),$(lastword $(subst :, ,$(library))))
missing = $(strip $(foreach library,$(1),$(if $(call found,$(call pkg-name,$(library))),,$(library))))
how-to-get = On Debian, run: sudo apt install pkgconf $(call debian-names,$(1))

missing-required := $(call missing,$(REQUIRES))
missing-optional := $(call missing,$(OPTIONAL))
present := $(filter-out $(missing-required) $(missing-optional),$(REQUIRES) $(OPTIONAL))

FLAGS := -std=gnu11 -Wall -Wextra -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(NATIVE_ROOT)/include \
	$(if $(present),$(shell $(PKG_CONFIG) --cflags $(foreach p,$(present),$(call pkg-name,$(p)))))

objects = $(patsubst $(NATIVE_ROOT)/%,$(OBJ)/%.o,$(abspath $(1)))

# Binding at load time keeps the dynamic linker from saving vector registers,
# which may hold keys, on the stack.
define link
@echo "  LD      $@"
@$(CC) $(CFLAGS) $(LDFLAGS) -Wl,-z,now -o $@ $(filter %.o,$^) $(filter %.a,$^) \
	$(if $(1),$$($(PKG_CONFIG) --libs $(1))) $(LIBS) $(LDLIBS)
endef

$(OBJ)/%.o: $(NATIVE_ROOT)/% Makefile $(NATIVE_ROOT)/tools/tool.mk | $(if $(missing-required),check-deps)
	@echo "  CC      $*"
	@mkdir -p $(@D)
	@$(CC) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Says what is missing, and fails if the tool cannot be built.  It installs nothing.
check-deps:
ifneq ($(missing-required),)
	@echo "$(TOOL) cannot be built, as $(PKG_CONFIG) does not find" \
		"$(foreach p,$(missing-required),$(call pkg-name,$(p)))." \
		"$(call how-to-get,$(missing-required) $(missing-optional))" >&2; exit 1
else ifneq ($(missing-optional),)
	@echo "A part of $(TOOL) is left out, as $(PKG_CONFIG) does not find" \
		"$(foreach p,$(missing-optional),$(call pkg-name,$(p)))." \
		"$(call how-to-get,$(missing-optional))" >&2
endif

# Prints the Debian packages of all those libraries.
list-deps:
	@echo pkgconf $(call debian-names,$(REQUIRES) $(OPTIONAL))

.PHONY: check-deps list-deps
-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
