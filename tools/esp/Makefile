# SPDX-License-Identifier: GPL-2.0-only
# Builds silver-cpfb-esp and, with libssl 3, silver-cpfb-tunnel, here or in OUT=.

REQUIRES := libmnl:libmnl-dev
OPTIONAL := libssl:libssl-dev
include ../tool.mk

SHARED := endpoint.c netlink.c newsa.c words.c
SHARED += $(addprefix ../common/,draft.c fail.c key-file.c output.c output-find.c output-rights.c)
ESP := keymat.c listen.c main.c parse.c selector.c
TUNNEL := control.c crowd.c keys.c main.c nets.c options.c policy.c rules.c serve.c session.c
TUNNEL += tls.c tunnel.c

all: $(OUT)/silver-cpfb-esp $(if $(call found,'libssl >= 3'),$(OUT)/silver-cpfb-tunnel)

$(OUT)/silver-cpfb-esp: $(call objects,$(ESP) $(SHARED))
	$(call link,libmnl)

$(OUT)/silver-cpfb-tunnel: $(call objects,$(addprefix tunnel/,$(TUNNEL)) $(SHARED))
	$(call link,libmnl libssl libcrypto)

clean:
	rm -rf $(OBJ) $(OUT)/silver-cpfb-esp $(OUT)/silver-cpfb-tunnel

.PHONY: all clean
