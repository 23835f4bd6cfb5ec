#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The runner of Python tests: each way in which a case can end shows in its KTAP.

. selftests/harness/lib.sh

cat >"$tmp/test_planted.py" <<'END'
import pytest
@pytest.fixture
def bad_teardown():
    yield
    raise OSError
def test_passes(): print("not ok 9 only output")
def test_fails(): assert 6 * 7 == 41
def test_skips(): pytest.skip("a reason")
def test_tears_down_badly(bad_teardown): pass
END
echo 'import no_such_module' >"$tmp/test_broken.py"

# prints STATUS 'LINE...' ARGUMENT...: the lines are without their comments and file names.
prints() {
	local status=0

	selftests/lib/pytest "${@:3}" >"$tmp/stdout" || status=$?
	cat "$tmp/stdout"
	[ "$status" = "$1" ]
	[ "$(sed -E '1d; /^(#|$)/d; s/ [^ ]*::/ /' "$tmp/stdout" | paste -sd,)" = "$2" ]
}

every_end() {
	local lines='ok 1 test_passes,not ok 2 test_fails,ok 3 test_skips # SKIP a reason'

	prints 1 "$lines,not ok 4 test_tears_down_badly,1..4" "$tmp/test_planted.py"
	grep '^# .*(6 \* 7) == 41' "$tmp/stdout"
}

cannot_import() {
	fails selftests/lib/pytest "$tmp/test_broken.py" >"$tmp/stdout"
	grep '^not ok 1 ' "$tmp/stdout"
	grep '^# .*no_such_module' "$tmp/stdout"
}

writes_nothing() { [ "$(ls -A "$tmp")" = $'stdout\ntest_broken.py\ntest_planted.py' ]; }

ktap_begin
ktap_check "each case gets one line, and a failure its cause" every_end
ktap_check "one case runs by name" prints 0 'ok 1 test_passes,1..1' "$tmp/test_planted.py::test_passes"
ktap_check "a name that matches nothing fails" prints 4 1..0 "$tmp/test_planted.py::test_nothing"
ktap_check "a file that cannot be imported fails" cannot_import
ktap_check "nothing is written beside the tests" writes_nothing
ktap_end
