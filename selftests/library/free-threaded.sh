#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Python package in a Python that has no GIL.  Debian has none, so it comes from conda-forge.
# shellcheck source=scripts/lib.sh
. scripts/lib.sh
# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh

fetch_python() {
	micromamba create -q -y -p "$PWD/env" -c conda-forge python-freethreading=3.14 pip setuptools
}

works() {
	local work

	PATH=$(cached python-3.14t fetch_python)/env/bin:$PATH
	work=$(mktemp -d)
	# shellcheck disable=SC2064 # The variable is local.
	trap "rm -rf '$work'" EXIT
	unset PYTHON_GIL
	CC=cc LDSHARED='cc -shared' CFLAGS=-O0 selftests/library/build-package.sh "$work"
	PYTHONPATH=$work/site python3 -B -W error selftests/library/without_gil.py
}

name="the GIL stays off, and threads and isolated interpreters work"
ktap_begin
if command -v micromamba >/dev/null; then
	ktap_check "$name" works
else
	ktap_skip "$name" "micromamba, which fetches a free-threaded Python, is not installed"
fi
ktap_end
