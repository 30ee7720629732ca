package dev.tutti.client.summary;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.consent.Review;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.History;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.Logs;
import dev.tutti.client.deployment.NodeValue;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.model.Comparison;
import dev.tutti.client.model.Diagram;
import dev.tutti.client.placement.Allotment;
import dev.tutti.client.rollout.Participant;
import dev.tutti.client.rollout.RolloutStatus;
import dev.tutti.client.session.Inventory;
import dev.tutti.identity.Address;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.planner.split.Change;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code --json} prints and the API serves. Scripts rely on these names: add to them, and rename none. */
public final class Shapes {
    private Shapes() {}

    /** From names and values in turn. */
    public static Map<String, @Nullable Object> object(@Nullable Object... fields) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < fields.length; i += 2) {
            object.put(String.valueOf(fields[i]), fields[i + 1]);
        }
        return object;
    }

    public static Map<String, @Nullable Object> of(DeploymentStatus status) {
        return object(
                "id",
                status.id(),
                "revision",
                status.revision(),
                "state",
                status.state().toString(),
                "nodes",
                units(status, false),
                "relationships",
                units(status, true),
                "values",
                status.instances().stream()
                        .flatMap(instance -> instance.values().stream().map(value -> of(instance, value)))
                        .toList(),
                "instances",
                status.instances().stream().map(Shapes::of).toList(),
                "placements",
                status.placements().stream().map(Allotment::shape).toList(),
                "revisions",
                Crew.of(status).stream().flatMap(Shapes::revisions).toList(),
                "failures",
                Cohort.ofFailures(status.instances()).stream()
                        .map(Shapes::failure)
                        .toList(),
                "rollout",
                of(status.rollout()));
    }

    /** For `rollout status`, which also says what each instance is to the waves. */
    public static Map<String, @Nullable Object> rollout(DeploymentStatus status) {
        Map<String, @Nullable Object> shape = object("id", status.id(), "revision", status.revision());
        RolloutStatus rollout = status.rollout();
        if (rollout != null) {
            shape.putAll(requireNonNull(of(rollout)));
            Map<String, String> instances = new LinkedHashMap<>();
            rollout.roles()
                    .forEach((name, role) -> instances.put(name, role.name().toLowerCase(Locale.ROOT)));
            shape.put("instances", instances);
        }
        return shape;
    }

    public static @Nullable Map<String, @Nullable Object> of(@Nullable RolloutStatus rollout) {
        return rollout == null
                ? null
                : object(
                        "kind", rollout.allOrNothing() ? "all-or-nothing" : "waves",
                        "state", rollout.word(),
                        "wave", rollout.wave(),
                        "total", rollout.roles().size(),
                        "healthy", rollout.count(Participant.Role.HEALTHY),
                        "failed", rollout.count(Participant.Role.FAILED),
                        "budget", rollout.budget(),
                        "note", rollout.note(),
                        "summary", rollout.headline() + ". " + rollout.tally());
    }

    private static Map<String, @Nullable Object> of(InstanceStatus instance, NodeValue value) {
        return object(
                "node",
                value.node(),
                "name",
                value.name(),
                "agent",
                instance.agent().toString(),
                "instance",
                instance.instance(),
                "wanted",
                value.wanted().plain(),
                "actual",
                value.actual() == null ? null : value.actual().plain(),
                "visible",
                value.visible(),
                "differs",
                value.differs());
    }

    private static Stream<Map<String, @Nullable Object>> revisions(Crew crew) {
        return crew.byRevision().entrySet().stream()
                .map(each -> object(
                        "agent", crew.agent().toString(), "revision", each.getKey(), "instances", each.getValue()));
    }

    private static Map<String, @Nullable Object> failure(Cohort<Cohort.Mishap> cohort) {
        return object(
                "agent", cohort.first().agent().toString(),
                "instances",
                        cohort.instances().stream()
                                .map(InstanceStatus::instance)
                                .toList(),
                "rolledBack", cohort.news().undone(),
                "failure", of(cohort.news().failure()));
    }

    private static List<Map<String, @Nullable Object>> units(DeploymentStatus status, boolean links) {
        return status.instances().stream()
                .flatMap(instance -> instance.units().stream()
                        .filter(unit -> unit.link() == links)
                        .map(unit -> of(instance, unit)))
                .toList();
    }

    private static Map<String, @Nullable Object> of(InstanceStatus instance, Status unit) {
        return object(
                "name",
                unit.name(),
                "agent",
                instance.agent().toString(),
                "instance",
                instance.instance(),
                "state",
                unit.state(),
                "running",
                orNull(unit.running()),
                "waitingFor",
                unit.standsBy() ? null : orNull(unit.waitingFor()),
                "standingBy",
                unit.standsBy() ? unit.waitingFor() : null,
                "failure",
                of(unit.failure()));
    }

    private static Map<String, @Nullable Object> of(InstanceStatus instance) {
        return object(
                "agent",
                instance.agent().toString(),
                "instance",
                instance.instance(),
                "online",
                instance.online(),
                "revision",
                instance.revision(),
                "standing",
                word(instance.standing()),
                "note",
                orNull(instance.note()),
                "rolledBackFor",
                of(instance.setback()));
    }

    public static @Nullable Map<String, @Nullable Object> of(@Nullable Failure failure) {
        return failure == null
                ? null
                : object(
                        "node", failure.node(),
                        "operation", failure.operation(),
                        "exitCode", failure.exitCode(),
                        "message", failure.message(),
                        "output", failure.output());
    }

    public static Map<String, @Nullable Object> of(String id, String organisation, Proposal proposal) {
        return object(
                "id",
                id,
                "revision",
                proposal.revision(),
                "strategy",
                proposal.details().strategy().word(),
                "nodes",
                proposal.changes().stream()
                        .map(change -> of(change, organisation))
                        .toList(),
                "overrides",
                proposal.details().devices().overrides().all().stream()
                        .map(each -> each.shape(organisation))
                        .toList(),
                "policies",
                proposal.findings().stream()
                        .map(each -> object(
                                "node",
                                each.node(),
                                "agent",
                                Address.parse(each.agent(), organisation).toString(),
                                "rule",
                                each.rule(),
                                "effect",
                                each.effect().toString(),
                                "team",
                                orNull(each.team()),
                                "reason",
                                orNull(each.reason())))
                        .toList(),
                "disclosures",
                proposal.disclosures().stream()
                        .map(each -> object(
                                "to",
                                Address.parse(each.to(), organisation).toString(),
                                "value",
                                each.value(),
                                "attribute",
                                each.attribute(),
                                "crossesOrganisations",
                                each.crossesOrganisations()))
                        .toList());
    }

    public static Map<String, @Nullable Object> of(Comparison comparison) {
        return object(
                "strategy",
                comparison.strategy().word(),
                "agents",
                comparison.costs().stream()
                        .map(cost -> object(
                                "agent",
                                cost.agent(),
                                "bytes",
                                cost.bytes(),
                                "values",
                                cost.values(),
                                "messages",
                                cost.messages()))
                        .toList(),
                "problems",
                comparison.problems().stream().map(Problem::toString).toList());
    }

    private static Map<String, @Nullable Object> of(Change change, String organisation) {
        return object(
                "name", change.node(),
                "agent", Address.parse(change.agent(), organisation).toString(),
                "action", change.action().toString(),
                "irreversible", change.action() == Change.Action.DELETED,
                "reason", orNull(change.reason()),
                "differences", change.differences().stream().map(Shapes::of).toList());
    }

    public static Map<String, @Nullable Object> of(History.Entry entry) {
        return object(
                "revision", entry.revision().number(),
                "time", Instant.ofEpochSecond(entry.epochSecond()).toString(),
                "author", entry.author(),
                "action", entry.action(),
                "summary", entry.summary(),
                "restorable", entry.model() != null);
    }

    public static Map<String, @Nullable Object> of(Change.Difference difference) {
        return object("name", difference.name(), "from", difference.from(), "to", difference.to());
    }

    public static Map<String, @Nullable Object> of(Review review) {
        Map<String, List<String>> releases = new LinkedHashMap<>();
        review.releases().forEach((to, values) -> releases.put(to.toString(), values));
        return object(
                "agent", review.agent().toString(),
                "revision", review.revision(),
                "digest", review.digest(),
                "sinceLast", review.sinceLast(),
                "sends", releases,
                "files", review.files().stream().map(Shapes::of).toList());
    }

    public static Map<String, @Nullable Object> of(Review.FileChange file) {
        return object("path", file.path(), "diff", file.lines());
    }

    public static Map<String, @Nullable Object> of(Logs.Log log) {
        return object("agent", log.agent(), "instance", log.instance(), "node", log.node(), "text", log.text());
    }

    public static Map<String, @Nullable Object> of(Inventory.Item item) {
        return object(
                "name",
                item.instance().address().toString(),
                "instance",
                item.instance().name(),
                "online",
                item.online(),
                "facts",
                item.facts(),
                "age",
                item.age() == null ? null : item.age().span().toSeconds(),
                "ageIsCertain",
                item.age() != null && item.age().certain(),
                "trouble",
                orNull(item.trouble()));
    }

    public static Map<String, @Nullable Object> of(Diagram diagram) {
        return object(
                "nodes",
                diagram.boxes().stream()
                        .map(box -> object(
                                "name",
                                box.name(),
                                "type",
                                box.type(),
                                "agent",
                                box.agent().orElse(null)))
                        .toList(),
                "relationships",
                diagram.arrows().stream()
                        .map(each -> object(
                                "source", each.source(), "requirement", each.requirement(), "target", each.target()))
                        .toList());
    }

    public static Map<String, @Nullable Object> of(Problem problem) {
        Position at = problem.position();
        return object("file", at.file(), "line", at.line(), "column", at.column(), "message", problem.message());
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
