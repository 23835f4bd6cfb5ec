# SPDX-License-Identifier: GPL-2.0-only
"""The classes for single messages, in the manner of cryptography's AEAD classes."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from typing_extensions import Buffer, Self


class Silver(_native.Cipher):
    """Silver, with a key of 16 bytes and nonces of 16.  Threads may share one object.

    tag_length is the size of every tag under this key, from 8 to 16 bytes.
    """

    __slots__ = ()

    def __new__(cls, key: Buffer, tag_length: int = 16) -> Self:
        return super().__new__(cls, _native.SILVER, key, tag_length)

    @staticmethod
    def generate_key(bit_length: int = 128) -> bytes:
        """Returns a new random key."""
        if bit_length != 128:
            raise ValueError("bit_length must be 128")
        return os.urandom(bit_length // 8)


class AESCPFB(_native.Cipher):
    """AES-CPFB, with a key of 16 or 32 bytes and nonces of 8 to 15.  Threads may share one object.

    tag_length is the size of every tag under this key, from 8 to 16 bytes.
    """

    __slots__ = ()

    def __new__(cls, key: Buffer, tag_length: int = 16) -> Self:
        return super().__new__(cls, _native.AES_CPFB, key, tag_length)

    @staticmethod
    def generate_key(bit_length: int = 128) -> bytes:
        """Returns a new random key of 128 or 256 bits."""
        if bit_length not in (128, 256):
            raise ValueError("bit_length must be 128 or 256")
        return os.urandom(bit_length // 8)
