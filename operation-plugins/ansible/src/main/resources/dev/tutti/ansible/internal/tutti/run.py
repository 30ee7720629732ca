"""Turns a fork into the process of one operation, and tells the agent how it went."""
import os
import sys

MAX_OUTPUTS = 64 * 1024
MAX_REASON = 500
ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r"})


class Failure(Exception):
    """Its message is for the operator."""


def perform(request, scratch):
    sys.stdout.reconfigure(line_buffering=True)
    try:
        outputs = load_engine(request).play(request, scratch)
        lines = b"".join(line("output." + name, text) for name, text in outputs.items())
        if len(lines) > MAX_OUTPUTS:
            raise Failure("the outputs of set_stats are larger than 64 KiB")
    except Failure as failure:
        reason = " ".join(str(failure).split())
        lines = line("failure", reason if len(reason) <= MAX_REASON else reason[:MAX_REASON] + "...")
    with open(request["outputs"], "wb") as file:
        file.write(lines)


def load_engine(request):
    if request["config"]:
        os.environ["ANSIBLE_CONFIG"] = request["config"]
    try:
        from tutti import engine
    except (Exception, SystemExit) as error:
        raise Failure("%s cannot load Ansible: %s" % (sys.executable, error))
    os.environ.clear()
    os.environ.update(request["environment"])
    os.chdir(os.path.dirname(request["playbook"]))
    # The model's files are not to be changed.
    sys.dont_write_bytecode = True
    return engine


def line(name, text):
    return ("%s=%s\n" % (name, text.translate(ESCAPES))).encode(errors="replace")
