package dev.tutti.server.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Approvable;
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
import java.util.stream.Stream;

/** Holds the heads of another organisation's revision against this one's own clone. */
record Scrutiny(Site site, Published published, Clone copy, String tip, DeploymentId id) {

    /** Throws unless they are what the branch asks for now. Returns how their commit lists the deployment. */
    Manifest.Entry check(Approvable hosted, Map<Address, Head> heads) throws IOException, InterruptedException {
        String commit = heads.values().iterator().next().commit();
        if (commit.isEmpty()) {
            throw new RefusedException("it was not made from a commit");
        } else if (!copy.leadsTo(commit, tip)) {
            throw new RefusedException(
                    "its commit, " + Clone.brief(commit) + ", is not on the branch " + copy.branch());
        }
        Derivation named = Derivation.of(site, published, copy, commit, id);
        Derivation current = commit.equals(tip) ? named : Derivation.of(site, published, copy, tip, id);
        for (Map.Entry<Address, Head> each : heads.entrySet()) {
            Address agent = each.getKey();
            Head head = each.getValue();
            String digest = head.with(null).digest();
            List<String> values = hosted.tableOf(head).lines();
            if (!digest.equals(named.digestFor(agent))) {
                throw new RefusedException(
                        "the subgraph for " + agent + " is not the one that commit " + Clone.brief(commit) + " gives");
            } else if (!digest.equals(current.digestFor(agent))) {
                throw new RefusedException(
                        "the branch has changed the subgraph for " + agent + " since commit " + Clone.brief(commit));
            } else if (!Stream.of(named, current)
                    .allMatch(derived ->
                            derived.tables().of(id.nameOf(agent)).lines().equals(values))) {
                throw new RefusedException(
                        "the inputs of the instances of " + agent + " are not those that the branch gives");
            }
            checkRest(agent, head, named);
        }
        return named.entry();
    }

    /** What the digest does not cover. */
    private static void checkRest(Address agent, Head head, Derivation derived) throws IOException {
        Lineage lineage = Json.readReceived(Lineage.class, head.lineage().getBytes(UTF_8));
        if (!head.urgency().equals(Head.Urgency.NONE)) {
            throw new RefusedException(
                    "it would have " + agent + " cancel operations or pass over failures, which no commit asks for");
        } else if (!lineage.fingerprints().isEmpty() && derived.entry().strategy() != Strategy.SEPARATED_NETWORK) {
            throw new RefusedException("it would have " + agent + " take steps for done, which no commit asks for");
        }
    }
}
