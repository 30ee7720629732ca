"""Ansible's temporary files, which may hold inputs."""
import contextlib
import os
import re
import shutil
import tempfile
import zlib
from pathlib import Path

from tutti import sessions

# Ansible splits the path of an async task at blanks, and gives it to a shell.
PLAIN = re.compile(r"[\w/@.+-]+")


@contextlib.contextmanager
def folder_in(notes):
    parent = notes if PLAIN.fullmatch(notes) and os.access(notes, os.W_OK) else tempfile.gettempdir()
    prefix = "tutti-ansible-%08x-" % zlib.crc32(os.fsencode(notes))
    try:
        yield tempfile.mkdtemp(prefix=prefix, dir=parent)
    finally:
        # Also those that a power cut or an async task has left.
        for folder in Path(parent).glob(prefix + "*"):
            if not has_async_task(folder):
                shutil.rmtree(folder, ignore_errors=True)


def has_async_task(folder):
    """One that is not waited for runs from here after the playbook has ended."""
    name = os.fsencode(folder.name)
    return any(folder.glob("*/async_wrapper.py")) and any(name in command_of(pid) for pid in sessions.processes())


def command_of(pid):
    try:
        return Path("/proc/%d/cmdline" % pid).read_bytes()
    except OSError:
        return b""
