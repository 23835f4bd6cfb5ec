# SPDX-License-Identifier: GPL-2.0-only

.PHONY: bench-rivals

bench-rivals: ## time the library beside libaegis, BoringSSL and OpenSSL; ARGS= goes to cpbench
	@tools/cpbench/bench-rivals
