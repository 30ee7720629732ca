"""Holds Ansible loaded, and forks for each run. It never reads a request, so nothing of one can reach the next."""
import contextlib
import gc
import os
import select
import signal
import socket
import time

from tutti import keeper, sessions


def main(name, agent, idle):
    listener = socket.socket(fileno=os.dup(0))
    keeper.redirect(os.devnull, os.O_RDONLY, 0)
    try:
        warm_up()
        serve(listener, lambda: sessions.of(agent) is not None and os.path.exists(name), float(idle))
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(name)


def warm_up():
    gc.disable()
    from tutti import engine

    engine.warm_up()
    # The collector would otherwise have each fork copy all this memory.
    gc.freeze()
    gc.enable()


def serve(listener, is_wanted, idle):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    last_used = time.monotonic()
    while is_wanted() and time.monotonic() - last_used < idle:
        if select.select([listener], [], [], 1)[0]:
            with listener.accept()[0] as connection:
                keeper.start(connection, inherited=listener)
            last_used = time.monotonic()
