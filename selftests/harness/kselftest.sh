#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# kselftest's habits.  A guest plays the user's machine, with the module loaded.
# shellcheck disable=SC2016

. selftests/harness/lib.sh

installed=$tmp/installed

one_topic() {
	make -s -C selftests/reference run_tests | tee "$tmp/stdout"
	[ "$(grep -v '^#' "$tmp/stdout")" = $'TAP version 13\n1..1\nok 1 selftests: reference: test.sh' ]
}

installs() {
	make -s -C selftests install TARGETS='afalg kernel reference system' INSTALL_PATH="$installed"
	"$installed/run_kselftest.sh" --list | cmp - "$installed/kselftest-list.txt"
	grep -x afalg:requests "$installed/kselftest-list.txt"
	fails "$installed/run_kselftest.sh" -c ipsec
}

# Loading a module makes its folder in /sys anew, with another inode.
on_a_machine() {
	vm KERNEL=uml CMD="cd /; before=\$(stat -c %i /sys/module/silver_cpfb)
		$installed/run_kselftest.sh -s -c afalg -c kernel || exit
		[ \$(stat -c %i /sys/module/silver_cpfb) = \$before ] || exit
		rmmod \$(ls /sys/module/silver_cpfb/holders) silver_cpfb
		$installed/run_kselftest.sh -t afalg:requests"
	grep -x 'ok . selftests: afalg: requests' "$tmp/stdout"
	grep 'selftests: kernel: lifecycle.sh # SKIP needs a guest' "$tmp/stdout"
	grep -x 'ok 1 selftests: afalg: requests # SKIP silver_cpfb is not loaded' "$tmp/stdout"
}

python_tests() {
	"$installed/run_kselftest.sh" -t system:test_ranking.py | tee "$tmp/stdout"
	grep '^# ok 1 test_ranking.py::' "$tmp/stdout"
}

failure_fails() {
	echo 'echo not ok 1 planted; echo 1..1' >"$installed/selftests/reference/test.sh"
	fails "$installed/run_kselftest.sh" -c reference >"$tmp/stdout"
	grep '^not ok 1 selftests: reference: test.sh' "$tmp/stdout"
}

ktap_begin
ktap_check "make run_tests in a topic's folder runs that topic" one_topic
ktap_check "make install leaves run_kselftest.sh and its list" installs
ktap_check "the installed tests run, and leave the module loaded" on_a_machine
ktap_check "the installed Python tests run" python_tests
ktap_check "a failed case fails the run" failure_fails
ktap_end
