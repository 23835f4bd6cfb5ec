# SPDX-License-Identifier: GPL-2.0-only
import contextlib

import pytest
from harness import KERNEL, setting


@pytest.fixture(scope="session", autouse=True)
def without_fuzzing():
    """The debug kernel fuzzes each template that it builds, for longer than a look-up waits."""
    switch = "/sys/module/cryptomgr/parameters/noextratests"
    with setting(switch, "Y") if KERNEL == "debug" else contextlib.nullcontext():
        yield
