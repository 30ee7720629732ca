package dev.tutti.client.deployment;

import dev.tutti.client.model.Source;
import dev.tutti.client.policy.Finding;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.policy.Scene;
import dev.tutti.client.sites.Tables;
import dev.tutti.client.twin.Overrides;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.split.Change;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Head;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the policies say of one revision: of each node that it has, and of each that it deletes. */
record Scrutiny(@Nullable Policies policies, List<Finding> findings) {
    static final Scrutiny NONE = new Scrutiny(null, List.of());

    /** The nodes of the revision before, by name. */
    interface Former {
        Map<String, Resident> read() throws IOException, InterruptedException;
    }

    static Scrutiny of(
            Policies policies,
            DeploymentId id,
            Drafter.Aim aim,
            List<Change> changes,
            Tables formerTables,
            Former former)
            throws IOException, InterruptedException {
        Source source = aim.source();
        var deed = Question.Deed.of(source == null ? "undeploy" : "deploy", aim.action());
        Map<String, Resident> now = source == null ? Map.of() : policies.residentsOf(Scene.ofModel(source));
        Map<String, Resident> before = changes.stream().anyMatch(change -> change.action() == Change.Action.DELETED)
                ? former.read()
                : Map.of();
        Question.Asker asker = policies.self();
        List<Finding> findings = new ArrayList<>();
        for (Change change : changes) {
            Resident node = (change.action() == Change.Action.DELETED ? before : now)
                    .getOrDefault(change.node(), Resident.unrecorded(change.node()));
            Tables tables = source == null || change.action() == Change.Action.DELETED ? formerTables : source.tables();
            tables.of(change.agent()).variantsOf(node.that(word(change))).stream()
                    .flatMap(Overrides::variantsOf)
                    .flatMap(variant ->
                            policies.judge(new Question(asker, deed, id.id(), change.agent(), variant)).stream())
                    .distinct()
                    .forEach(findings::add);
        }
        return new Scrutiny(policies, findings);
    }

    /** Nobody has to approve again what an agent runs already. */
    List<Finding> findingsGiven(Details details) {
        return findings.stream()
                .filter(each -> each.effect() != Finding.Effect.APPROVAL
                        || details.owed().getOrDefault(each.agent(), 0L) != 0)
                .toList();
    }

    private static String word(Change change) {
        return switch (change.action()) {
            case ADDED -> "added";
            case DELETED -> "deleted";
            case RECONFIGURED -> "changed";
            case UNCHANGED -> change.differences().isEmpty() && change.reason().isEmpty() ? "unchanged" : "changed";
        };
    }

    /**
     * What an agent has to wait for. A demand stands until it has run a revision that had it, or a second revision,
     * for which no rule demands anything, would take the first past its approval.
     *
     * @param ranFormer whether the agent is known to have run its former head
     */
    List<Demand> demandsOn(String agent, @Nullable Head former, boolean ranFormer, boolean changed) {
        if (policies == null) {
            return List.of();
        } else if (former != null && ranFormer && !changed) {
            // A new instance goes by the approval that this subgraph has had.
            return former.demands();
        }
        Map<String, Set<String>> authors = new TreeMap<>();
        for (Demand open : former == null || ranFormer ? List.<Demand>of() : former.demands()) {
            authors.put(open.team(), new TreeSet<>(open.authors()));
        }
        if (changed) {
            authors.values().forEach(people -> people.add(policies.signer().person()));
        }
        Finding.teamsIn(findings.stream()
                        .filter(each -> each.agent().equals(agent))
                        .toList())
                .forEach(team ->
                        authors.putIfAbsent(team, Set.of(policies.signer().person())));
        return authors.entrySet().stream()
                .map(each -> policies.demand(each.getKey(), each.getValue()))
                .filter(demand -> !demand.members().isEmpty())
                // Once all members have had a hand in it, they would wait for each other for good.
                .map(demand -> demand.canBeMet()
                        ? demand
                        : policies.demand(
                                demand.team(), Set.of(policies.signer().person())))
                .toList();
    }
}
