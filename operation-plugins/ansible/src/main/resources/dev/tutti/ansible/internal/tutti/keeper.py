"""Leads the session of one run, and ends it when the client no longer waits for it."""
import fcntl
import json
import os
import signal
import sys
import threading
import traceback

from tutti import run, scratch, sessions


def start(connection, inherited):
    def lead():
        inherited.close()
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        connection.sendall(b"%d\n" % os.getpid())
        request = json.loads(connection.makefile().readline())
        redirect(request["log"], os.O_WRONLY | os.O_APPEND, 1, 2)
        code = keep(request, connection)
        connection.send(b"%d\n" % code)

    fork(lead)


def keep(request, connection):
    # Should an earlier run have lost its client, this waits until its keeper has ended it.
    lock = os.open(request["notes"], os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)

    def play():
        os.close(lock)
        connection.close()
        run.perform(request, folder)

    with scratch.folder_in(request["notes"]) as folder:
        return wait_for(fork(play), connection)


def wait_for(child, connection):
    # Taken by whichever ends first. A client that leaves after the run must not end what the run has left running.
    first = threading.Lock()

    def watch():
        try:
            connection.recv(1)
        finally:
            if first.acquire(blocking=False):
                sessions.end(os.getpid())

    watcher = threading.Thread(target=watch)
    watcher.start()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if not first.acquire(blocking=False):
        watcher.join()
    elif code < 0:
        sessions.end(os.getpid())
    return code if code >= 0 else 128 - code


def redirect(path, flags, *streams):
    opened = os.open(path, flags)
    for stream in streams:
        os.dup2(opened, stream)
    os.close(opened)


def fork(work):
    """The child never returns into the code of its parent."""
    child = os.fork()
    if child:
        return child
    code = 1
    try:
        work()
        code = 0
    except ConnectionError:
        pass  # The client has gone, and nobody is left to tell.
    except Exception:
        traceback.print_exc()
    finally:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(code)
