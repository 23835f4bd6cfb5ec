# SPDX-License-Identifier: GPL-2.0-only
"""How --gpu loads and checks its engine.  selftests/gpu tests the real one."""

import os
import shutil

import model
from harness import BUILD, CHUNK, TOOL, data, output, refused, write

COPY = "bin/silver-cpfb-file"


def install(folder=None):
    os.mkdir("bin")
    shutil.copy(TOOL, COPY)
    if folder:
        os.makedirs(folder)
        shutil.copy(BUILD / "mock-gpu.so", f"{folder}/silver-cpfb-file-gpu.so")


def test_without_the_engine_there_is_no_fallback():
    install()
    assert refused("encrypt --key key --gpu", "not installed", feed=b"x", tool=COPY) == b""


def test_an_installed_engine_is_found():
    install("lib/silver-cpfb")
    plain = data(9 * CHUNK + 1)
    sealed = output("encrypt --key key --gpu", plain, tool=COPY)
    model.check(sealed, plain)
    assert output("decrypt --key key --gpu", sealed, tool=COPY) == plain


def test_only_silver_runs_there():
    refused("encrypt --key key --gpu --cipher cpfb128", "only Silver", feed=b"x")
    refused("decrypt --key key --gpu", "only Silver", feed=model.encrypt(b"x", "cpfb256"))


def test_a_faulty_engine_writes_nothing():
    install("bin/gpu")
    for fault, phrase in {
        "no-device": "the mock has no device",
        "wrong-tag": "does not encrypt as the CPU does",
        "wrong-plaintext": "does not decrypt as the CPU does",
        "accepts-forgeries": "does not decrypt as the CPU does",
        "wrong-in-long-runs": "does not encrypt as the CPU does",
        "32-bit-numbers": "does not encrypt as the CPU does",
    }.items():
        env = os.environ | {"MOCK_FAULT": fault}
        assert refused("encrypt --key key --gpu", phrase, feed=b"x", tool=COPY, env=env) == b""


def test_the_check_has_the_files_own_chunk_size():
    install("bin/gpu")
    options = {"tool": COPY, "env": os.environ | {"MOCK_FAULT": "wrong-in-large-chunks"}}
    assert output("decrypt --key key --gpu", model.encrypt(b"x"), **options) == b"x"
    large = model.encrypt(b"x", "silver", 20)
    refused("decrypt --key key --gpu", "as the CPU does", feed=large, **options)


def test_an_engine_that_fails_midway_fails_the_job():
    install("bin/gpu")
    write("plain", data(20 * CHUNK))
    env = os.environ | {"MOCK_FAULT": "fails-at-chunk-8"}
    refused("encrypt --key key --gpu -o out plain", "the mock is lost", tool=COPY, env=env)
