# SPDX-License-Identifier: GPL-2.0-only
"""Each kernel driver opens what the library sealed, and the reverse."""

import errno
import random
import socket
import subprocess

import pytest
import silver_cpfb
from package import ROOT, fold

rng = random.Random(12)

# For each algorithm: the library's class, the key sizes, and the sizes of the IV and the salt.
ALGORITHMS = {
    "silver": (silver_cpfb.Silver, [16], 16, 0),
    "cpfb(aes)": (silver_cpfb.AESCPFB, [16, 32], 12, 0),
    "cpfb": (silver_cpfb.AESCPFB, [16, 32], 16, 0),
    "esp(silver)": (silver_cpfb.Silver, [16], 8, 8),
    "esp(cpfb(aes))": (silver_cpfb.AESCPFB, [16, 32], 8, 4),
}


def kernel(op, direction, iv, ad, text, result_len):
    op.sendmsg_afalg([ad, text], op=direction, iv=iv, assoclen=len(ad))
    return op.recv(len(ad) + result_len)[len(ad) :]


def drivers():
    for line in subprocess.check_output(ROOT / "selftests/lib/registered", text=True).splitlines():
        algorithm, driver, _, asynchronous = line.split()
        # ctriv() chooses its own IVs.  A multi-buffer driver has another name for the same bytes.
        if not algorithm.startswith("ctriv("):
            yield pytest.param(
                algorithm.replace("_mb", ""), driver, asynchronous == "yes", id=driver
            )


@pytest.mark.parametrize("algorithm, driver, asynchronous", list(drivers()))
def test_both_ways(algorithm, driver, asynchronous):
    kind, key_sizes, iv_size, salt_size = ALGORITHMS[algorithm]
    for key_size in key_sizes:
        key, salt, tag_size = rng.randbytes(key_size), rng.randbytes(salt_size), rng.randint(8, 16)
        cipher = kind(key, tag_size)
        with socket.socket(socket.AF_ALG, socket.SOCK_SEQPACKET) as alg:
            try:
                alg.bind(("aead", driver))
            except OSError as error:
                if asynchronous and error.errno == errno.ENOENT:
                    pytest.skip("this kernel's AF_ALG takes no asynchronous driver")
                raise
            alg.setsockopt(socket.SOL_ALG, socket.ALG_SET_KEY, key + salt)
            alg.setsockopt(socket.SOL_ALG, socket.ALG_SET_AEAD_AUTHSIZE, None, tag_size)
            op, _ = alg.accept()
        with op:
            for size in 0, rng.randint(1, 100), rng.randint(5000, 9000):
                iv, ad, plain = rng.randbytes(iv_size), rng.randbytes(8), rng.randbytes(size)
                nonce = fold(iv) if algorithm == "cpfb" else salt + iv
                # ESP passes the IV after the AD, and the kernel leaves it out of the tag.
                request_ad = ad + iv if salt else ad
                sealed = cipher.encrypt(nonce, plain, ad)
                assert kernel(op, socket.ALG_OP_DECRYPT, iv, request_ad, sealed, size) == plain
                plain = rng.randbytes(size)
                sealed = kernel(op, socket.ALG_OP_ENCRYPT, iv, request_ad, plain, len(sealed))
                assert cipher.decrypt(nonce, sealed, ad) == plain
