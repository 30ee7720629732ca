package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.planner.select.Offer;
import dev.tutti.planner.split.Ledger;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.Topology;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The organisation's other deployments, whose nodes one may select, and which may have selected its own. */
public interface Neighbours {
    List<Deployment> all() throws IOException, InterruptedException;

    /** A node that itself stands for another is not offered again. */
    default List<Offer> offers() throws IOException, InterruptedException {
        List<Offer> offers = new ArrayList<>();
        for (Deployment other : all()) {
            Topology model = other.model();
            Details details = other.details(other.history());
            Expansion expansion = Units.ofAll(model).expansion();
            details.ledger().nodes().forEach((name, node) -> {
                if (!details.uses().containsKey(name)) {
                    offers.add(new Offer(other.id().id(), node.agent(), node.id(), model.node(name), expansion));
                }
            });
        }
        return offers;
    }

    /** Throws if a recorded model stands for a node that has gone since. */
    default void checkOffered(Map<String, String> uses) throws IOException, InterruptedException {
        Set<String> offered =
                uses.isEmpty() ? Set.of() : offers().stream().map(Offer::key).collect(Collectors.toSet());
        for (Map.Entry<String, String> use : uses.entrySet()) {
            if (!offered.contains(use.getValue())) {
                throw new RefusedException(
                        "the node that " + use.getKey() + " stood for has gone; deploy the model, to select another");
            }
        }
    }

    /** Throws if a revision would delete a node that another deployment has selected. */
    default void checkUnused(String deployment, Ledger before, Ledger after) throws IOException, InterruptedException {
        Map<String, String> doomed = new HashMap<>();
        before.nodes().forEach((name, node) -> doomed.put(Offer.key(deployment, node.id()), name));
        after.nodes().values().forEach(node -> doomed.remove(Offer.key(deployment, node.id())));
        for (Deployment other : doomed.isEmpty() ? List.<Deployment>of() : all()) {
            History history = other.history();
            Map<String, String> uses =
                    history.current().selects() ? other.details(history).uses() : Map.of();
            for (Map.Entry<String, String> use : uses.entrySet()) {
                if (doomed.containsKey(use.getValue())) {
                    throw new RefusedException(
                            "this would delete %s, which %s uses as its node %s; first undeploy %2$s, or have it select another"
                                    .formatted(
                                            doomed.get(use.getValue()),
                                            other.id().id(),
                                            use.getKey()));
                }
            }
        }
    }
}
