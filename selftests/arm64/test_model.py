# SPDX-License-Identifier: GPL-2.0-only
"""Runs the main loops of drivers/arm64 through llvm-mca's models of three Neoverse cores.

The figures are a model's, and not speeds: it neither fuses aese with aesmc nor has caches.
They show whether a change adds work to a loop.  `make test TOPICS=arm64 KERNELS=none` runs this.
"""

import re
import subprocess
from pathlib import Path

import pytest
from loops import Instruction, disassemble, main_loop

OBJECTS = Path("build/selftests/arm64/gcc/drivers/arm64")
# Each core, and the implementation that it gets.
CORES = {"neoverse-n1": "ce", "neoverse-v1": "ce_sha3", "neoverse-v2": "ce_sha3"}
# Enough that filling the pipeline adds under 0.5% to a figure.
ITERATIONS = 300
AES128_ROUNDS = 10

# Each loop's source file, and the most that it may take as a multiple of its AES instructions
# alone.  docs/arm64.md explains why Silver needs more on cores that run AES on every pipe.
LOOPS = {
    "silver_absorb": ("silver.S", 1.25),
    "silver_encrypt": ("silver.S", 1.43),
    "silver_decrypt": ("silver.S", 1.43),
    "cpfb_absorb": ("cpfb.S", 1.25),
    "cpfb_encrypt": ("cpfb.S", 1.25),
    "cpfb_decrypt": ("cpfb.S", 1.25),
    "cpfb_decrypt_lanes": ("cpfb-lanes.S", 1.25),
}
PEERS = {"silver_encrypt": "pmull_gcm_encrypt", "silver_decrypt": "pmull_gcm_decrypt"}


def cycles_per_block(loop: list[Instruction], core: str) -> float:
    command = ["llvm-mca-19", "-mtriple=aarch64", f"-mcpu={core}", "-mattr=+aes,+sha3"]
    command += [f"-iterations={ITERATIONS}", "-all-views=false", "-summary-view"]
    report = subprocess.check_output(command, input="\n".join(map(str, loop)), text=True)
    blocks = sum(insn.mnemonic in ("aese", "aesd") for insn in loop) / AES128_ROUNDS
    return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0]) / ITERATIONS / blocks


def our_loop(function, core):
    code = disassemble(OBJECTS / f"{LOOPS[function][0]}.o")
    return main_loop(code, f"{function}_{CORES[core]}")


@pytest.fixture(scope="module")
def kernel():
    return Path(subprocess.check_output(["selftests/vm/cache", "arm64"], text=True).strip())


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("function", LOOPS)
def test_loop_takes_little_more_than_its_aes(function, core):
    loop = our_loop(function, core)
    cycles = cycles_per_block(loop, core)
    ratio = cycles / cycles_per_block([insn for insn in loop if insn.is_aes], core)
    print(f"{cycles:.2f} cycles per block, {ratio:.3f} times its AES alone")
    assert ratio <= LOOPS[function][1]


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("function", PEERS)
def test_loop_is_faster_than_the_kernels_gcm(kernel, function, core):
    gcm = disassemble(kernel / "modules/kernel/arch/arm64/crypto/ghash-ce.ko")
    peer = cycles_per_block(main_loop(gcm, PEERS[function]), core)
    ratio = cycles_per_block(our_loop(function, core), core) / peer
    print(f"{ratio:.2f} times the GCM of {(kernel / 'release').read_text().strip()}")
    assert ratio < 1
