package dev.tutti.cli.print;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A deployment's status as lines. */
public final class StatusText {
    private static final int MOST_WAITS = 20;

    private StatusText() {}

    public static String headline(DeploymentStatus status) {
        return status.id() + ": " + status.state() + " (revision " + status.revision() + ")";
    }

    public static List<String> overview(List<DeploymentStatus> all) {
        List<Map<String, @Nullable Object>> rows = all.stream().map(Shapes::of).toList();
        return Texts.table(rows, "id", "revision", "state");
    }

    public static List<String> of(DeploymentStatus status) {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (InstanceStatus instance : status.instances()) {
            instance.units()
                    .forEach(unit -> rows.add(Shapes.object(
                            "node", unit.name(), "agent", instance.name(), "state", unit.state(), "", detail(unit))));
        }
        List<String> lines = new ArrayList<>(List.of(headline(status)));
        lines.addAll(Texts.table(rows, "node", "agent", "state", ""));
        lines.addAll(failures(status));
        lines.addAll(notes(status));
        return lines;
    }

    /** What the user should know once a deployment is no longer followed. */
    public static List<String> conclusion(DeploymentStatus status) {
        List<String> lines = new ArrayList<>(failures(status));
        if (status.succeeded()) {
            status.outstanding()
                    .forEach(instance ->
                            lines.add("Not waited for: " + instance.name() + ", which catches up when it is online."));
        } else {
            lines.addAll(waits(status));
            lines.add(advice(status));
        }
        return lines;
    }

    private static String advice(DeploymentStatus status) {
        String id = status.id();
        boolean removing = status.instances().stream()
                .flatMap(instance -> Stream.concat(
                        instance.units().stream().map(Status::failure), Stream.ofNullable(instance.setback())))
                .anyMatch(failure -> failure != null && failure.operation().matches("(stop|delete|remove_).*"));
        String more = "`tutti logs " + id + "` shows more. ";
        return status.state() == DeploymentStatus.State.DRIFTED
                ? more + "The agents keep checking."
                : more + "`tutti retry " + id + "` tries again" + (removing ? ", and with --force goes past it." : ".");
    }

    /** What has not finished, and why. */
    public static List<String> waits(DeploymentStatus status) {
        List<String> lines = new ArrayList<>(notes(status));
        for (InstanceStatus instance : status.outstanding()) {
            instance.units().stream()
                    .filter(unit -> unit.failure() == null && !detail(unit).isEmpty())
                    .forEach(unit -> lines.add(instance.name() + ": " + unit.name() + " is " + detail(unit)));
        }
        return lines.size() <= MOST_WAITS
                ? lines
                : Stream.concat(
                                lines.stream().limit(MOST_WAITS),
                                Stream.of("and " + (lines.size() - MOST_WAITS) + " more"))
                        .toList();
    }

    static String detail(Status unit) {
        Failure failure = unit.failure();
        if (!unit.running().isEmpty()) {
            return "running " + unit.running();
        } else if (failure != null) {
            return failure.operation() + " failed: " + failure.message();
        }
        return unit.waitingFor().isEmpty() ? "" : "waiting for " + unit.waitingFor();
    }

    private static List<String> notes(DeploymentStatus status) {
        return status.instances().stream()
                .filter(instance -> !instance.note().isEmpty())
                .map(instance -> instance.name() + ": " + instance.note())
                .toList();
    }

    private static List<String> failures(DeploymentStatus status) {
        List<String> lines = new ArrayList<>();
        for (InstanceStatus instance : status.instances()) {
            if (instance.setback() != null) {
                add(instance, instance.setback(), lines);
                lines.add(instance.name() + ": so it went back to its last good revision");
            }
            instance.units().stream()
                    .map(Status::failure)
                    .filter(Objects::nonNull)
                    .forEach(failure -> add(instance, failure, lines));
        }
        return lines;
    }

    private static void add(InstanceStatus instance, Failure failure, List<String> lines) {
        lines.add("%s (instance %s): node %s: %s failed: %s"
                .formatted(
                        instance.agent(), instance.instance(), failure.node(), failure.operation(), failure.message()));
        failure.output().lines().forEach(line -> lines.add("    | " + line));
    }
}
