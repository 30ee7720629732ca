package dev.tutti.server.api;

import static dev.tutti.client.summary.Shapes.object;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.History;
import dev.tutti.client.model.Diagram;
import dev.tutti.server.layout.Layout;
import dev.tutti.server.layout.Layouts;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.live.Picture;
import dev.tutti.server.web.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Deployments as they are drawn. That changes with a revision, and not with the states of nodes. */
final class Topologies {
    private static final int MOST_KEPT = 32;

    private record Edition(String id, int revision, List<History.Entry> history) {}

    private final Tallies tallies;
    private final Lookout lookout;
    private final Cache<Edition, Diagram> models =
            CacheBuilder.newBuilder().maximumSize(MOST_KEPT).build();
    private final Cache<Diagram, Object> drawings =
            CacheBuilder.newBuilder().maximumSize(MOST_KEPT).build();

    Topologies(Tallies tallies, Lookout lookout) {
        this.tallies = tallies;
        this.lookout = lookout;
    }

    Object of(Picture picture, Request request) throws IOException, InterruptedException {
        DeploymentStatus status = Views.statusIn(picture, request);
        var edition =
                new Edition(status.id(), status.revision(), picture.revisions().getOrDefault(status.id(), List.of()));
        Diagram model = models.getIfPresent(edition);
        if (model == null) {
            model = lookout.ask(shift -> shift.deployment(status.id()).diagram());
            models.put(edition, model);
        }
        return drawings.asMap().computeIfAbsent(withLeavers(model, status), diagram -> shapeOf(Layouts.of(diagram)));
    }

    /** An agent may still hold a node that the model has dropped. */
    private Diagram withLeavers(Diagram model, DeploymentStatus status) {
        Set<String> known = model.boxes().stream().map(Diagram.Box::name).collect(Collectors.toSet());
        List<Diagram.Box> boxes = new ArrayList<>(model.boxes());
        tallies.of(status).stream()
                .filter(node -> !known.contains(node.name()))
                .forEach(node -> boxes.add(new Diagram.Box(
                        node.name(), "", Optional.of(node.agent().toString()))));
        return new Diagram(boxes, model.arrows(), List.of());
    }

    private static Object shapeOf(Layout layout) {
        return object(
                "width", layout.width(),
                "height", layout.height(),
                "simplified", layout.simplified(),
                "agents",
                        layout.frames().stream()
                                .map(each -> at(each.place(), "name", each.agent()))
                                .toList(),
                "nodes",
                        layout.cards().stream()
                                .map(each -> at(
                                        each.place(), "name", each.name(), "type", each.type(), "agent", each.agent()))
                                .toList(),
                "relationships",
                        layout.wires().stream()
                                .map(each -> object(
                                        "source", each.source(),
                                        "requirement", each.label(),
                                        "target", each.target(),
                                        "crossesAgents", each.crossesAgents(),
                                        "points", each.points()))
                                .toList());
    }

    private static Map<String, @Nullable Object> at(Layout.Place place, @Nullable Object... fields) {
        Map<String, @Nullable Object> shape = object(fields);
        shape.putAll(object("x", place.x(), "y", place.y(), "width", place.width(), "height", place.height()));
        return shape;
    }
}
