# SPDX-License-Identifier: GPL-2.0-only
"""open(): the files of `silver-cpfb-file` as Python file objects."""

from __future__ import annotations

import io
import os
from typing import IO, TYPE_CHECKING, Literal, overload

from ._format import CIPHERS, SECRET_SIZE, new_stream
from ._keys import Path
from ._native import size_of
from ._outputs import Output, open_output
from ._reader import Reader
from ._writer import Writer

if TYPE_CHECKING:
    from typing_extensions import Buffer


def _secret(key: Buffer) -> bytes:
    advice = f"key must be {SECRET_SIZE} bytes, such as read_key() takes from a key file"
    if isinstance(key, str | os.PathLike):
        raise TypeError(advice)
    if (size := size_of(key)) != SECRET_SIZE:
        raise ValueError(f"{advice}, and this one has {size}")
    return bytes(key)


@overload
def open(
    file: Path | IO[bytes], mode: Literal["rb"] = "rb", *, key: Buffer, cipher: str = "silver"
) -> io.BufferedReader: ...
@overload
def open(
    file: Path | IO[bytes], mode: Literal["wb"], *, key: Buffer, cipher: str = "silver"
) -> io.BufferedWriter: ...
def open(
    file: Path | IO[bytes], mode: str = "rb", *, key: Buffer, cipher: str = "silver"
) -> io.BufferedReader | io.BufferedWriter:
    """Opens an encrypted file, given as a path or as a binary file object, which stays open.

    With "rb", reads give only verified bytes, and raise InvalidTag at damage.  The file's
    header names the cipher.  With "wb", `cipher` is "silver", "cpfb128" or "cpfb256", and the
    file is complete only after close(), or a `with` block that ends without an exception.
    """
    if mode not in ("rb", "wb"):
        raise ValueError(f"mode must be 'rb' or 'wb', not {mode!r}; for text, use TextIOWrapper")
    if cipher not in CIPHERS:
        raise ValueError(f"cipher must be one of {', '.join(CIPHERS)}, not {cipher!r}")
    secret = _secret(key)

    if isinstance(file, str | bytes | os.PathLike):
        path = os.fsdecode(file)
        if mode == "wb":
            stream = new_stream(secret, cipher)
            return Writer(open_output(path), stream)
        source = io.FileIO(path)
        try:
            return Reader(source, True, secret, path)
        except BaseException:
            source.close()
            raise

    if isinstance(file, io.TextIOBase) or not hasattr(file, "read" if mode == "rb" else "write"):
        raise TypeError(f"file must be a path or a binary file object, not {type(file).__name__}")
    if mode == "wb":
        return Writer(Output(file), new_stream(secret, cipher))
    name = getattr(file, "name", None)
    return Reader(file, False, secret, name if isinstance(name, str) else "the file")
