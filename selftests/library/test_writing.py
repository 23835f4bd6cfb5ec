# SPDX-License-Identifier: GPL-2.0-only
"""silver_cpfb.open() for writing, and above all the ways in which a writer can end."""

import contextlib
import errno
import gc
import io
import os
import random
import shutil
import struct
import tracemalloc

import numpy as np
import pytest
import silver_cpfb
from files import CHUNK, CIPHERS, KEY, SIZES, data, reader, seal, tool
from pytest import raises
from silver_cpfb import InvalidTag

PLAIN = data(3 * CHUNK)
ACL = "system.posix_acl_access"


@pytest.fixture
def path(tmp_path):
    """An earlier backup, alone in its folder."""
    (tmp_path / "backup").write_bytes(b"the earlier one")
    return tmp_path / "backup"


def writer(file, **more):
    return silver_cpfb.open(file, "wb", key=KEY, **more)


@pytest.mark.parametrize("cipher", CIPHERS)
def test_the_tool_opens_what_is_written(cipher, path):
    rng = random.Random(1)
    for size in SIZES:
        source = io.BytesIO(data(size))
        with writer(path, cipher=cipher) as file:
            while part := source.read(rng.choice([1, 5000, CHUNK, 2 * CHUNK + 1])):
                assert file.write(part) == len(part) and file.tell() == source.tell()
                file.flush()
        assert path.read_bytes()[9] == CIPHERS.index(cipher) + 1
        assert tool("decrypt", feed=path.read_bytes()) == data(size)
    assert os.listdir(path.parent) == [path.name]


def test_each_file_has_a_salt_of_its_own():
    assert seal(b"")[16:48] != seal(b"")[16:48]


def test_text(path):
    with io.TextIOWrapper(writer(path), "utf-8") as text:
        print("año", file=text)
    assert reader(path.read_bytes()).read() == "año\n".encode()


def leave_with(file):
    with raises(KeyError), file:
        raise KeyError


def leave_wrapper(file):
    with raises(KeyError), io.TextIOWrapper(file, "ascii"):
        raise KeyError


def leave_finally(file):
    with raises(KeyboardInterrupt), contextlib.closing(file):
        raise KeyboardInterrupt


def leave_handler(file):
    with raises(KeyError):
        try:
            raise KeyError
        except KeyError:
            file.close()


@pytest.mark.parametrize("leave", [leave_with, leave_wrapper, leave_finally, leave_handler])
def test_an_exception_leaves_nothing_complete(leave, path):
    target = io.BytesIO()
    for file in writer(path), writer(target):
        file.write(PLAIN)
        leave(file)
        assert file.closed
        file.close()
    assert os.listdir(path.parent) == [path.name] and path.read_bytes() == b"the earlier one"
    with raises(InvalidTag, match="cut short"):
        reader(target.getvalue()).read()


@pytest.mark.parametrize("wrap", [lambda file: file, io.TextIOWrapper, io.BufferedWriter])
def test_a_writer_that_is_never_closed_leaves_nothing_complete(wrap, path):
    target = io.BytesIO()
    for destination in path, target:
        file = writer(destination)
        file.write(PLAIN)
        file = wrap(file)
        with pytest.warns(RuntimeWarning, match="never closed"):
            del file
            gc.collect()
    assert os.listdir(path.parent) == [path.name] and path.read_bytes() == b"the earlier one"
    with raises(InvalidTag, match="cut short"):
        reader(target.getvalue()).read()


def test_a_handler_can_write_a_file_of_its_own(path):
    try:
        raise KeyError
    except KeyError:
        with io.TextIOWrapper(writer(path), "ascii") as text:
            text.write("a report")
    assert reader(path.read_bytes()).read() == b"a report"


class Unreliable(io.BytesIO):
    """Takes only a part of each write, and fails when it is told to."""

    full = False

    def write(self, data):
        if self.full:
            raise OSError(errno.ENOSPC, "full")
        return super().write(data[:1000])


def test_short_writes_are_continued():
    with writer(target := Unreliable()) as file:
        file.write(PLAIN)
    assert reader(target.getvalue()).read() == PLAIN


def test_a_failed_write_is_final_even_if_it_is_caught():
    with writer(target := Unreliable()) as file:
        file.write(PLAIN)
        target.full = True
        with raises(OSError, match="full"):
            file.write(PLAIN)
        target.full = False
        with raises(ValueError, match="closed"):
            file.write(PLAIN)
    with raises(InvalidTag):
        reader(target.getvalue()).read()
    with raises(OSError, match="No space"):
        writer("/dev/full").close()


def test_a_forked_child_neither_writes_nor_removes_the_file(path):
    with writer(path) as file:
        file.write(b"the parent's")
        if not (child := os.fork()):
            try:
                file.close()
            except ValueError as error:
                os._exit("nonces" not in str(error))
            finally:
                os._exit(2)
        assert os.waitpid(child, 0)[1] == 0
    assert reader(path.read_bytes()).read() == b"the parent's"


def test_pointers_are_not_written():
    with writer(io.BytesIO()) as file, raises(TypeError, match="pointers"):
        file.write(np.array(["text"], dtype=object))


def test_a_replacement_keeps_links_and_rights(path):
    link = path.with_name("link")
    link.symlink_to(path.name)
    path.chmod(0o640)
    writer(link).close()
    assert link.is_symlink() and reader(path.read_bytes()).read() == b""
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_replacement_keeps_the_acl(path):
    owner, user, group, mask, others = 1, 2, 4, 16, 32
    entries = (owner, 6, -1), (user, 4, 12345), (group, 0, -1), (mask, 4, -1), (others, 0, -1)
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(path, ACL, acl)
    except OSError:
        pytest.skip("the temporary folder takes no ACLs")
    writer(path).close()
    assert os.getxattr(path, ACL) == acl


def test_a_descriptors_name_means_the_descriptor(path):
    with path.open("ab") as log:
        writer(f"/dev/fd/{log.fileno()}").close()
    assert reader(path.read_bytes().removeprefix(b"the earlier one")).read() == b""
    assert path.read_bytes().startswith(b"the earlier one")


def test_what_cannot_be_written_is_refused_at_once(path):
    path.write_text(KEY.hex())
    with raises(FileExistsError, match="may be a key"):
        writer(path)
    with raises(IsADirectoryError):
        writer(path.parent)
    with raises(FileNotFoundError, match="missing/backup'"):
        writer(path.parent / "missing/backup")


def test_memory_does_not_grow_with_the_file(path):
    tracemalloc.start()
    try:
        with writer(path) as file:
            for _ in range(100):
                file.write(PLAIN)
        with silver_cpfb.open(path, key=KEY) as file, open(os.devnull, "wb") as nowhere:
            shutil.copyfileobj(file, nowhere)
            assert file.tell() == 100 * len(PLAIN)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()
