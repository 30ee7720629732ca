package dev.tutti.server.git;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.deployment.Proposal;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.split.Change;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.Optional;
import org.eclipse.jgit.revwalk.RevCommit;

/** What a commit may delete. */
record Pruning(Clone copy, String commit, Manifest manifest) {
    private static final int MOST_COMMITS = 1_000;

    /** Why a revision deletes more than that. */
    Optional<String> objectionTo(DeploymentId id, Proposal proposal) throws IOException {
        Manifest.Entry entry = manifest.deployments().get(id);
        if (entry == null && !manifest.prune()) {
            return Optional.of("it is no longer listed; list it again, or to delete it, add prune: true at the top of "
                    + Manifest.FILE);
        } else if (entry == null && wasSpared(id)) {
            return Optional.of(
                    "it is no longer listed, but had prune: false; list it again, and to delete it, remove that line in a commit of its own");
        } else if (entry != null && !entry.prune() && !proposal.deletions().isEmpty()) {
            return Optional.of("this would delete "
                    + proposal.deletions().stream().map(Change::node).collect(joining(", "))
                    + ", which cannot be undone; to allow it, add prune: true in " + Manifest.FILE);
        }
        return Optional.empty();
    }

    /** By the last commit that lists it. Or a mistyped id would delete all that the line is there to keep. */
    private boolean wasSpared(DeploymentId id) throws IOException {
        RevCommit earlier = copy.commit(commit);
        for (int count = 0; count < MOST_COMMITS && earlier.getParentCount() > 0; count++) {
            earlier = copy.commit(earlier.getParent(0).name());
            try {
                Manifest.Entry entry = Manifest.at(copy, earlier.name(), id.owner())
                        .deployments()
                        .get(id);
                if (entry != null) {
                    return entry.spared();
                }
            } catch (InvalidModelException invalid) {
                // It has never counted.
            }
        }
        return false;
    }
}
