package dev.tutti.cli.print;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.NodeValue;
import dev.tutti.client.summary.Cohort;
import dev.tutti.client.summary.Crew;
import dev.tutti.client.summary.Shapes;
import dev.tutti.client.summary.Vacancies;
import dev.tutti.identity.Address;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A deployment's status as lines. */
public final class StatusText {
    private static final int MOST_WAITS = 20;

    /** The output of one instance of an agent is quoted in full, and of any other so many lines. */
    private static final int BRIEF_OUTPUT = 2;

    private StatusText() {}

    public static String headline(DeploymentStatus status) {
        return status.id() + ": " + status.state() + " (revision " + status.revision() + ")";
    }

    public static List<String> overview(List<DeploymentStatus> all) {
        List<Map<String, @Nullable Object>> rows = all.stream().map(Shapes::of).toList();
        return Texts.table(rows, "id", "revision", "state");
    }

    public static List<String> of(DeploymentStatus status) {
        List<Cohort<Status>> units = Cohort.ofUnits(status.instances());
        List<Map<String, @Nullable Object>> rows = Cohort.largest(units, Status::name).stream()
                .map(each -> Shapes.object(
                        "node",
                        each.news().name(),
                        "agent",
                        each.who(),
                        "state",
                        each.news().state(),
                        "",
                        Cohort.detail(each.news())))
                .toList();
        List<String> lines = new ArrayList<>(List.of(headline(status)));
        lines.addAll(RolloutText.summary(status));
        Crew.of(status).stream()
                .filter(crew -> crew.instances().size() > 1)
                .forEach(crew -> lines.add(crew.revisions()));
        lines.addAll(Texts.table(rows, "node", "agent", "state", ""));
        lines.addAll(leftOut(units.size() - rows.size(), "rows"));
        lines.addAll(values(status));
        lines.addAll(failures(status));
        lines.addAll(notes(status));
        lines.addAll(Vacancies.in(status));
        lines.addAll(PlacementText.of(status.placements()));
        return lines;
    }

    private static List<String> values(DeploymentStatus status) {
        List<Cohort<NodeValue>> all =
                Cohort.of(status.instances(), instance -> instance.values().stream(), same -> same);
        List<Map<String, @Nullable Object>> rows =
                Cohort.largest(all, value -> value.node() + "." + value.name()).stream()
                        .map(each -> {
                            NodeValue value = each.news();
                            String unknown = value.visible() ? "(not reported)" : "(not visible)";
                            return Shapes.object(
                                    "value",
                                    value.node() + "." + value.name(),
                                    "agent",
                                    each.who(),
                                    "wanted",
                                    value.wanted().brief(),
                                    "actual",
                                    value.actual() == null
                                            ? unknown
                                            : value.actual().brief(),
                                    "",
                                    value.differs() ? "differs" : "");
                        })
                        .toList();
        List<String> lines = new ArrayList<>(rows.isEmpty() ? List.of() : List.of(""));
        lines.addAll(Texts.table(rows, "value", "agent", "wanted", "actual", ""));
        lines.addAll(leftOut(all.size() - rows.size(), "values"));
        return lines;
    }

    /** What the user should know once a deployment is no longer followed. */
    public static List<String> conclusion(DeploymentStatus status) {
        List<String> lines = new ArrayList<>(failures(status));
        lines.addAll(RolloutText.summary(status));
        if (status.succeeded()) {
            List<InstanceStatus> absent = status.outstanding().stream()
                    .filter(each -> !each.standing().hasGoneWrong())
                    .toList();
            for (Cohort<String> each : Cohort.of(absent, any -> Stream.of(""), same -> same)) {
                lines.add("Not waited for: " + each.who()
                        + (each.instances().size() == 1
                                ? ", which catches up when it is online."
                                : ", which catch up when they are online."));
            }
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
        List<String> lines =
                new ArrayList<>(PlacementText.shortfalls(status.placements()).toList());
        lines.addAll(notes(status));
        Cohort.ofUnits(status.outstanding()).stream()
                .filter(each -> each.news().failure() == null
                        && !Cohort.detail(each.news()).isEmpty())
                .forEach(each ->
                        lines.add(each.who() + ": " + each.news().name() + " is " + Cohort.detail(each.news())));
        return lines.size() <= MOST_WAITS
                ? lines
                : Stream.concat(
                                lines.stream().limit(MOST_WAITS),
                                Stream.of("and " + (lines.size() - MOST_WAITS) + " more"))
                        .toList();
    }

    private static List<String> notes(DeploymentStatus status) {
        List<Cohort<String>> all = Cohort.of(
                status.instances(),
                instance -> Stream.of(instance.note()).filter(note -> !note.isEmpty()),
                note -> note);
        List<String> shown = Cohort.largest(all, any -> "").stream()
                .map(each -> each.who() + ": " + each.news())
                .toList();
        return Stream.concat(shown.stream(), leftOut(all.size() - shown.size(), "notes").stream())
                .toList();
    }

    static List<String> failures(DeploymentStatus status) {
        List<Cohort<Cohort.Mishap>> all = Cohort.ofFailures(status.instances());
        List<Cohort<Cohort.Mishap>> shown = Cohort.largest(all, any -> "");
        List<String> lines = new ArrayList<>();
        Map<Address, String> quoted = new HashMap<>();
        for (Cohort<Cohort.Mishap> each : shown) {
            Failure failure = each.news().failure();
            lines.add("%s: node %s: %s failed: %s"
                    .formatted(each.spelledOut(), failure.node(), failure.operation(), failure.message()));
            List<String> output = failure.output().lines().toList();
            boolean inFull = quoted.computeIfAbsent(
                            each.first().agent(), any -> each.first().instance())
                    .equals(each.first().instance());
            output.stream()
                    .skip(inFull ? 0 : Math.max(0, output.size() - BRIEF_OUTPUT))
                    .forEach(line -> lines.add("    | " + line));
            if (each.news().undone()) {
                lines.add(each.who() + ": so " + (each.instances().size() == 1 ? "it" : "each")
                        + " went back to its last good revision");
            }
        }
        lines.addAll(leftOut(all.size() - shown.size(), "failures"));
        return lines;
    }

    private static List<String> leftOut(int count, String what) {
        return count == 0
                ? List.of()
                : List.of(count + " rarer " + what + " are left out; --instance or --json shows them");
    }
}
