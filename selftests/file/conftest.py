# SPDX-License-Identifier: GPL-2.0-only
"""Each test starts in a new folder that holds only the key file `key`."""

import tempfile

import pytest

pytest.register_assert_rewrite("harness", "model")


@pytest.fixture(autouse=True)
def _in_new_folder(monkeypatch):
    from harness import SECRET, write

    # Unlike tmp_path, this is removed at once, and other users can be let into it.
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.chdir(folder)
        write("key", SECRET.hex().encode() + b"\n")
        yield
