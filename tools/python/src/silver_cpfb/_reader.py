# SPDX-License-Identifier: GPL-2.0-only
"""Reads an encrypted file, and hands over a chunk's bytes only once its tag is checked."""

from __future__ import annotations

import errno
import io
import operator
from typing import IO, TYPE_CHECKING

from ._ciphers import AESCPFB
from ._format import HEADER_SIZE, TAG_SIZE, open_stream
from ._native import InvalidTag, size_of

if TYPE_CHECKING:
    from typing_extensions import Buffer

# AES-CPFB decrypts quickly only with this many chunks side by side.
_LANES = 16
_MAX_RUN_SIZE = 8 << 20


class _Chunks(io.RawIOBase):
    """The plaintext as a raw file, which keeps the run of chunks that it has opened last."""

    mode = "rb"

    def __init__(self, file: IO[bytes], owned: bool, secret: bytes, name: str) -> None:
        self._file, self._owned, self._name = file, owned, name
        self._room = memoryview(bytearray())
        self._seekable = hasattr(file, "seekable") and file.seekable()
        self._start = file.tell() + HEADER_SIZE if self._seekable else 0
        self._stream = open_stream(secret, self._read(HEADER_SIZE), name)
        self._chunk_size = self._stream.chunk_size
        self._stride = self._chunk_size + TAG_SIZE
        lanes = _LANES if isinstance(self._stream.cipher, AESCPFB) else 1
        self._run = max(min(lanes, _MAX_RUN_SIZE // self._chunk_size), 1)
        self._room = memoryview(bytearray(self._run * self._chunk_size))
        self._held = range(0)  # the positions of the verified bytes in _room
        self._next: int | None = 0  # the chunk that begins with _ahead and goes on in the file
        self._ahead = b""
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
        """Reads a run from chunk `number` on, or only that chunk if it takes a seek."""
        in_order, self._next = number == self._next, None
        if in_order:
            return self._ahead + self._read(self._run * self._stride - len(self._ahead))
        if not self._seekable:
            raise InvalidTag(f"{self._name} cannot be read any further after an error")
        self._file.seek(self._start + number * self._stride)
        return self._read(self._stride)

    def _open(self, number: int, sealed: bytes) -> int:
        """Opens at least one chunk of a run, and returns how many.

        A full chunk may be the file's last, but reading ahead to find out would cost a copy.
        So it is tried as the last one only if it fails as any other.
        """
        self._held, start = range(0), number * self._chunk_size
        count = len(sealed) // self._stride
        good = count and self._stream.cipher._open_chunks(
            count,
            b"".join([self._stream.nonce(number + i, last=False) for i in range(count)]),
            memoryview(sealed)[: count * self._stride],
            self._room[: count * self._chunk_size],
        )
        if good:
            self._next, self._ahead = number + good, sealed[good * self._stride :]
            self._held = range(start, start + good * self._chunk_size)
        else:
            self._size = start + self._open_last(number, sealed)
            self._held = range(start, self._size)
        return good or 1

    def _open_last(self, number: int, sealed: bytes) -> int:
        """Returns the size of the chunk's plaintext."""
        chunk, offset = sealed[: self._stride], HEADER_SIZE + number * self._stride
        size, nonce = len(chunk) - TAG_SIZE, self._stream.nonce(number, last=True)
        # Only an empty file has an empty chunk.
        if size < (1 if number else 0):
            raise InvalidTag(
                f"{self._name} is cut short: chunk {number} should follow at byte {offset}"
            )
        try:
            self._stream.cipher.decrypt_into(nonce, chunk, None, self._room[:size])
        except InvalidTag:
            raise InvalidTag(
                f"{self._name} was changed, cut or extended: chunk {number}, at byte {offset},"
                " is not authentic"
            ) from None
        if len(sealed) > len(chunk) or self._read(1):
            raise InvalidTag(
                f"{self._name} was extended: only its first {offset + len(chunk)} bytes"
                " belong to it"
            )
        return size

    def _verified_size(self) -> int:
        """The length of the file proves nothing, since it may have been cut."""
        if self._size is None:
            self._next = None
            self._file.seek(0, io.SEEK_END)
            number = max(self._file.tell() - self._start - 1, 0) // self._stride
            while self._size is None:
                number += self._open(number, self._fetch(number))
        return self._size

    def readinto(self, buffer: Buffer, /) -> int:
        if self._position not in self._held:
            if self._size is not None and self._position >= self._size:
                return 0
            number = self._position // self._chunk_size
            sealed = self._fetch(number)
            if not sealed and self._seekable and self._position >= self._verified_size():
                return 0
            self._open(number, sealed)
        target, skip = memoryview(buffer), self._position - self._held.start
        part = self._room[skip : min(skip + len(target), len(self._held))]
        target[: len(part)] = part
        self._position += len(part)
        return len(part)

    def readall(self) -> bytes:
        """The inherited method would take a chunk in many small pieces."""
        whole = io.BytesIO()
        while part := self.read(self._chunk_size):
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
