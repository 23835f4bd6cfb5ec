# SPDX-License-Identifier: GPL-2.0-only
"""Times the installed silver_cpfb beside cryptography's AESGCM and silver-cpfb-file."""

import argparse
import functools
import importlib
import io
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

try:
    import silver_cpfb
except ImportError:
    sys.exit("bench.py times the installed package; first run: pip install ./tools/python")

SIZES = [1500, 1 << 20]
BATCH = 64
BUILT_TOOL = Path(__file__).resolve().parents[1] / "file/silver-cpfb-file"


def medians(jobs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a change in the machine's speed affects all alike."""
    times = [{n: timeit.timeit(job, number=1) for n, job in jobs.items()} for _ in range(rounds)]
    return {name: statistics.median(row[name] for row in times) for name in jobs}


def message_jobs(cipher: Any, nonce_size: int, size: int, method: str) -> list[Callable[[], Any]]:
    """Single calls, and for our classes also a batch, over the same messages."""
    messages = []
    for _ in range(count_of(size)):
        nonce, data = os.urandom(nonce_size), os.urandom(size)
        messages.append((nonce, cipher.encrypt(nonce, data, None) if method == "decrypt" else data))
    call, batch = getattr(cipher, method), getattr(cipher, f"{method}_batch", None)

    def singly() -> None:
        for nonce, data in messages:
            call(nonce, data, None)

    return [singly, lambda: batch(messages)] if batch and len(messages) == BATCH else [singly]


def count_of(size: int) -> int:
    return min(BATCH, (4 << 20) // size)


def time_messages(rounds: int) -> None:
    try:
        # Imported by name, so that checking this file's types does not need it installed.
        peer = importlib.import_module("cryptography.hazmat.primitives.ciphers.aead")
    except ImportError:
        sys.exit("bench.py compares with AESGCM; first run: pip install cryptography")
    key = os.urandom(16)
    ciphers = {
        "AESGCM": (peer.AESGCM(key), 12),
        "Silver": (silver_cpfb.Silver(key), 16),
        "AESCPFB": (silver_cpfb.AESCPFB(key), 12),
    }
    version = importlib.import_module("cryptography").__version__
    print(f"cryptography {version}; our code is {silver_cpfb.Silver(key).implementation}")
    print(f"Microseconds per message, the median of {rounds} rounds, and speed relative to AESGCM")
    for size in SIZES:
        for method in "encrypt", "decrypt":
            jobs: dict[str, Callable[[], object]] = {}
            for name, (cipher, nonce_size) in ciphers.items():
                names = name, f"{name}, batch of {BATCH}"
                jobs.update(
                    zip(names, message_jobs(cipher, nonce_size, size, method), strict=False)
                )
            times = medians(jobs, rounds)
            for name, seconds in times.items():
                each, speed = seconds / count_of(size) * 1e6, times["AESGCM"] / seconds
                print(f"{size:8} bytes  {method}  {name:22} {each:8.2f} {speed:6.2f}x")


def time_file(plain: Path, tool: str, cipher: str, rounds: int) -> None:
    """Both read from the page cache and write to /dev/null, so no disk takes part."""
    sealed, key_file = plain.with_name("sealed"), plain.with_name("key")
    key = silver_cpfb.read_key(key_file)

    def run(*words: str | Path) -> None:
        subprocess.run([tool, *words, "--threads", "1", "--key", key_file], check=True)

    def encrypt() -> None:
        with (
            io.FileIO(plain) as source,
            silver_cpfb.open(os.devnull, "wb", key=key, cipher=cipher) as target,
        ):
            shutil.copyfileobj(source, target)

    def decrypt() -> None:
        with silver_cpfb.open(sealed, key=key) as source, open(os.devnull, "wb") as target:
            shutil.copyfileobj(source, target)

    with sealed.open("wb") as target:
        subprocess.run(
            [tool, "encrypt", "--cipher", cipher, "--key", key_file, plain],
            stdout=target,
            check=True,
        )
    for name, ours, words in (
        ("encrypt", encrypt, ("--cipher", cipher, plain)),
        ("decrypt", decrypt, (sealed,)),
    ):
        theirs = functools.partial(run, name, "-o", os.devnull, *words)
        times = medians({"open": ours, "tool": theirs}, rounds)
        speed = {who: plain.stat().st_size / seconds / 1e9 for who, seconds in times.items()}
        print(
            f"{cipher:8} {name}  open() {speed['open']:5.2f}  tool {speed['tool']:5.2f}"
            f"  {speed['open'] / speed['tool']:.2f}x"
        )


def time_files(mebibytes: int, rounds: int) -> None:
    tool = shutil.which(BUILT_TOOL) or shutil.which(BUILT_TOOL.name)
    if not tool:
        sys.exit("bench.py --file compares with silver-cpfb-file; first run: make tools")
    print(f"GB/s on {mebibytes} MiB, the median of {rounds} rounds; the tool has one thread")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "key").write_text(os.urandom(32).hex())
        with Path(folder, "plain").open("wb") as plain:
            plain.writelines([os.urandom(1 << 20)] * mebibytes)
        for cipher in "silver", "cpfb128":
            time_file(Path(folder, "plain"), tool, cipher, rounds)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=positive, metavar="MIB", help="time open() on a file")
    parser.add_argument("--rounds", type=positive, help="101 by default, or 3 with --file")
    args = parser.parse_args()
    if args.file:
        time_files(args.file, args.rounds or 3)
    else:
        time_messages(args.rounds or 101)


if __name__ == "__main__":
    main()
