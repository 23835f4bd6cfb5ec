# SPDX-License-Identifier: GPL-2.0-only
"""Write to files and to the standard streams, any of which may be full or closed."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from . import ReportError

ACL = "system.posix_acl_access"


def send(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        # Otherwise Python tries the write again as it exits, and changes the exit status.
        with suppress(OSError):
            stream.close()
        raise


def show(text: str) -> None:
    """Write to standard output."""
    remedy = "send it elsewhere, or name a file with -o"
    if sys.stdout is None or sys.stdout.closed:
        raise ReportError(f"standard output is closed; {remedy}")
    try:
        send(sys.stdout, text)
    except OSError as error:
        raise ReportError(f"cannot write to standard output: {error.strerror}; {remedy}") from None


def tell(text: str) -> None:
    """Write to standard error. If that fails, there is nowhere left to say so."""
    if sys.stderr is not None and not sys.stderr.closed:
        with suppress(OSError):
            send(sys.stderr, text)


def inherit_rights(draft: int, old: Path) -> None:
    """Where the old file's rights cannot be copied exactly, only the owner gets any."""
    os.fchmod(draft, 0o600)
    with suppress(OSError):
        stat = old.stat()
        os.fchown(draft, stat.st_uid if os.geteuid() == 0 else -1, stat.st_gid)
        # With an ACL, the group's bits of the mode are only a mask, so they must not go alone.
        if ACL in os.listxattr(old):
            os.setxattr(draft, ACL, os.getxattr(old, ACL))
            return
        if ACL in os.listxattr(draft):  # It came from the folder's default.
            os.removexattr(draft, ACL)
        os.fchmod(draft, stat.st_mode & 0o777)


def store(contents: dict[Path, bytes]) -> None:
    """Write each file under another name first, so that a full disk spoils no earlier file."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            target = Path(os.path.realpath(path))
            if path.exists() and not path.is_file():
                path.write_bytes(data)  # A pipe or a device must not be replaced.
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = target.with_name(f".cpbench-report-{os.getpid()}-{len(drafts)}")
            with drafts[path].open("xb") as draft:
                if target.exists():
                    inherit_rights(draft.fileno(), target)
                draft.write(data)
        for path, finished in drafts.items():
            finished.replace(os.path.realpath(path))
    except OSError as error:
        raise ReportError(f"cannot write {path}: {error.strerror}; choose another -o") from None
    finally:
        for left in drafts.values():
            with suppress(OSError):
                left.unlink()
