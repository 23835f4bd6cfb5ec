# SPDX-License-Identifier: GPL-2.0-only
"""Writes an encrypted file.

A file is complete once it has a chunk that is marked as the last.  Python closes files for
many reasons, so most of the care here goes into writing that chunk only when the program
has really finished.
"""

from __future__ import annotations

import io
import os
import sys
import warnings
from types import TracebackType
from typing import TYPE_CHECKING

from ._format import Stream
from ._native import size_of
from ._outputs import Output

if TYPE_CHECKING:
    from typing_extensions import Buffer


class _Chunks(io.RawIOBase):
    """A raw file that seals what it is given.  Closing it discards it, unless `complete` is set."""

    mode = "wb"

    def __init__(self, output: Output, stream: Stream) -> None:
        self.complete = False
        self._output, self._stream = output, stream
        self._process = os.getpid()
        self._number = 0
        # Even a full chunk waits here, until more data shows that it is not the last.
        self._room = memoryview(bytearray(stream.chunk_size))
        self._used = 0

    def _seal(self, plain: memoryview, last: bool = False) -> None:
        if os.getpid() != self._process:
            raise ValueError("a forked process cannot write this file: it would repeat nonces")
        if not self._number:
            self._output.write(self._stream.header)
        nonce = self._stream.nonce(self._number, last)
        self._number += 1
        self._output.write(self._stream.cipher.encrypt(nonce, plain))

    def _take(self, data: memoryview) -> None:
        size = len(self._room)
        if self._used and self._used + len(data) > size:
            fill = size - self._used
            self._room[self._used :] = data[:fill]
            self._seal(self._room)
            self._used, data = 0, data[fill:]
        while len(data) > size:
            self._seal(data[:size])
            data = data[size:]
        self._room[self._used : self._used + len(data)] = data
        self._used += len(data)

    def write(self, buffer: Buffer, /) -> int:
        if self.closed:
            raise ValueError("write to closed file")
        data = memoryview(buffer)
        try:
            self._take(data)
        except BaseException:
            # Some of the data is missing now, so the file must never be completed.
            self.complete = False
            self.close()
            raise
        return len(data)

    def tell(self) -> int:
        return self._number * len(self._room) + self._used

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        if self.closed:
            return
        super().close()
        try:
            if self.complete:
                self._seal(self._room[: self._used], last=True)
                self._output.commit()
        finally:
            self._room[:] = bytes(len(self._room))
            # A child that exits must not remove the draft that its parent is writing.
            if os.getpid() == self._process:
                self._output.close()


class Writer(io.BufferedWriter):
    """Takes the plaintext of an encrypted file.  The base class brings the lock for threads."""

    def __init__(self, output: Output, stream: Stream) -> None:
        self._chunks = _Chunks(output, stream)
        self._abandoned = False
        self._older_error = sys.exc_info()[1]
        super().__init__(self._chunks, buffer_size=8192)

    def write(self, buffer: Buffer, /) -> int:
        # The base class would take the pointers in an array of objects for its data.
        size_of(buffer)
        return super().write(buffer)

    def _end(self, complete: bool) -> None:
        self._chunks.complete = complete
        if complete:
            super().close()
        else:
            self._chunks.close()

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._end(complete=kind is None)

    def close(self) -> None:
        """Completes the file, unless an exception that arose since open() is being handled.

        That is how a `finally` clause, or the `with` around a TextIOWrapper, ends a failed
        run.  The file is then discarded, and the exception is raised again, so that a handler
        cannot go on as if the file had been written.
        """
        if self.closed:
            return
        error = sys.exc_info()[1]
        if self._abandoned or error is None or error is self._older_error:
            self._end(complete=not self._abandoned)
        else:
            self._end(complete=False)
            raise error

    def _dealloc_warn(self, source: object) -> None:
        """A wrapper from the io module calls this before it closes us from its own finalizer."""
        self._abandoned = True
        message = "an encrypted file was never closed, and so has been discarded"
        warnings.warn(message, RuntimeWarning, stacklevel=2, source=source)

    def __del__(self) -> None:
        if not self._chunks.closed:
            self._end(complete=False)
            self._dealloc_warn(self)

    def detach(self) -> io.RawIOBase:
        raise io.UnsupportedOperation("an encrypted file cannot be completed once it is detached")
