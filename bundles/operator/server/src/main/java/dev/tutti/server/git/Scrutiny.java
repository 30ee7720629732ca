package dev.tutti.server.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Published;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.split.Strategy;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.protocol.document.Head;
import dev.tutti.server.Site;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Holds the heads of another organisation's revision against this one's own clone. */
record Scrutiny(Site site, Published published, Clone copy, String tip, DeploymentId id) {

    /**
     * Throws unless they are what the branch asks for now.
     *
     * @param before by agent, the ids of the nodes that were last approved
     * @return the same for these heads
     */
    Map<String, List<String>> check(Map<Address, Head> heads, Map<String, List<String>> before) throws IOException {
        String commit = heads.values().iterator().next().commit();
        if (commit.isEmpty()) {
            throw new RefusedException("it was not made from a commit");
        } else if (!copy.leadsTo(commit, tip)) {
            throw new RefusedException(
                    "its commit, " + Clone.brief(commit) + ", is not on the branch " + copy.branch());
        }
        Derivation named = Derivation.of(site, published, copy, commit, id);
        Derivation current = commit.equals(tip) ? named : Derivation.of(site, published, copy, tip, id);
        Map<String, List<String>> nodes = new TreeMap<>();
        for (Map.Entry<Address, Head> each : heads.entrySet()) {
            Address agent = each.getKey();
            Head head = each.getValue();
            if (!head.digest().equals(named.digestFor(agent))) {
                throw new RefusedException(
                        "the subgraph for " + agent + " is not the one that commit " + Clone.brief(commit) + " gives");
            } else if (!head.digest().equals(current.digestFor(agent))) {
                throw new RefusedException(
                        "the branch has changed the subgraph for " + agent + " since commit " + Clone.brief(commit));
            }
            nodes.put(agent.name(), checkRest(agent, head, named, before.getOrDefault(agent.name(), List.of())));
        }
        return nodes;
    }

    /** What the digest does not cover. Returns the ids of the agent's nodes. */
    private static List<String> checkRest(Address agent, Head head, Derivation derived, List<String> before)
            throws IOException {
        Lineage lineage = Json.readReceived(Lineage.class, head.lineage().getBytes(UTF_8));
        List<String> ids = derived.nodes().getOrDefault(agent, List.of()).stream()
                .map(lineage::idOf)
                .toList();
        if (!head.urgency().equals(Head.Urgency.NONE)) {
            throw new RefusedException(
                    "it would have " + agent + " cancel operations or pass over failures, which no commit asks for");
        } else if (!lineage.fingerprints().isEmpty() && derived.entry().strategy() != Strategy.SEPARATED_NETWORK) {
            throw new RefusedException("it would have " + agent + " take steps for done, which no commit asks for");
        } else if (!derived.entry().prune() && !ids.containsAll(before)) {
            throw new RefusedException(
                    "it would delete nodes on " + agent + ", and its commit does not have prune: true");
        }
        return ids;
    }
}
