#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The cases of selftests/kernel in an arm64 kernel, at sizes that suit an emulated CPU.

# shellcheck source=selftests/kernel/lib.sh
. selftests/kernel/lib.sh

# Each synchronous algorithm has a ce driver, which outranks its generic one.
ce_is_preferred() {
	local best

	best=$(selftests/lib/registered | sort -k3,3nr | awk '$4 == "no" && !/^ctriv/ && !seen[$1]++ { print $2 }')
	echo "$best"
	[ "$(sort <<<"$best")" = "$(printf '%s\n' "${generic[@]/%-generic/-ce}" | sort)" ]
	grep -x silver-ce <<<"$best"
	grep -x cpfb-aes-ce <<<"$best"
}

ktap_begin
ktap_check "the ce drivers are the default" ce_is_preferred
ktap_check "random requests match the reference" run random 2000 "${all[@]}"
ktap_check "random scatterlists match the generic driver, with and without NEON" \
	run generic 500 "${all[@]}"
ktap_check "every byte of a tag counts, and a wrong one zeroes the output" run tags 1 "${vector[@]}"
ktap_check "one tfm serves all CPUs and contexts, and vector registers survive" \
	run contexts 20 silver-ce cpfb-aes-ce cpfb-aes-mb
ktap_check "batches of any size and mixture match the reference" run batch 108 "${vector[@]}"
ktap_check "no NEON section passes the limit" run sections 1 silver-ce cpfb-aes-ce
ktap_check "no NEON section of a batch passes the limit" run batch-sections 1 silver cpfb
ktap_end
