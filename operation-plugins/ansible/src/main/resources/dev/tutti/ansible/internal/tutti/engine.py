"""Does what ansible-playbook does, in two parts: loading, which is the same for all playbooks, and playing one."""
from tutti import settings  # noqa: F401 (Ansible reads them as it is imported.)

import importlib
import json
import os
import sys

import ansible.cli
from ansible import constants
from ansible.cli.playbook import PlaybookCLI
from ansible.errors import AnsibleError
from ansible.executor.process.worker import WorkerProcess
from ansible.plugins import loader
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.display import Display

from tutti import modules, variables
from tutti.report import Report
from tutti.run import Failure

# Each run loads all the plugins of these kinds, and nearly each these modules.
PLUGINS = loader.become_loader, loader.callback_loader, loader.connection_loader, loader.shell_loader
IMPORTS = """
    ansible.plugins.action ansible.plugins.cache.memory ansible.plugins.filter.core ansible.plugins.filter.mathstuff
    ansible.plugins.inventory.yaml ansible.plugins.strategy.linear ansible.plugins.test.core
    ansible.plugins.vars.host_group_vars ansible_collections.ansible.builtin multiprocessing.popen_fork
    multiprocessing.synchronize
""".split()


def load():
    os.rmdir(constants.DEFAULT_LOCAL_TMP)
    # While a task runs, Ansible would look for its result a thousand times a second.
    constants.DEFAULT_INTERNAL_POLL_INTERVAL = 0.005
    # Since 2.15 a run does this, and before that an import did.
    if hasattr(ansible.cli, "init_plugin_loader"):
        ansible.cli.init_plugin_loader()
        ansible.cli.init_plugin_loader = lambda *_: None
    loader.callback_loader.add_directory(os.path.join(os.path.dirname(__file__), "callbacks"))
    modules.install()
    if hasattr(WorkerProcess, "_detach"):
        keep_workers_in_the_session(WorkerProcess._detach)


def keep_workers_in_the_session(detach):
    """Newer versions give each task a session of its own, where a timeout would not find what it has started."""
    def detach_as_a_group(worker):
        setsid, os.setsid = os.setsid, os.setpgrp
        detach(worker)
        os.setsid = setsid

    WorkerProcess._detach = detach_as_a_group


def warm_up():
    for name in IMPORTS:
        importlib.import_module(name)
    for kind in PLUGINS:
        list(kind.all(class_only=True))
    modules.warm_up()


def play(request, scratch):
    """Returns the outputs as text."""
    constants.DEFAULT_LOCAL_TMP = scratch
    search(request["model_folders"])
    variables.provide(request["inputs"])
    try:
        code = PlaybookCLI(["ansible-playbook", "-i", write_inventory(scratch), request["playbook"]]).run()
    except AnsibleError as error:
        Display().error(str(error), wrap_text=False)
        # What follows quotes the playbook, and is in the log.
        raise Failure(str(error).partition(", but may\nbe elsewhere")[0])
    return Report.outputs(code)


def search(model_folders):
    """The playbook runs from a copy, so Ansible has to be told what lies beside the original."""
    def each(name):
        return [os.path.join(folder, name) for folder in model_folders]

    constants.DEFAULT_ROLES_PATH = each("roles") + constants.DEFAULT_ROLES_PATH + model_folders[:1]
    for folder in model_folders:
        loader.add_all_plugin_dirs(folder)
    # The gateway's are looked for again, since an earlier operation may have installed the first of them.
    known = AnsibleCollectionConfig.collection_finder._n_configured_paths
    known[:0] = [
        path for path in each("collections") + constants.COLLECTIONS_PATHS
        if path not in known and os.path.isdir(os.path.join(path, "ansible_collections"))]


def write_inventory(scratch):
    gateway = dict(
        ansible_connection="local",
        ansible_host="localhost",
        ansible_python_interpreter=sys.executable,
        ansible_pipelining=True,
        ansible_module_compression="ZIP_STORED",
        ansible_remote_tmp=scratch)
    path = os.path.join(scratch, "inventory.json")
    with open(path, "w") as file:
        # xOpera calls its one host opera.
        json.dump({"opera": {"hosts": {"localhost": gateway}}}, file)
    return path


load()
