"""Stands in for a run, as the process that the agent starts, waits for and ends."""
import fcntl
import importlib.util
import json
import os
import signal
import socket
import sys
import zlib

from tutti import sessions

MAIN = os.path.abspath(sys.argv[0])


def main(agent, idle, program, log, notes, playbook, config, *model_folders):
    environment = dict(os.environ)
    request = dict(
        inputs={**take(environment, "TUTTI_TEXT_", str), **take(environment, "TUTTI_JSON_", json.loads)},
        outputs=environment.pop("TUTTI_OUTPUTS"), environment=environment,
        log=log, notes=notes, playbook=playbook, config=config, model_folders=model_folders)
    # Sockets are named from here, since a whole path may be too long for one. Ansible has to be able to write here.
    os.chdir(os.path.dirname(MAIN) if agent else os.environ["HOME"])
    # Ansible reads its configuration as it loads, so one that is loaded is of no use with another.
    if agent and not config:
        follow(warm(agent, idle, program), request)
    follow(cold(), request)
    sys.exit("the playbook could not be started")


def take(environment, prefix, parse):
    return {name[len(prefix):]: parse(environment.pop(name)) for name in list(environment) if name.startswith(prefix)}


def follow(connection, request):
    """Exits as the run does. Returns only if no keeper has answered, in which case nothing has run."""
    answers = connection.makefile()
    session = line_of(answers)
    if session:
        # The keeper ends the run once this side is silent, and answers when all of it has gone.
        signal.signal(signal.SIGTERM, lambda *_: connection.shutdown(socket.SHUT_WR))
        connection.sendall(json.dumps(request).encode() + b"\n")
        code = line_of(answers)
        if not code:
            sessions.end(int(session))
        sys.exit(int(code or 128 + signal.SIGKILL))


def line_of(answers):
    try:
        return answers.readline()
    except ConnectionError:
        return ""


def warm(agent, idle, program):
    name = "%s-%x.socket" % (agent, zlib.crc32(repr(installation(program)).encode()))
    connection = socket.socket(socket.AF_UNIX)
    with open(MAIN) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if connection.connect_ex(name):
            with listen(name) as listener:
                start_server(listener, name, agent, idle)
                connection.connect(name)
    return connection


def installation(program):
    """Changes when Ansible, its Python or the gateway's configuration of it does."""
    ansible = importlib.util.find_spec("ansible")
    files = [MAIN, program, sys.executable, "/etc/ansible/ansible.cfg", os.path.expanduser("~/.ansible.cfg")]
    files += [os.path.join(folder, "release.py") for folder in (ansible.submodule_search_locations if ansible else [])]
    return [(file, os.stat(file).st_ino, os.stat(file).st_ctime_ns) for file in files if os.path.exists(file)]


def listen(name):
    if os.path.exists(name):
        os.unlink(name)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(name)
    listener.listen(socket.SOMAXCONN)
    return listener


def start_server(listener, name, agent, idle):
    import subprocess  # Few runs need it, and all would pay for it.

    # With a node's variables or session, it would be ended as something that the node has left behind.
    subprocess.Popen(
        [sys.executable, *subprocess._args_from_interpreter_flags(), MAIN, "server", name, agent, idle],
        env={key: value for key, value in os.environ.items() if not key.startswith("TUTTI_")},
        start_new_session=True, stdin=listener, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def cold():
    from tutti import keeper

    ours, theirs = socket.socketpair()
    with theirs:
        keeper.start(theirs, inherited=ours)
    return ours
