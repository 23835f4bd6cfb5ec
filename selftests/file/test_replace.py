# SPDX-License-Identifier: GPL-2.0-only
"""Replacing a file loses nothing and exposes nothing.  All the C tools share this code."""

import os
import re
import shlex
import shutil
import subprocess

import model
import pytest
from harness import PLAIN_TOOL, data, output, read, refused, write

DECRYPT = "decrypt --key key sealed -o"
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")


@pytest.fixture(autouse=True)
def _sealed(_in_new_folder):
    write("sealed", model.encrypt(b"secret"))


def shell(script, *wrapper):
    """Runs bash with the tool as $0, and returns its output and errors together."""
    command = [*wrapper, "bash", "-c", script, PLAIN_TOOL]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout.decode()


def need(command, what):
    if subprocess.run(shlex.split(command), capture_output=True).returncode:
        pytest.skip(f"this needs {what}")


def as_user(*groups):
    """Options that run a copy of the tool as user 1001, who may not reach the checkout."""
    shutil.copy(PLAIN_TOOL, "tool")
    os.chmod(".", 0o755)
    return {"tool": "./tool", "user": 1001, "group": 1001, "extra_groups": groups}


def make(name, owner, group, mode):
    write(name, b"old")
    os.chown(name, owner, group)
    os.chmod(name, mode)


def rights(name):
    status = os.stat(name)
    return status.st_uid, status.st_gid, status.st_mode & 0o7777


def test_empty_input_replaces_no_content():
    write("empty", b"")
    write("short", b"x")
    for name in "sealed", "short":
        refused(f"encrypt --key key -o {name}", f"{name} is left as it is", feed=b"")
        refused(f"encrypt --key key -o {name} empty", "empty is empty")
    for name in "new", "new", "empty":
        output(f"encrypt --key key -o {name}", b"")
        model.check(read(name), b"")
    for plain in b"x", data(70000):
        output("encrypt --key key -o sealed", plain)
        model.check(read("sealed"), plain)


def test_any_name_of_a_descriptor_writes_to_it():
    os.symlink("/dev/fd/3", "link")
    os.symlink("/proc/self/fd", "folder")
    for name in "/dev/fd/3", "/proc/thread-self/fd/3", "/proc/$$/fd/3", "link", "folder//3":
        write("log", b"kept ")
        assert shell(f'exec 3>>log; "$0" {DECRYPT} {name}; echo " too" >&3') == ""
        assert read("log") == b"kept secret too\n", name
    assert shell(f'exec 3>log; echo -n a >&3; "$0" {DECRYPT} /dev/fd/3; echo b >&3') == ""
    assert shell(f'exec 3>>log; "$0" {DECRYPT} /proc/$$/fd/3 3>&-; exit') == ""
    assert shell(f'"$0" {DECRYPT} /dev/stderr 2>>log') == ""
    assert read("log") == b"asecretb\nsecretsecret"
    assert shell(f'exec 3>gone 4<gone; rm gone; "$0" {DECRYPT} /dev/fd/3; cat <&4') == "secret"


def test_a_descriptor_that_is_not_open_for_writing():
    write("notes", b"kept")
    for number in 3, 9:
        refused(f"{DECRYPT} /dev/fd/{number}", "not open for writing")
    with open("notes") as notes:
        refused(f"{DECRYPT} /dev/stdin", "not open for writing", stdin=notes)


def acl(name):
    return subprocess.check_output(["getfacl", "-cn", name])


def test_an_acl_is_kept_and_none_is_gained():
    os.mkdir("folder")
    for name in "folder/with", "folder/without":
        write(name, b"old")
        os.chmod(name, 0o640)
    need(f"setfacl -m u:{os.getuid()}:rw,g::- folder/with", "a file system with ACLs")
    subprocess.check_call(["setfacl", "-dm", f"g:{os.getgid()}:rw", "folder"])
    for name in "folder/with", "folder/without":
        before = acl(name)
        output(f"{DECRYPT} {name}")
        assert (acl(name), read(name)) == (before, b"secret")
    output(f"{DECRYPT} folder/new")
    assert rights("folder/new")[2] == 0o600


@as_root
def test_a_group_that_cannot_be_kept_gives_nobody_more():
    os.mkdir("home")
    os.chown("home", 1001, 1001)
    for groups, owner, before, after in (
        ([50], 1002, 0o660, (1001, 50, 0o660)),
        ([], 1001, 0o640, (1001, 1001, 0o600)),
        ([], 1001, 0o604, (1001, 1001, 0o600)),
        ([], 1001, 0o664, (1001, 1001, 0o644)),
    ):
        make("home/out", owner, 50, before)
        output(f"{DECRYPT} home/out", **as_user(*groups))
        assert rights("home/out") == after
    make("home/out", 1001, 50, 0o644)
    need("setfacl -m u:1002:- home/out", "a file system with ACLs")
    output(f"{DECRYPT} home/out", **as_user())
    assert rights("home/out") == (1001, 1001, 0o600)


@as_root
def test_what_another_user_has_put_in_a_shared_folder_is_refused():
    os.mkdir("shared")
    make("shared/file", 1002, 1002, 0o666)
    make("theirs", 1002, 1002, 0o666)
    os.mkfifo("shared/pipe")
    os.symlink("../theirs", "shared/link")
    os.symlink("shared/file", "ours")
    for name in "shared/pipe", "shared/link":
        os.lchown(name, 1002, 1002)
    for mode in 0o1777, 0o777:
        os.chmod("shared", mode)
        for name in "shared/file", "shared/pipe", "ours":
            refused(f"{DECRYPT} {name}", "belongs to another user")
        refused(f"{DECRYPT} shared/file", "belongs to another user", **as_user())
        # With fs.protected_symlinks, Linux refuses first.
        refused(f"{DECRYPT} shared/link", "shared/link")
    assert read("shared/file") == b"old"


@as_root
def test_a_file_is_never_written_in_place():
    make("out", 1001, 1001, 0o600)
    refused(f"{DECRYPT} out", "cannot make a file in .", **as_user())
    os.chown(".", 1001, 1001)
    os.chmod("out", 0o400)
    refused(f"{DECRYPT} out", "Permission denied", **as_user())


def refuses_unread(name, setup="true", *wrapper):
    """Returns the message, having checked that no input was used up."""
    write("plain", data(1000))
    script = f'{setup} && {{ "$0" encrypt --key key -o {name}; echo $? $(wc -c); }} <plain'
    message, rest = shell(script, *wrapper).splitlines()
    assert rest == "1 1000"
    return message


def test_a_mount_point_is_refused_before_the_work():
    need("unshare -rm true", "a mount namespace")
    write("inside", b"")
    message = refuses_unread("inside", "mount --bind sealed inside", "unshare", "-rm")
    assert "is a mount point" in message and "mount its folder" in message


@as_root
def test_an_append_only_file_or_folder_is_refused_before_the_work():
    os.mkdir("folder")
    need("chattr +a folder sealed", "a file system with attributes")
    try:
        for name in "sealed", "folder/new":
            assert "append-only" in refuses_unread(name)
    finally:
        subprocess.check_call(["chattr", "-a", "folder", "sealed"])


def test_the_draft_is_linked_then_synced_then_renamed():
    need("strace -o /dev/null true", "ptrace")
    log = shell(f'strace -e trace=/link,/rename,fsync "$0" {DECRYPT} out')
    calls = re.findall(r"^(link|fsync|rename).* = 0$", log, re.M)
    if "link" not in calls:
        pytest.skip("this file system has no O_TMPFILE")
    assert calls == ["link", "fsync", "rename", "fsync"]
