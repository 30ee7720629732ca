"""Ansible finds a callback by its file."""
from tutti.report import Report


class CallbackModule(Report):
    pass
