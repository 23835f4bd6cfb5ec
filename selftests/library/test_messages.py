# SPDX-License-Identifier: GPL-2.0-only
"""The Python package's calls for single messages."""

import array
import copy
import ctypes
import mmap
import pickle
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from package import ROOT
from pytest import raises
from silver_cpfb import AESCPFB, InvalidTag, Silver

KEY, NONCE = bytes(range(16)), bytes(range(16, 32))
silver = Silver(KEY)


def test_known_answers():
    for name, kind in ("silver", Silver), ("aes128-cpfb", AESCPFB), ("aes256-cpfb", AESCPFB):
        lines = (ROOT / f"selftests/vectors/{name}.txt").read_text().splitlines()
        vectors = [line.split() for line in lines if not line.startswith("#")]
        assert len(vectors) > 30
        for vector in vectors:
            key, nonce, ad, plain, sealed = (bytes.fromhex(word.strip("-")) for word in vector)
            assert kind(key).encrypt(nonce, plain, ad or None) == sealed
            assert kind(key).decrypt(data=sealed, nonce=nonce, associated_data=ad) == plain
            assert kind(key, tag_length=9).encrypt(nonce, plain, ad) == sealed[:-7]
            assert kind(key, tag_length=9).decrypt(nonce, sealed[:-7], ad) == plain


def test_forgeries():
    sealed = silver.encrypt(NONCE, b"hello", b"ad")
    forged = [(KEY, sealed, b"ad"), (NONCE, sealed, None), (NONCE, b"x" + sealed[1:], b"ad")]
    for arguments in forged + [(NONCE, sealed[:n], b"ad") for n in range(len(sealed))]:
        with raises(InvalidTag):
            silver.decrypt(*arguments)


def test_any_buffer():
    grid = np.arange(16, dtype=np.uint8).reshape(4, 4)
    mapped = mmap.mmap(-1, 16)
    mapped.write(KEY)
    buffers = [bytearray(KEY), memoryview(KEY), array.array("I", KEY), mapped, grid, grid.T]
    for buffer in [*buffers, memoryview(KEY + NONCE)[::2], memoryview(KEY)[::-1]]:
        flat = memoryview(buffer).tobytes()
        assert Silver(buffer).encrypt(buffer, buffer, buffer) == Silver(flat).encrypt(*[flat] * 3)
    backwards = silver.encrypt(NONCE, b"hello")[::-1]
    assert silver.decrypt(NONCE, memoryview(backwards)[::-1]) == b"hello"


def test_into_a_buffer():
    buf = bytearray(b"hello" + bytes(16))
    text = memoryview(buf)[:5]
    assert silver.encrypt_into(NONCE, text, b"ad", buf) == 21
    assert buf == silver.encrypt(NONCE, b"hello", b"ad")
    assert silver.decrypt_into(NONCE, buf, b"ad", text) == 5
    assert text == b"hello"
    with raises(ValueError, match="buf must have 21 bytes, not 5"):
        silver.encrypt_into(NONCE, b"hello", None, text)
    with raises(ValueError, match=r"^buf overlaps"):
        silver.encrypt_into(NONCE, memoryview(buf)[1:6], None, buf)
    with raises(ValueError, match=r"^buf must be contiguous"):
        silver.encrypt_into(NONCE, b"hello", None, np.zeros(42, np.uint8)[::2])
    with raises(TypeError, match="read-only"):
        silver.encrypt_into(NONCE, b"hello", None, bytes(21))
    assert text == b"hello"
    with raises(InvalidTag):
        silver.decrypt_into(NONCE, buf, b"ad", text)
    assert text == bytes(5)


def test_bad_arguments():
    huge = mmap.mmap(-1, 1 << 31, prot=mmap.PROT_READ, flags=mmap.MAP_PRIVATE)
    for error, words, call, *arguments in [
        (ValueError, "key of 16 bytes, and this one has 32", Silver, KEY * 2),
        (ValueError, "key of 16 or 32 bytes, and this one has 24", AESCPFB, bytes(24)),
        (ValueError, "tag_length must be from 8 to 16, not 7", Silver, KEY, 7),
        (ValueError, "not -1", Silver, KEY, -1),
        (ValueError, "nonce of 16 bytes, and this one has 12$", silver.encrypt, bytes(12), b""),
        (ValueError, "nonce of 8 to 15 bytes", AESCPFB(KEY).decrypt, NONCE, bytes(16)),
        (ValueError, "128", Silver.generate_key, 256),
        (ValueError, "128 or 256", AESCPFB.generate_key, 192),
        (TypeError, "bytes-like", Silver, "a key of 16 char"),
        (TypeError, "bytes-like", silver.encrypt, NONCE, "text"),
        (TypeError, "bytes-like", silver.encrypt, NONCE, b"", "text"),
        (TypeError, "bytes-like", silver.encrypt, None, b""),
        (TypeError, "pickle", pickle.dumps, silver),
        (TypeError, "pickle", copy.copy, silver),
        (OverflowError, "at most 2147483647", silver.encrypt, NONCE, huge),
        (OverflowError, "at most 2147483647", silver.decrypt, NONCE, bytes(16), huge),
    ]:
        with raises(error, match=words):
            call(*arguments)
    # Closing fails if any call has kept its hold on the buffer.
    huge.close()


class Node(ctypes.Structure):
    _fields_ = (("value", ctypes.c_long), ("name", ctypes.c_char_p))


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.array([1, "two"], dtype=object),
        lambda: memoryview(np.array([1, "two"], dtype=object)),
        lambda: np.array(["a text that is too long to be inline"], dtype=np.dtypes.StringDType()),
        lambda: np.zeros(1, [("number", "i8"), ("thing", "O")]),
        lambda: np.zeros(1, [("thing", "O"), ("number", "i8")])[["number"]],
        lambda: np.zeros(1, [("date", "M8[s]"), ("thing", "O")]),
        Node,
        ctypes.py_object * 2,
        ctypes.c_void_p * 2,
        ctypes.c_wchar_p * 2,
        ctypes.POINTER(ctypes.c_int) * 2,
        ctypes.CFUNCTYPE(None) * 2,
    ],
    ids=range(12),
)
def test_a_buffer_of_pointers_is_refused_everywhere(make):
    pointers = make()
    for call, *arguments in (
        (Silver, pointers),
        (silver.encrypt, pointers, b""),
        (silver.encrypt, NONCE, pointers),
        (silver.decrypt, NONCE, bytes(16), pointers),
        (silver.decrypt_into, NONCE, silver.encrypt(NONCE, KEY), None, pointers),
    ):
        with raises(TypeError, match="holds pointers"):
            call(*arguments)


def test_what_only_resembles_pointers_is_taken():
    for dtype in "M8[s]", "m8[s]", "c16", "U3", [("OP&zZ", "i4")], np.dtype("i1,i8", align=True):
        values = np.ones(4, dtype)
        assert silver.encrypt(NONCE, values) == silver.encrypt(NONCE, values.view("u1").tobytes())
    dates = np.arange(6).astype("M8[s]")[::2]
    assert silver.encrypt(NONCE, dates) == silver.encrypt(NONCE, dates.tobytes())


def test_sizes_are_checked_before_anything_is_copied():
    """No machine could copy the first array, and copying the second would show in the peak."""
    vast, large = (np.broadcast_to(np.uint8(0), size) for size in (1 << 60, 1 << 26))
    tracemalloc.start()
    try:
        for error, call, *arguments in (
            (ValueError, Silver, vast),
            (ValueError, silver.encrypt, vast, b""),
            (OverflowError, silver.encrypt, NONCE, vast),
            (OverflowError, silver.encrypt, NONCE, large, vast),
            (ValueError, silver.encrypt_into, NONCE, large, None, bytearray(1)),
        ):
            with raises(error):
                call(*arguments)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_new_keys():
    keys = [Silver.generate_key(), AESCPFB.generate_key(), AESCPFB.generate_key(256)]
    assert [len(key) for key in keys] == [16, 16, 32]
    assert keys[0] != keys[1]


def test_lets_other_threads_run():
    """With switching turned off, the other thread can run only if a call gives up the GIL."""
    data = bytes(1 << 20)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        for call, *arguments in (
            (silver.encrypt, NONCE, data),
            (silver.decrypt, NONCE, silver.encrypt(NONCE, data)),
            (silver.encrypt_batch, [(NONCE, data[:1000])] * 1000),
            (silver.decrypt_batch, [(NONCE, data[:1000])] * 1000),
        ):
            go = threading.Event()
            other = threading.Thread(target=go.wait)
            other.start()
            go.set()
            ran = any(call(*arguments) and not other.is_alive() for _ in range(100000))
            other.join()
            assert ran
    finally:
        sys.setswitchinterval(interval)
