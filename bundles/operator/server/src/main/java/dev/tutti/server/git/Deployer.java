package dev.tutti.server.git;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.identity.DeploymentId;
import dev.tutti.server.Site;
import dev.tutti.server.git.GitState.Condition;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Brings the organisation's own deployments to a commit. It plans them all before it publishes any. */
final class Deployer {

    /** What came of it. */
    record Result(Condition condition, List<String> problems, List<String> held) {}

    /** One deployment that the commit may change. With no entry, it is to go. */
    private record Task(Deployment deployment, Manifest.@Nullable Entry entry, Past past) {}

    private final Site site;
    private final Operator operator;
    private final Clone clone;
    private final Bookmarks bookmarks;

    /** By deployment, the commit and the rank at which there was nothing to do, so that no poll plans it again. */
    private final Map<String, String> unchanged = new HashMap<>();

    Deployer(Site site, Operator operator, Clone clone, Bookmarks bookmarks) {
        this.site = site;
        this.operator = operator;
        this.clone = clone;
        this.bookmarks = bookmarks;
    }

    Result apply(Manifest manifest, Precedence precedence) throws IOException, InterruptedException {
        String commit = precedence.tip();
        List<String> objections =
                new ArrayList<>(precedence.objection().stream().toList());
        List<String> held = new ArrayList<>();
        List<Task> tasks = new ArrayList<>();
        Map<String, Long> ranks = new HashMap<>();
        for (Task task : objections.isEmpty() ? tasksOf(manifest, precedence.own()) : List.<Task>of()) {
            Past past = task.past();
            Optional<String> objection = precedence.objectionFor(past);
            // One that has gone, or that another repository or a person has taken over, is no longer this one's to
            // prune.
            if (task.entry() == null
                    && (!past.isLive()
                            || objection.isPresent()
                            || past.isMadeAfreshSince(past.rankIn(requireNonNull(precedence.own()))))) {
                continue;
            }
            objection.ifPresent(objections::add);
            ranks.put(past.id(), past.rankFoundBy(commit));
            if (past.isHeldAgainst(commit)) {
                held.add(past.id());
            } else if (!past.isMadeFrom(commit) && !(commit + past.rank()).equals(unchanged.get(past.id()))) {
                tasks.add(task);
            }
        }
        if (!objections.isEmpty()) {
            return new Result(Condition.BEHIND, objections, List.of());
        }
        try (var checkout = new Checkout(clone, commit, site.profilePath(), operator.catalogue())) {
            var attempt = new Attempt(commit, checkout, manifest);
            List<Task> changing = attempt.plan(tasks);
            if (!attempt.problems.isEmpty()) {
                // It is planned again at each fetch, maybe for months.
                for (Task task : tasks) {
                    task.deployment().discardDrafts();
                }
                return new Result(Condition.REFUSED, List.copyOf(attempt.problems), held);
            }
            bookmarks.move(clone.source(), commit, ranks);
            for (Task task : changing) {
                attempt.publish(task);
            }
            return new Result(
                    attempt.problems.isEmpty() ? Condition.APPLIED : Condition.INCOMPLETE,
                    List.copyOf(attempt.problems),
                    held);
        }
    }

    /** Those that the commit lists, in its order, and then those that an earlier one did. */
    private List<Task> tasksOf(Manifest manifest, Bookmarks.@Nullable Bookmark earlier)
            throws IOException, InterruptedException {
        Set<String> ids = new LinkedHashSet<>();
        manifest.deployments().keySet().stream()
                .filter(id -> id.owner().equals(site.organisation()))
                .forEach(id -> ids.add(id.id()));
        ids.addAll(earlier == null ? Set.of() : new TreeSet<>(earlier.ranks().keySet()));
        List<Deployment> deployments = new ArrayList<>();
        for (String id : ids) {
            deployments.add(operator.deployment(id));
        }
        List<Task> tasks = new ArrayList<>();
        for (Deployment deployment : deployments) {
            DeploymentId id = deployment.id();
            var past = new Past(id.id(), deployment.revisionsIfAny(), bookmarks.with(id.id()));
            tasks.add(new Task(deployment, manifest.deployments().get(id), past));
        }
        return tasks;
    }

    private final class Attempt {
        private final String commit;
        private final Checkout checkout;
        private final Manifest manifest;
        private final Set<String> problems = new LinkedHashSet<>();

        Attempt(String commit, Checkout checkout, Manifest manifest) {
            this.commit = commit;
            this.checkout = checkout;
            this.manifest = manifest;
        }

        /** Returns those that the commit changes. */
        List<Task> plan(List<Task> tasks) throws InterruptedException {
            List<Task> changing = new ArrayList<>();
            for (Task task : tasks) {
                Proposal proposal = propose(task, any -> false);
                if (proposal != null && proposal.isNew()) {
                    changing.add(task);
                } else if (proposal != null) {
                    unchanged.put(task.past().id(), commit + task.past().rank());
                }
            }
            return changing;
        }

        /** If a revision has come meanwhile, from another server or by hand, the next round takes that into account. */
        void publish(Task task) throws InterruptedException {
            Past past = task.past();
            Predicate<Proposal> due = next -> next.isNew() && next.history().parentRank() == past.rank();
            Proposal proposal = propose(task, due::test);
            if (proposal != null && due.test(proposal)) {
                site.log("%s: revision %d from commit %s: %s%s"
                        .formatted(
                                past.id(),
                                proposal.revision(),
                                Clone.brief(commit),
                                proposal.history().current().summary(),
                                proposal.caveat().isEmpty() ? "" : "; " + proposal.caveat()));
            }
        }

        /** Null if there is a problem. */
        private @Nullable Proposal propose(Task task, Deployment.Decision decision) throws InterruptedException {
            Manifest.Entry entry = task.entry();
            Deployment.Decision checked = proposal -> {
                check(task, proposal);
                proposal.checkAllowed();
                return decision.approves(proposal);
            };
            try {
                return entry == null
                        ? task.deployment().prune(commit, checked)
                        : task.deployment()
                                .deploy(
                                        commit,
                                        earlier -> checkout.read(entry),
                                        entry.agent(),
                                        entry.strategy(),
                                        checked);
            } catch (InvalidModelException | IOException | IllegalArgumentException | EvaluationException e) {
                problems.addAll(
                        entry == null ? List.of(task.past().id() + ": " + e.getMessage()) : checkout.explain(entry, e));
                return null;
            } catch (RuntimeException e) {
                // Others may have been published, so the commit as a whole must not be said to have changed nothing.
                problems.add(task.past().id() + ": " + e);
                return null;
            }
        }

        private void check(Task task, Proposal proposal) throws IOException {
            if (!operator.session()
                    .keyring()
                    .identity()
                    .mayDeploy(task.deployment().id())) {
                throw new RefusedException("the server's credentials, those of "
                        + operator.session().self() + ", do not allow deploying it");
            }
            Optional<String> objection = new Pruning(clone, commit, manifest)
                    .objectionTo(task.deployment().id(), proposal);
            if (objection.isPresent()) {
                throw new RefusedException(objection.get());
            }
        }
    }
}
