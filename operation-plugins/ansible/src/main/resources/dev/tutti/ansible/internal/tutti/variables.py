"""Inputs as extra variables, handed over in memory."""
from ansible.release import __version__
from ansible.utils.display import Display
from ansible.vars import manager

# Besides those that begin with ansible_.
MAGIC = set("""
    hostvars groups group_names inventory_hostname inventory_hostname_short inventory_dir inventory_file play_hosts
    playbook_dir role_name role_names role_path omit vars
""".split())
HARMLESS = {"ansible_user", "ansible_become_password", "ansible_become_pass"}


def provide(inputs):
    reserved = {name for name in inputs if name in MAGIC or name.startswith("ansible_")} - HARMLESS
    for name in sorted(reserved):
        Display().warning("%s is Ansible's own variable, so the input is only in tutti_inputs" % name)
    given = {name: value for name, value in inputs.items() if name not in reserved}
    extra = dict(given, tutti_inputs=inputs)
    # Before 2.19 any text is a template unless it is marked; since then, none is.
    if tuple(map(int, __version__.split(".")[:2])) < (2, 19):
        extra = marked(extra)
    manager.load_extra_vars = lambda loader: dict(extra)


def marked(value):
    from ansible.utils.unsafe_proxy import AnsibleUnsafeText, NativeJinjaUnsafeText

    if isinstance(value, dict):
        return {marked(key) if "{" in key else key: marked(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [marked(item) for item in value]
    if isinstance(value, str):
        # Only the first is not read as Python either, where {{1}} is a set in a set.
        return NativeJinjaUnsafeText(value) if "{{" in value else AnsibleUnsafeText(value)
    return value
