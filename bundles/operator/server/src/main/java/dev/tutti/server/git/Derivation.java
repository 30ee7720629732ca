package dev.tutti.server.git;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.AgentNames;
import dev.tutti.client.model.Published;
import dev.tutti.client.model.Source;
import dev.tutti.client.sites.Tables;
import dev.tutti.client.sites.Tabulation;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.split.Placement;
import dev.tutti.planner.split.Split;
import dev.tutti.planner.split.Subgraph;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.server.Site;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a commit has another organisation's deployment run on this one's agents, worked out with nothing from its owner.
 *
 * @param digests of the subgraphs, without the inputs by instance; by agent or pattern
 */
record Derivation(Manifest.Entry entry, Tables tables, Map<String, String> digests) {

    static Derivation of(Site site, Published published, Clone clone, String commit, DeploymentId id)
            throws IOException {
        String at = "commit " + Clone.brief(commit);
        Manifest.Entry entry;
        try {
            entry = Manifest.at(clone, commit, site.organisation())
                    .deployments()
                    .get(id);
        } catch (InvalidModelException e) {
            throw new RefusedException(at + " is invalid: " + e.problems().get(0));
        }
        if (entry == null) {
            throw new RefusedException(at + " does not list it");
        }
        try (var checkout = new Checkout(clone, commit, site.profilePath(), published)) {
            try {
                return of(checkout, entry, id, site);
            } catch (InvalidModelException | RefusedException | IllegalArgumentException | EvaluationException e) {
                throw new RefusedException("it cannot be derived from " + at + ": "
                        + checkout.explain(entry, e).get(0));
            }
        }
    }

    private static Derivation of(Checkout checkout, Manifest.Entry entry, DeploymentId id, Site site)
            throws IOException, InvalidModelException {
        Source source = checkout.read(entry);
        var agents = new Placement.Agents(
                entry.agent(), new AgentNames(id.owner(), site.home().directories()));
        Tables tables =
                Tabulation.of(source, agents, new Tabulation.Basis(id, Tables.NONE, false, List.of(), () -> ""));
        Split split = Split.of(source.topology(), agents, source.digests(), entry.strategy());
        var chunks = new ChunkStore(Disk.REAL, checkout.scratch());
        var derivation = new Derivation(entry, tables, new HashMap<>());
        for (Map.Entry<String, Subgraph> each : split.subgraphs().entrySet()) {
            String agent = id.fullNameOf(each.getKey());
            if (agent.endsWith("@" + site.organisation())) {
                derivation.digests.put(
                        agent,
                        chunks.add(out -> source.pack(each.getValue().topology(), out))
                                .digest());
            }
        }
        return derivation;
    }

    /** Nothing, if the agent is to run nothing. */
    String digestFor(Address agent) {
        return digests.getOrDefault(AgentPattern.among(digests.keySet(), agent.toString()), "");
    }
}
