"""What came of the one playbook that this process runs."""
import json
from collections.abc import Iterable, Mapping

from ansible.plugins.callback import CallbackBase

from tutti.run import Failure

MAX_STDERR = 200


class Report(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "tutti_report"

    patterns = []
    unmatched = 0
    failure = None
    stats = {}

    def v2_playbook_on_play_start(self, play):
        Report.patterns.append(play.hosts if isinstance(play.hosts, str) else ",".join(map(str, play.hosts)))

    def v2_playbook_on_no_hosts_matched(self):
        Report.unmatched += 1

    def v2_runner_on_failed(self, result, ignore_errors=False):
        if not ignore_errors:
            Report.failure = "task '%s' failed: %s" % (result.task_name, reason_in(result._result))

    def v2_runner_on_unreachable(self, result):
        self.v2_runner_on_failed(result)

    def v2_playbook_on_stats(self, stats):
        Report.stats = {**stats.custom.get("localhost", {}), **stats.custom.get("_run", {})}

    @staticmethod
    def outputs(code):
        if code:
            raise Failure(Report.failure or "Ansible ended with code %d" % code)
        if Report.unmatched and Report.unmatched == len(Report.patterns):
            raise Failure("no host matches '%s'; the gateway is 'all' and 'localhost'" % "', '".join(Report.patterns))
        return {name: text_of(value) for name, value in Report.stats.items() if value is not None}


def reason_in(result):
    for item in result.get("results") or []:
        if isinstance(item, Mapping) and item.get("failed"):
            return reason_in(item)
    if "censored" in result:
        return "no_log hides the reason"
    if result.get("failed_when_result") is True:
        return "its failed_when holds"
    said = str(result.get("msg") or result.get("reason") or "it gave no reason").partition("\nThe error appears")[0]
    printed = str(result.get("stderr") or result.get("module_stderr") or "").strip()[-MAX_STDERR:]
    return "%s: %s" % (said.rstrip("."), printed) if printed else said


def text_of(value):
    value = plain(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def plain(value):
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Mapping):
        return {plain(key): plain(entry) for key, entry in value.items()}
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # A value from a vault is text that can be iterated.
    if isinstance(value, Iterable) and not hasattr(value, "encode"):
        return [plain(item) for item in value]
    return str(value)
