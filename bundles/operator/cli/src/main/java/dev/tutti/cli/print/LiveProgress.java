package dev.tutti.cli.print;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.summary.Cohort;
import dev.tutti.client.summary.Crew;
import dev.tutti.client.summary.Vacancies;
import dev.tutti.planner.reconcile.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For a person: a line for each instance with what it is doing, drawn again in place. */
public final class LiveProgress extends ProgressView {
    /** A drawing taller than the window could not be drawn over. */
    private static final int MOST_LINES = 20;

    private static final int BAR = 20;
    private static final String ESCAPE = "\u001b[";

    private final Map<String, Integer> sizes = new HashMap<>();
    private int drawn;

    public LiveProgress(Terminal terminal) {
        super(terminal);
    }

    @Override
    void show(DeploymentStatus status) {
        int width = status.instances().stream()
                .mapToInt(instance -> instance.name().length())
                .max()
                .orElse(0);
        List<Crew> crews = Crew.of(status);
        int bars = crews.stream()
                .mapToInt(crew -> crew.isCrowd() ? 1 : crew.instances().size())
                .sum();
        int unitsEach = Math.max(0, MOST_LINES / Math.max(1, bars) - 1);
        List<String> lines = new ArrayList<>(RolloutText.summary(status));
        for (Crew crew : crews) {
            if (crew.isCrowd()) {
                lines.add(label(crew.agent().toString(), width)
                        + bar(crew.done(), crew.instances().size()) + " " + crew.progress());
                lines.addAll(doings(crew.instances(), unitsEach));
                continue;
            }
            for (InstanceStatus instance : crew.instances()) {
                lines.add(label(instance.name(), width) + bar(instance, status));
                lines.addAll(doings(List.of(instance), unitsEach));
            }
        }
        if (lines.size() > MOST_LINES) {
            lines = new ArrayList<>(lines.subList(0, MOST_LINES));
            lines.add(status.outstanding().size() + " of " + status.instances().size() + " instances to go");
        }
        Vacancies.in(status).stream().limit(2).forEach(lines::add);
        PlacementText.shortfalls(status.placements()).forEach(lines::add);
        draw(lines);
    }

    private static String label(String name, int width) {
        return name + " ".repeat(width - name.length() + 2);
    }

    private static List<String> doings(List<InstanceStatus> instances, int most) {
        return Texts.aligned(Cohort.largest(Cohort.ofUnits(instances), Status::name).stream()
                .filter(each -> !Cohort.detail(each.news()).isEmpty())
                .sorted(Comparator.comparing(
                        each -> each.news().running().isEmpty() && each.news().failure() == null))
                .limit(most)
                .map(each -> List.of(
                        "",
                        each.news().name(),
                        Cohort.detail(each.news())
                                + (instances.size() == 1
                                        ? ""
                                        : " (" + each.instances().size() + ")")))
                .toList());
    }

    private static String bar(long done, int total) {
        int filled = total == 0 ? BAR : (int) (BAR * done / total);
        return "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "]";
    }

    private String bar(InstanceStatus instance, DeploymentStatus status) {
        int left = (int) instance.units().stream().filter(unit -> !unit.link()).count();
        int all = sizes.merge(instance.name(), left, Math::max);
        boolean removing = status.state() == DeploymentStatus.State.UNDEPLOYING
                || status.state() == DeploymentStatus.State.UNDEPLOYED;
        long done = removing
                ? all - left
                : instance.units().stream()
                        .filter(unit -> !unit.link() && unit.settled())
                        .count();
        int total = removing ? all : left;
        return "%s %d/%d %s  %s"
                .formatted(bar(done, total), done, total, removing ? "deleted" : "started", instance.note());
    }

    /** Long lines are cut off rather than wrapped, so that the count of lines stays right. */
    private void draw(List<String> lines) {
        var screen = new StringBuilder(drawn > 0 ? ESCAPE + drawn + "F" : "").append(ESCAPE + "J" + ESCAPE + "?7l");
        lines.forEach(
                line -> screen.append(Terminal.harmless(line).replace('\n', ' ').stripTrailing())
                        .append('\n'));
        terminal.err().print(screen.append(ESCAPE + "?7h"));
        terminal.err().flush();
        drawn = lines.size();
    }

    @Override
    public void cutOff(String reason) {
        super.cutOff(reason);
        drawn = 0;
    }
}
