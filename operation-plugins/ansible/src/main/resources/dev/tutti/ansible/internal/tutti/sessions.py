"""Ends a session as the agent ends a script's. A fork cannot join the session that the agent knows."""
import os
import signal
import time

# Just short of the agent's own, after which it kills the client and goes on.
GRACE = 9.5
KILL_TIMEOUT = 5


def of(pid):
    """The session of a process, or None if that has ended."""
    try:
        with open("/proc/%s/stat" % pid, "rb") as stat:
            state, _, _, session = stat.read().rpartition(b")")[2].split()[:4]
    except (OSError, ValueError):
        return None
    return None if state in b"ZX" else int(session)


def processes():
    return [int(name) for name in os.listdir("/proc") if name.isdigit() and int(name) != os.getpid()]


def end(session):
    began = time.monotonic()
    asked = set()
    while time.monotonic() - began < GRACE + KILL_TIMEOUT:
        members = {pid for pid in processes() if of(pid) == session}
        if not members:
            return
        if time.monotonic() - began > GRACE:
            send(members, signal.SIGKILL)
        elif not members & asked:
            # What those who were asked start meanwhile may be their cleaning up, so it is asked after them.
            asked = members
            send(members, signal.SIGTERM)
            send(members, signal.SIGCONT)
        time.sleep(0.02)


def send(pids, number):
    for pid in pids:
        try:
            os.kill(pid, number)
        except (ProcessLookupError, PermissionError):
            pass
