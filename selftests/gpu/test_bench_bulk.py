# SPDX-License-Identifier: GPL-2.0-only
"""`make bench-bulk` on small files, and its tables on made-up times."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from engines import Result
from tables import tables

PROGRAMS = "build/selftests/gpu/bulk"


def bench(arguments, **environment):
    """Returns the finished process, and the result file if there is one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bulk.json")
        command = [sys.executable, "-B", "tools/bench-bulk/bench.py", "--programs", PROGRAMS]
        command += ["--json", path, "--threads", "2", "--repeat", "1", *arguments.split()]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        return done, json.loads(path.read_text()) if path.exists() else None


def test_every_engine_is_timed_and_the_report_reads_the_file():
    with tempfile.NamedTemporaryFile("r", suffix=".csv") as report:
        done, document = bench(f"--sizes 600K,1K --ranks 2 --report {report.name}")
        assert done.returncode == 0, done.stderr
        assert "mpi" in Path(report.name).read_text()
    results = document["results"]
    engines = [("threads", 1), ("threads", 2), ("mpi", 2), ("gpu", 1)]
    jobs = [(*e, d) for d in ("encrypt", "decrypt") for e in engines]
    jobs += [("copy", 1, None), ("copy", 2, None)]
    got = [(r["size"], r["engine"], r["workers"], r["direction"]) for r in results]
    assert got == [(size, *job) for size in (1024, 614400) for job in jobs], got
    assert all(r["work_seconds"] and r["copy_seconds"] for r in results if r["engine"] == "gpu")
    assert done.stdout.count("600 KiB  ") + done.stdout.count("600 KiB\n") == 3, done.stdout
    if os.environ["SILVER_CPFB_OPENCL_DEVICE"] == "cpu":
        assert "OpenCL on a CPU" in done.stdout and "GPU" not in done.stdout, done.stdout


def test_a_missing_gpu_is_named_and_left_out():
    with tempfile.TemporaryDirectory() as empty:
        done, document = bench("--sizes 1K --ranks none", OCL_ICD_VENDORS=empty)
    assert {r["engine"] for r in document["results"]} == {"threads", "copy"}
    assert document["warnings"] == ["The GPU was left out: OpenCL finds none"]
    assert document["warnings"][0] in done.stdout


def test_bad_arguments_are_refused():
    for arguments in ("--sizes 0", "--sizes 1T", "--sizes 1K,", "--ranks -1", "--json /no/such"):
        done, document = bench(arguments)
        assert done.returncode == 2 and not document, arguments
    done, document = bench("--sizes 1K", SILVER_CPFB_OPENCL_DEVICE="99")
    assert "names no OpenCL device" in done.stderr and done.returncode == 1 and not document


def test_the_tables_hold_medians_rates_and_ratios():
    results = []
    for direction, slow in (("encrypt", 1), ("decrypt", 2)):
        job = ("silver", direction, 1 << 30)
        results += [
            Result("threads", 1, *job, [0.4 * slow, 9, 0.1]),
            Result("mpi", 4, *job, [0.1]),
            Result("gpu", 1, *job, [0.2], "Card", "gpu", [0.05], [0.004 * slow]),
        ]
    results.append(Result("copy", 1, None, None, 1 << 30, [0.25]))
    times, speedups, parts = (
        re.sub(" +", " ", table) for table in tables(results, {"encrypt": 1e10, "decrypt": 2e10})
    )
    assert "encrypt, 1 thread 400 2.68\n" in times, times
    assert "encrypt, 4 ranks 4.00\nencrypt, GPU 2.00\ndecrypt, 4 ranks 8.00\n" in speedups, speedups
    assert speedups.endswith("plain copy, 1 thread 1.60"), speedups
    assert "decrypt, work 8.00 134\ndecrypt, copies in and out 50.0 21.5\n" in parts, parts
    assert "encrypts 1 GiB at 26.8 times" in parts and "decrypts 1 GiB at 6.71 times" in parts
