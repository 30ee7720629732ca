package dev.tutti.cli.print;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.summary.Cohort;
import dev.tutti.client.summary.Crew;
import dev.tutti.client.summary.Vacancies;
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
        if (status.rollout() != null) {
            tell(status.id() + ":", status.rollout().headline(), text);
        }
        for (Crew crew : Crew.of(status)) {
            if (!crew.isCrowd()) {
                crew.instances().forEach(instance -> follow(instance, text));
            } else if (hasMovedOn(crew)) {
                text.add(crew.agent() + ": " + crew.progress());
            }
        }
        Vacancies.in(status).stream()
                .filter(line -> told.put(line, line) == null)
                .forEach(text::add);
        status.placements().forEach(each -> tell(each.subject() + ":", each.shortfall(), text));
        if (text.length() > 0) {
            terminal.note(text.toString());
        }
    }

    /** A crowd gets a line for each tenth of it that ends, and for its first failure. */
    private boolean hasMovedOn(Crew crew) {
        String mark = 10 * (crew.done() + crew.failed()) / crew.instances().size() + " " + (crew.failed() > 0);
        return !mark.equals(told.put(crew.agent().toString(), mark));
    }

    private void follow(InstanceStatus instance, StringJoiner text) {
        tell(instance.name() + ":", instance.note(), text);
        Set<String> subjects = new LinkedHashSet<>();
        for (Status unit : instance.units()) {
            String subject = instance.name() + ": " + unit.name();
            String detail = Cohort.detail(unit);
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

    private void tell(String subject, String news, StringJoiner text) {
        if (!news.equals(told.put(subject, news)) && !news.isEmpty()) {
            text.add(subject + " " + news);
        }
    }
}
