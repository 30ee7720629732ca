package dev.tutti.server.api;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.History;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Topology;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a look at one node needs of its model, which is read once for each revision. */
final class Outlines {
    private static final int MOST_KEPT = 32;

    /** {@code properties} has their names by node, with those of capabilities. */
    record Outline(Map<String, Set<String>> properties, Mask mask) {}

    private final Cache<History.Entry, Outline> kept =
            CacheBuilder.newBuilder().maximumSize(MOST_KEPT).build();

    Outline of(Deployment deployment) throws IOException, InterruptedException {
        List<History.Entry> revisions = deployment.revisions();
        History.Entry newest = revisions.get(revisions.size() - 1);
        Outline outline = kept.getIfPresent(newest);
        if (outline == null) {
            outline = of(deployment.model());
            kept.put(newest, outline);
        }
        return outline;
    }

    private static Outline of(Topology model) {
        var outline = new Outline(new HashMap<>(), new Mask());
        model.nodes().forEach((name, node) -> outline.properties().put(name, propertiesOf(node)));
        outline.mask().learn(model);
        return outline;
    }

    private static Set<String> propertiesOf(Node node) {
        Set<String> names = new HashSet<>(node.values().properties().keySet());
        node.capabilities()
                .forEach((name, capability) ->
                        capability.values().properties().keySet().forEach(each -> names.add(name + "." + each)));
        return names;
    }
}
