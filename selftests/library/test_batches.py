# SPDX-License-Identifier: GPL-2.0-only
"""encrypt_batch() and decrypt_batch()."""

import random

import numpy as np
import pytest
from pytest import raises
from silver_cpfb import AESCPFB, Silver

CIPHERS = [(Silver(bytes(16)), 16), (AESCPFB(bytes(16), 9), 12), (AESCPFB(bytes(32)), 15)]


@pytest.mark.parametrize("cipher, nonce_size", CIPHERS)
def test_each_message_gets_the_result_of_a_single_call(cipher, nonce_size):
    rng = random.Random(nonce_size)
    for count in 0, 1, 2, 65, 300:
        sizes = [rng.choice([0, rng.randrange(60), rng.randrange(2000)]) for _ in range(count)]
        plain = [(rng.randbytes(nonce_size), rng.randbytes(n), rng.randbytes(n % 7)) for n in sizes]
        sealed = cipher.encrypt_batch(iter(plain))
        assert sealed == [cipher.encrypt(*message) for message in plain]

        messages, expected = [], []
        for (nonce, data, ad), good in zip(plain, sealed, strict=True):
            sent = rng.choice([good, good, bytearray(good), good[:-1], good[:3], good + b"x"])
            messages.append([nonce, sent, ad] if ad else (nonce, sent))
            expected.append(data if sent == good else None)
        assert cipher.decrypt_batch(messages=messages) == expected


def test_strided_buffers_are_taken_and_let_go():
    cipher, nonce, data = AESCPFB(bytes(16)), bytes(12), bytearray(b"hello")
    with memoryview(data)[::-1] as backwards:
        assert cipher.encrypt_batch([(nonce, backwards, None)]) == [cipher.encrypt(nonce, b"olleh")]
    with raises(ValueError):
        cipher.encrypt_batch([(nonce, data), (b"", data)])
    data.clear()


def test_a_bad_argument_names_its_message():
    cipher, good = Silver(bytes(16)), (bytes(16), bytes(16))
    for error, phrase, bad in (
        (ValueError, "Silver takes a nonce of 16", (bytes(12), b"")),
        (TypeError, "a bytes-like", (bytes(16), "text")),
        (TypeError, "this .* holds pointers", (bytes(16), np.array([None]))),
        (TypeError, r"it must be \(nonce, data\)", bytes(2)),
        (TypeError, r"it must be \(nonce, data\)", (*good, None, None)),
        (OverflowError, "data and", (bytes(16), np.broadcast_to(np.uint8(0), 1 << 40))),
    ):
        for call in cipher.encrypt_batch, cipher.decrypt_batch:
            with raises(error, match=f"message 1: {phrase}"):
                call([good, bad])
