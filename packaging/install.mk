# SPDX-License-Identifier: GPL-2.0-only
# Included by the top Makefile.  docs/install.md describes the variables.

.PHONY: install install-tools install-lib uninstall uninstall-tools deb

library-actions := library development
tool-actions := $(library-actions) programs_as_built report disk_scripts guides

install: modules tools ## install the modules, the library, the tools and the guides (DESTDIR=, PREFIX=, KDIR=)
	@KDIR='$(KDIR)' packaging/install.sh modules support mkinitcpio settings \
		$(tool-actions) initramfs

install-tools: tools ## install the library, the tools and the guides; needs no kernel headers
	@packaging/install.sh $(tool-actions)

install-lib: lib ## install the library alone; needs only a C compiler
	@packaging/install.sh $(library-actions)

uninstall: ## remove what make install put in place, for every kernel
	@packaging/install.sh remove_modules remove_tools

uninstall-tools: ## remove what make install-tools put in place, and leave the modules
	@packaging/install.sh remove_tools

deb: ## build the Debian packages into build/, after installing what that needs (MPI=y|n, OPENCL=y|n)
	@packaging/deb.sh
