package dev.tutti.cli.print;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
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
        int unitsEach = Math.max(0, MOST_LINES / Math.max(1, status.instances().size()) - 1);
        List<String> lines = new ArrayList<>();
        for (InstanceStatus instance : status.instances()) {
            lines.add(instance.name() + " ".repeat(width - instance.name().length() + 2) + bar(instance, status));
            List<List<String>> rows = instance.units().stream()
                    .filter(unit -> !StatusText.detail(unit).isEmpty())
                    .sorted(Comparator.comparing(unit -> unit.running().isEmpty() && unit.failure() == null))
                    .limit(unitsEach)
                    .map(unit -> List.of("", unit.name(), StatusText.detail(unit)))
                    .toList();
            lines.addAll(Texts.aligned(rows));
        }
        if (lines.size() > MOST_LINES) {
            lines = new ArrayList<>(lines.subList(0, MOST_LINES));
            lines.add(status.outstanding().size() + " of " + status.instances().size() + " instances to go");
        }
        draw(lines);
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
        int filled = total == 0 ? BAR : (int) (BAR * done / total);
        return "[%s%s] %d/%d %s  %s"
                .formatted(
                        "#".repeat(filled),
                        "-".repeat(BAR - filled),
                        done,
                        total,
                        removing ? "deleted" : "started",
                        instance.note());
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
