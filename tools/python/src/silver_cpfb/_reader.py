# SPDX-License-Identifier: GPL-2.0-only
"""Reads an encrypted file, and hands over a chunk's bytes only once its tag is checked."""

from __future__ import annotations

import errno
import io
import operator
from typing import IO, TYPE_CHECKING

from ._format import HEADER_SIZE, TAG_SIZE, open_stream
from ._native import InvalidTag, size_of

if TYPE_CHECKING:
    from typing_extensions import Buffer


class _Chunks(io.RawIOBase):
    """The plaintext as a raw file, which keeps the one chunk that it has opened last."""

    mode = "rb"

    def __init__(self, file: IO[bytes], owned: bool, secret: bytes, name: str) -> None:
        self._file, self._owned, self._name = file, owned, name
        self._room = memoryview(bytearray())
        self._seekable = hasattr(file, "seekable") and file.seekable()
        self._start = file.tell() + HEADER_SIZE if self._seekable else 0
        self._stream = open_stream(secret, self._read(HEADER_SIZE), name)
        self._stride = self._stream.chunk_size + TAG_SIZE
        self._room = memoryview(bytearray(self._stream.chunk_size))
        self._plain = self._room[:0]
        self._held: int | None = None  # the number of the chunk in _plain
        self._next: int | None = 0  # the number of the chunk at which the file stands
        self._size: int | None = None  # known once the last chunk has been verified
        self._position = 0

    def _read(self, size: int) -> bytes:
        """Comes short only at the end of the file, unlike a read from a pipe."""
        parts = []
        while size and (part := self._file.read(size)) != b"":
            if part is None:
                raise BlockingIOError(errno.EAGAIN, f"{self._name} must be in blocking mode")
            parts.append(part)
            size -= len(part)
        return b"".join(parts)

    def _fetch(self, number: int) -> bytes:
        in_place, self._next = number == self._next, None
        if not in_place:
            if not self._seekable:
                raise InvalidTag(f"{self._name} cannot be read any further after an error")
            self._file.seek(self._start + number * self._stride)
        return self._read(self._stride)

    def _opens(self, number: int, sealed: bytes, last: bool) -> bool:
        self._held, self._plain = None, self._room[: len(sealed) - TAG_SIZE]
        nonce = self._stream.nonce(number, last)
        try:
            self._stream.cipher.decrypt_into(nonce, sealed, None, self._plain)
        except InvalidTag:
            return False
        return True

    def _open(self, number: int, sealed: bytes) -> None:
        """A full chunk may be the last.  Trying both nonces saves reading ahead to find out."""
        offset = HEADER_SIZE + number * self._stride
        if len(sealed) == self._stride and self._opens(number, sealed, last=False):
            self._held, self._next = number, number + 1
            return
        # Only an empty file has an empty chunk.
        if len(sealed) < TAG_SIZE + bool(number):
            raise InvalidTag(
                f"{self._name} is cut short: chunk {number} should follow at byte {offset}"
            )
        if not self._opens(number, sealed, last=True):
            raise InvalidTag(
                f"{self._name} was changed, cut or extended: chunk {number}, at byte {offset},"
                " is not authentic"
            )
        if self._read(1):
            raise InvalidTag(
                f"{self._name} was extended: only its first {offset + len(sealed)} bytes"
                " belong to it"
            )
        self._held, self._size = number, number * len(self._room) + len(self._plain)

    def _verified_size(self) -> int:
        """The length of the file proves nothing, since it may have been cut."""
        if self._size is None:
            self._next = None
            self._file.seek(0, io.SEEK_END)
            number = max(self._file.tell() - self._start - 1, 0) // self._stride
            while self._size is None:
                self._open(number, self._fetch(number))
                number += 1
        return self._size

    def readinto(self, buffer: Buffer, /) -> int:
        if self._size is not None and self._position >= self._size:
            return 0
        number, skip = divmod(self._position, len(self._room))
        if number != self._held:
            sealed = self._fetch(number)
            if not sealed and self._seekable and self._position >= self._verified_size():
                return 0
            self._open(number, sealed)
        target = memoryview(buffer)
        part = self._plain[skip : skip + len(target)]
        target[: len(part)] = part
        self._position += len(part)
        return len(part)

    def readall(self) -> bytes:
        """The inherited method would take a chunk in many small pieces."""
        whole = io.BytesIO()
        while part := self.read(len(self._room)):
            whole.write(part)
        return whole.getvalue()

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        offset = operator.index(offset)
        if whence == io.SEEK_CUR:
            offset += self._position
        elif whence == io.SEEK_END:
            offset += self._verified_size()
        elif whence != io.SEEK_SET:
            raise ValueError(f"whence must be 0, 1 or 2, not {whence}")
        if offset < 0:
            raise OSError(errno.EINVAL, f"cannot seek to before the start of {self._name}")
        self._position = offset
        return offset

    def tell(self) -> int:
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._seekable

    def close(self) -> None:
        super().close()
        self._room[:] = bytes(len(self._room))
        if self._owned:
            self._file.close()


class Reader(io.BufferedReader):
    """The plaintext of an encrypted file.  The base class brings the lock for threads."""

    def __init__(self, file: IO[bytes], owned: bool, secret: bytes, name: str) -> None:
        super().__init__(_Chunks(file, owned, secret, name), buffer_size=8192)

    # The base class would overwrite the pointers in an array of objects.
    def readinto(self, buffer: Buffer, /) -> int:
        size_of(buffer)
        return super().readinto(buffer)

    def readinto1(self, buffer: Buffer, /) -> int:
        size_of(buffer)
        return super().readinto1(buffer)
