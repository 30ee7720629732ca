package dev.tutti.cli.print;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.planner.reconcile.Status;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** For pipes and CI: a line whenever a node or an instance has news. */
public final class PlainProgress extends ProgressView {
    private final Map<String, String> told = new HashMap<>();
    private final Map<String, Set<String>> present = new HashMap<>();

    public PlainProgress(Terminal terminal) {
        super(terminal);
    }

    @Override
    void show(DeploymentStatus status) {
        var text = new StringJoiner("\n");
        for (InstanceStatus instance : status.instances()) {
            tell(instance.name() + ":", instance.note(), text);
            Set<String> subjects = new LinkedHashSet<>();
            for (Status unit : instance.units()) {
                String subject = instance.name() + ": " + unit.name();
                String detail = StatusText.detail(unit);
                String news = unit.state() + (detail.isEmpty() ? "" : ", " + detail);
                // While a node is replaced, two have its name.
                if (subjects.add(subject) && instance.standing() != InstanceStatus.Standing.BEHIND) {
                    tell(subject, news, text);
                } else {
                    told.putIfAbsent(subject, news);
                }
            }
            Set<String> before = present.put(instance.name(), subjects);
            Stream.ofNullable(before)
                    .flatMap(Set::stream)
                    .filter(each -> !subjects.contains(each))
                    .forEach(gone -> tell(gone, "deleted", text));
        }
        if (text.length() > 0) {
            terminal.note(text.toString());
        }
    }

    private void tell(String subject, String news, StringJoiner text) {
        if (!news.equals(told.put(subject, news)) && !news.isEmpty()) {
            text.add(subject + " " + news);
        }
    }
}
