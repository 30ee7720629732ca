"""
Makes modules cheap. For each task Ansible parses all that the module imports, packs it, and starts a Python that
compiles it again. Here the package is the same, but what follows from a file's text alone is remembered, and the
commonest modules run in a fork.
"""
import ast
import atexit
import functools
import gc
import importlib
import os
import re
import shlex
import signal
import sys
import tempfile
import traceback
import types
import zipimport
from importlib.machinery import SourceFileLoader
from pathlib import Path

import ansible
from ansible import constants
from ansible.executor import module_common
from ansible.executor.module_common import ModuleDepFinder
from ansible.plugins.loader import connection_loader

# These need only the standard library. Others may need a package that an earlier task has installed or upgraded.
FORKED = re.compile(
    rb"'ansible\.modules\.(assemble|async_status|blockinfile|command|copy|cron|file|find|getent|git|group|lineinfile"
    rb"|ping|replace|setup|slurp|stat|systemd|systemd_service|tempfile|user|wait_for)'")
# With become or environment, the command is another.
PLAIN_PYTHON = {"/bin/sh -c " + shlex.quote(shlex.quote(sys.executable) + end) for end in ("", " && sleep 0")}
INSTALLED = Path(ansible.__file__).parent.parent
FIND_IMPORTS = ModuleDepFinder.__init__


@functools.cache
def tree_of(source):
    return ast.parse(source)


@functools.cache
def imports_of(name, tree, is_package):
    finder = object.__new__(ModuleDepFinder)
    FIND_IMPORTS(finder, name, tree, is_package)
    return vars(finder)


def install():
    module_common.compile = lambda source, *rest: (
        tree_of(source) if rest[1:] == ("exec", ast.PyCF_ONLY_AST) else compile(source, *rest))
    ModuleDepFinder.__init__ = lambda finder, name, tree, is_pkg_init=False: (
        vars(finder).update(imports_of(name, tree, is_pkg_init)))
    local = connection_loader.get("local", class_only=True)
    start_python = local.exec_command

    def exec_command(connection, cmd, in_data=None, sudoable=True):
        if in_data and cmd in PLAIN_PYTHON and FORKED.search(in_data):
            return run_in_fork(in_data, connection.cwd)
        return start_python(connection, cmd, in_data, sudoable)

    local.exec_command = exec_command


def warm_up():
    """Reads what every module imports."""
    for name in "runpy", "encodings.cp437", "ansible.module_utils.basic":
        importlib.import_module(name)
    pending, seen = {("ansible", "module_utils", "basic")}, set()
    while pending:
        name = pending.pop()
        seen.add(name)
        pending.add(name[:-1])
        for file in INSTALLED.joinpath(*name, "__init__.py"), INSTALLED.joinpath(*name).with_suffix(".py"):
            if name[:2] == ("ansible", "module_utils") and file.is_file():
                found = imports_of(".".join(name), tree_of(file.read_bytes()), file.name == "__init__.py")
                pending |= found["submodules"]
        pending -= seen


def run_in_fork(program, folder):
    with tempfile.TemporaryFile(dir=constants.DEFAULT_LOCAL_TMP) as out, \
            tempfile.TemporaryFile(dir=constants.DEFAULT_LOCAL_TMP) as err:
        child = os.fork()
        if not child:
            try:
                os.chdir(folder or ".")
                become_a_new_python(out, err)
                os._exit(run(program))
            finally:
                os._exit(1)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        out.seek(0)
        err.seek(0)
        return code, out.read(), err.read()


def become_a_new_python(out, err):
    # No object of the parent's may be finalised, since it would close a file that has since got the same number.
    gc.freeze()
    become_a_new_python.kept = dict(sys.modules), sys.stdin, sys.stdout, sys.stderr
    for number, file in enumerate((os.open(os.devnull, os.O_RDONLY), out.fileno(), err.fileno())):
        os.dup2(file, number)
    os.set_inheritable(0, True)
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)
    sys.stdin, sys.stdout, sys.stderr = open(0), open(1, "w"), open(2, "w")
    sys.argv = [""]
    os.environ["PWD"] = os.getcwd()
    atexit._clear()
    # So that the module removes its package.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    for name in [name for name in sys.modules if name.startswith("ansible")]:
        del sys.modules[name]
    for hooks in (sys.meta_path, sys.path_hooks):
        hooks[:] = [hook for hook in hooks if not hook.__module__.startswith("ansible")]
    sys.path_importer_cache.clear()
    zipimport._compile_source = code_of


@functools.cache
def code_of(path, source):
    """Python keeps the installed files compiled."""
    installed = INSTALLED / path.rpartition(".zip/")[2]
    if installed.is_file() and installed.read_bytes() == source:
        return SourceFileLoader("", str(installed)).get_code("")
    return compile(source, path, "exec", dont_inherit=True)


def run(program):
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    try:
        exec(program, vars(main))
        return 0
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else int(end.code is not None)
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
