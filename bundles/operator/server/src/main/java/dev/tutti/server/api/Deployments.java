package dev.tutti.server.api;

import static dev.tutti.client.summary.Shapes.object;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.History;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.placement.Allotment;
import dev.tutti.client.summary.Cohort;
import dev.tutti.client.summary.Crew;
import dev.tutti.client.summary.Shapes;
import dev.tutti.server.live.Picture;
import dev.tutti.server.web.Refusal;
import dev.tutti.server.web.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deployments, summed up so that no answer grows with the number of replicas. */
record Deployments(String organisation, Tallies counted) {
    private static final int MOST_NAMED = 20;
    private static final int MOST_OF_A_PART = 5;

    Object all(Picture picture) {
        List<Object> rows = new ArrayList<>();
        picture.deployments().values().forEach(status -> rows.add(headline(picture, status, counted.of(status))));
        picture.unreadable().forEach((id, why) -> rows.add(object("id", id, "state", "unreadable", "error", why)));
        return rows;
    }

    Object summary(Picture picture, Request request) throws Refusal {
        DeploymentStatus status = Views.statusIn(picture, request);
        List<Tally> tallies = counted.of(status);
        Map<String, @Nullable Object> summary = headline(picture, status, tallies);
        summary.put("nodes", tallies.stream().map(Deployments::shapeOf).toList());
        summary.put("notes", notes(status));
        summary.put(
                "placements",
                status.placements().stream()
                        .sorted(Comparator.comparing(Allotment::isSettled))
                        .limit(MOST_NAMED)
                        .map(each -> each.shape(MOST_OF_A_PART))
                        .toList());
        summary.put("placementCount", status.placements().size());
        summary.put("rollout", Shapes.of(status.rollout()));
        return summary;
    }

    private Map<String, @Nullable Object> headline(Picture picture, DeploymentStatus status, List<Tally> tallies) {
        List<History.Entry> revisions = picture.revisions().getOrDefault(status.id(), List.of());
        return object(
                "id", status.id(),
                "state", status.state().toString(),
                "revision", status.revision(),
                "own", !revisions.isEmpty(),
                "latest", revisions.isEmpty() ? null : Shapes.of(revisions.get(revisions.size() - 1)),
                "agents", Crew.of(status).stream().map(this::shapeOf).toList(),
                "conditions", Tally.census(tallies));
    }

    private Map<String, @Nullable Object> shapeOf(Crew crew) {
        return object(
                "name", crew.agent().toString(),
                "own", crew.agent().organisation().equals(organisation),
                "instances",
                        crew.instances().stream()
                                .filter(each -> !each.instance().isEmpty())
                                .count(),
                "online",
                        crew.instances().stream().filter(InstanceStatus::online).count(),
                "done", crew.done(),
                "failed", crew.failed(),
                "awaitsApproval", crew.instances().stream().anyMatch(Approvals::isAwaiting));
    }

    private static Map<String, @Nullable Object> shapeOf(Tally node) {
        return object(
                "name", node.name(),
                "agent", node.agent().toString(),
                "condition", node.condition().toString(),
                "state", node.state(),
                "detail", Shapes.orNull(node.detail()),
                "replicas", node.counts());
    }

    private static List<Map<String, @Nullable Object>> notes(DeploymentStatus status) {
        List<Cohort<String>> notes = Cohort.of(
                status.instances(), each -> Stream.of(each.note()).filter(note -> !note.isEmpty()), note -> note);
        return Cohort.largest(notes, any -> "").stream()
                .map(each -> about(each, "standing", Shapes.word(each.first().standing()), "note", each.news()))
                .toList();
    }

    /** These fields, and which instances they hold for. */
    static Map<String, @Nullable Object> about(Cohort<?> cohort, @Nullable Object... fields) {
        Map<String, @Nullable Object> shape = object(
                "agent", cohort.first().agent().toString(),
                "count", cohort.instances().size(),
                "instances",
                        cohort.instances().stream()
                                .map(InstanceStatus::instance)
                                .filter(name -> !name.isEmpty())
                                .limit(MOST_NAMED)
                                .toList());
        shape.putAll(object(fields));
        return shape;
    }
}
