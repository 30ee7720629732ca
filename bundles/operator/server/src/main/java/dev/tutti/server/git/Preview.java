package dev.tutti.server.git;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.placement.Outlook;
import dev.tutti.client.policy.Finding;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.DeploymentId;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.eclipse.jgit.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** What a server would do with a branch's newest commit, worked out as it would, and with nothing published. */
public record Preview(String commit, List<Item> items) {
    /**
     * One deployment, or the commit as a whole if the id is empty.
     *
     * @param proposal null if it cannot be planned
     * @param problems why a server would refuse the commit
     */
    public record Item(String id, @Nullable Proposal proposal, List<String> problems, Outlook outlook) {
        public Item(String id, @Nullable Proposal proposal, List<String> problems) {
            this(id, proposal, problems, Outlook.NONE);
        }

        /** With what the policies deny among its problems. */
        public static Item of(String id, Proposal proposal, List<String> others) {
            Stream<String> denials = proposal.findings().stream()
                    .filter(finding -> finding.effect() == Finding.Effect.DENY)
                    .map(Finding::toString);
            return new Item(
                    id, proposal, Stream.concat(others.stream(), denials).toList());
        }
    }

    /** With no branch, it takes the one that is checked out there. */
    public static Preview of(Operator operator, Path repository, @Nullable String branch, List<Path> profilePath)
            throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory("tutti-plan");
        var access = new Access("", new Secret(null, ""), null, null, null);
        try (Clone clone =
                Clone.under(scratch, Remote.of(repository.toRealPath().toString()), access, branch)) {
            String commit = clone.fetch();
            try (var checkout = new Checkout(clone, commit, profilePath, operator.catalogue())) {
                Manifest manifest = Manifest.at(clone, commit, operator.organisation());
                return new Preview(commit, new Planning(operator, clone, commit, checkout, manifest).items());
            } catch (InvalidModelException e) {
                return new Preview(
                        commit,
                        List.of(new Item(
                                "",
                                null,
                                e.problems().stream().map(Problem::toString).toList())));
            }
        } finally {
            // JGit may still be probing the file system there, which must not cost the plan.
            FileUtils.delete(scratch.toFile(), FileUtils.RECURSIVE | FileUtils.RETRY | FileUtils.IGNORE_ERRORS);
        }
    }

    /** With where each deployment would run, for which the instances are asked. */
    public Preview withOutlooks(Operator operator) throws IOException, InterruptedException {
        Map<String, Proposal> proposals = new LinkedHashMap<>();
        items.forEach(item -> proposals.compute(item.id(), (id, none) -> item.proposal()));
        Map<String, Outlook> outlooks = Outlook.of(operator, proposals);
        return new Preview(
                commit,
                items.stream()
                        .map(item -> new Item(
                                item.id(),
                                item.proposal(),
                                item.problems(),
                                outlooks.getOrDefault(item.id(), Outlook.NONE)))
                        .toList());
    }

    /** For {@code --json}. */
    public Map<String, @Nullable Object> shape(String organisation) {
        return Shapes.object(
                "commit",
                commit,
                "deployments",
                items.stream()
                        .flatMap(item -> Stream.ofNullable(item.proposal())
                                .map(proposal -> item.outlook().addTo(Shapes.of(item.id(), organisation, proposal))))
                        .toList(),
                "problems",
                problems());
    }

    public List<String> problems() {
        return items.stream()
                .flatMap(item -> item.problems().stream()
                        .map(text -> item.id().isEmpty() || text.startsWith(item.id() + ": ")
                                ? text
                                : item.id() + ": " + text))
                .toList();
    }

    public boolean isAcceptable() {
        return problems().isEmpty();
    }

    private record Planning(Operator operator, Clone copy, String commit, Checkout checkout, Manifest manifest) {
        List<Item> items() throws IOException, InterruptedException {
            List<Item> items = new ArrayList<>();
            Set<String> unlisted = new TreeSet<>(operator.deploymentIds());
            for (Map.Entry<DeploymentId, Manifest.Entry> each :
                    manifest.deployments().entrySet()) {
                if (each.getKey().owner().equals(operator.organisation())) {
                    unlisted.remove(each.getKey().id());
                    items.add(plan(operator.deployment(each.getKey().id()), each.getValue()));
                }
            }
            for (String id : unlisted) {
                Deployment deployment = operator.deployment(id);
                if (cameFromHere(new Past(id, deployment.revisions(), List.of()))) {
                    items.add(plan(deployment, null));
                }
            }
            return items;
        }

        private boolean cameFromHere(Past past) throws IOException {
            List<String> last = past.commits();
            return past.isLive() && !past.isMadeAfreshSince(0) && !last.isEmpty() && copy.leadsTo(last.get(0), commit);
        }

        /** With no entry, it is to go. */
        private Item plan(Deployment deployment, Manifest.@Nullable Entry entry)
                throws IOException, InterruptedException {
            String id = deployment.id().id();
            try {
                Proposal proposal = entry == null
                        ? deployment.prune(commit, any -> false)
                        : deployment.deploy(
                                commit, earlier -> checkout.read(entry), entry.agent(), entry.strategy(), any -> false);
                return Item.of(
                        id,
                        proposal,
                        new Pruning(copy, commit, manifest)
                                .objectionTo(deployment.id(), proposal).stream().toList());
            } catch (InvalidModelException | RefusedException | IllegalArgumentException | EvaluationException e) {
                return new Item(
                        id, null, entry == null ? List.of(String.valueOf(e.getMessage())) : checkout.explain(entry, e));
            }
        }
    }
}
