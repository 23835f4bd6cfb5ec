# SPDX-License-Identifier: GPL-2.0-only
"""Where a writer's ciphertext goes."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import stat
from typing import IO

from ._keys import read_key

_ACL = "system.posix_acl_access"


class Output:
    """A file object of the caller's, which stays open."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def write(self, data: bytes) -> None:
        while data:
            done: int | None = self.file.write(data)
            if done is None and isinstance(self.file, io.RawIOBase):
                raise BlockingIOError(errno.EAGAIN, "the file must be in blocking mode")
            # Many objects that only resemble files return nothing, and take everything.
            data = b"" if done is None else data[done:]

    def commit(self) -> None:
        if hasattr(self.file, "flush"):
            self.file.flush()

    def close(self) -> None:
        """Comes last, with or without a commit."""


class _Direct(Output):
    """A pipe, a device or an open descriptor."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(io.FileIO(descriptor, "wb"))

    def close(self) -> None:
        self.file.close()


class _Draft(_Direct):
    """A new file, which takes the place of `path` only once it is complete and on the disk."""

    def __init__(self, path: str, old: os.stat_result | None) -> None:
        self._path, self._old, self._folder = path, old, os.path.dirname(path)
        self._draft = os.path.join(self._folder, f".silver-cpfb-{os.urandom(8).hex()}.part")
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        try:
            super().__init__(os.open(self._draft, flags, 0o600 if old else 0o666))
        except OSError as error:
            error.filename = path
            raise

    def _inherit_rights(self, old: os.stat_result) -> None:
        """Whatever cannot be carried over leaves the new file for its owner alone."""
        descriptor = self.file.fileno()
        with contextlib.suppress(OSError):
            os.fchown(descriptor, -1, old.st_gid)
            # With an ACL, the mode's group bits are a mask, so the ACL has to be right first.
            if _ACL in os.listxattr(self._path):
                os.setxattr(descriptor, _ACL, os.getxattr(self._path, _ACL))
            elif _ACL in os.listxattr(descriptor):
                os.removexattr(descriptor, _ACL)
            os.fchmod(descriptor, old.st_mode & 0o777)
            os.fchown(descriptor, old.st_uid, -1)

    def commit(self) -> None:
        if self._old:
            self._inherit_rights(self._old)
        os.fsync(self.file.fileno())
        self.file.close()
        os.replace(self._draft, self._path)
        # A folder that may be written but not read cannot be synced.
        with contextlib.suppress(PermissionError):
            folder = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def close(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self._draft)
        super().close()


def _descriptor_named(path: str) -> int | None:
    """Follows the links from a name such as /dev/stdout, and stops in /proc/self/fd."""
    ours = {os.path.realpath(f"/proc/{who}/fd") for who in ("self", "thread-self")}
    while os.path.islink(path):
        folder, name = os.path.split(path)
        if os.path.realpath(folder) in ours:
            return int(name)
        path = os.path.join(folder, os.readlink(path))
    return None


def _may_be_key(path: str) -> bool:
    try:
        return bool(read_key(path))
    except (OSError, ValueError):
        return False


def open_output(path: str) -> Output:
    try:
        old = os.stat(path)
    except FileNotFoundError:
        if not os.path.basename(path):
            raise
        return _Draft(os.path.realpath(path), None)
    # Replacing the file behind a descriptor would lose what the shell's >> meant to keep.
    if (descriptor := _descriptor_named(path)) is not None:
        return _Direct(os.dup(descriptor))
    if not stat.S_ISREG(old.st_mode):
        # O_EXCL refuses a disk that is mounted.
        exclusive = os.O_EXCL if stat.S_ISBLK(old.st_mode) else 0
        return _Direct(os.open(path, os.O_WRONLY | os.O_NOCTTY | exclusive))
    # A rename would replace a file that is protected against writing.
    os.close(os.open(path, os.O_WRONLY))
    if _may_be_key(path):
        raise FileExistsError(errno.EEXIST, "This may be a key, which would be lost", path)
    return _Draft(os.path.realpath(path), old)
