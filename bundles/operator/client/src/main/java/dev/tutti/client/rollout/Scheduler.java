package dev.tutti.client.rollout;

import dev.tutti.client.deployment.Details;
import dev.tutti.planner.split.Ledger;
import dev.tutti.planner.split.Plan;
import dev.tutti.planner.split.RolloutPolicies;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.document.Staging;
import dev.tutti.tosca.model.Policy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Works out how a new revision is staged.
 *
 * @param earlier how far the revision before has come, if that was staged
 */
public record Scheduler(Revision revision, Details before, Clearance.State earlier) {

    /** Null if all agents take it up at once. Else it gives the heads their staging. */
    public @Nullable Schedule stage(String action, Plan plan, Map<String, Head> heads) {
        Map<String, Schedule.Pool> pools = new LinkedHashMap<>();
        RolloutPolicies.Vote vote = null;
        for (String agent : heads.keySet()) {
            var subgraph = plan.split()
                    .subgraphs()
                    .get(AgentPattern.among(plan.split().subgraphs().keySet(), agent));
            for (Policy policy :
                    subgraph == null ? List.<Policy>of() : subgraph.topology().policies()) {
                vote = RolloutPolicies.isVote(policy) ? RolloutPolicies.voteOf(policy) : vote;
                if (RolloutPolicies.isVote(policy) || RolloutPolicies.hasWaves(policy)) {
                    pools.computeIfAbsent(
                                    policy.name(),
                                    name -> new Schedule.Pool(name, RolloutPolicies.paceOf(policy), new ArrayList<>()))
                            .agents()
                            .add(agent);
                }
            }
        }
        Schedule.Stable stable = stable();
        // Going back to what runs everywhere, or trying that again, risks nothing new.
        if (pools.isEmpty() || (!action.equals("deploy") && isStable(heads, stable))) {
            return null;
        }
        // No policy can name an agent that has no node left.
        heads.forEach((agent, head) -> {
            if (head.subgraph() == null
                    && (runs(stable.heads().get(agent)) || runs(before.heads().get(agent)))) {
                pools.values().iterator().next().agents().add(agent);
            }
        });
        var schedule = new Schedule(List.copyOf(pools.values()), vote, stable, heirsIn(plan.ledger()));
        for (Schedule.Pool pool : schedule.pools()) {
            for (String agent : pool.agents()) {
                var staging = new Staging(
                        stable.heads().get(agent),
                        stable.settled(),
                        stable.abandoned(),
                        pool.pace().healthyFor(),
                        vote == null ? List.of() : pool.agents());
                heads.computeIfPresent(agent, (any, head) -> head.staged(staging));
            }
        }
        return schedule;
    }

    private Schedule.Stable stable() {
        Schedule last = before.schedule();
        long justBefore = new Revision(revision.number(), "00000000").rank() - 1;
        if (last != null && !earlier.clearsAll()) {
            Schedule.Stable still = last.stable();
            long abandoned = earlier == Clearance.State.ABORTED ? justBefore : still.abandoned();
            return new Schedule.Stable(still.settled(), abandoned, still.heads(), still.stock());
        }
        Map<String, Head> heads = new TreeMap<>(before.heads());
        heads.replaceAll((agent, head) -> head.staged(null));
        Map<String, List<String>> stock = new TreeMap<>(before.stock());
        stock.keySet().retainAll(heads.keySet());
        return new Schedule.Stable(justBefore, 0, heads, stock);
    }

    private static boolean isStable(Map<String, Head> heads, Schedule.Stable stable) {
        return heads.entrySet().stream().allMatch(each -> {
            Head then = stable.heads().get(each.getKey());
            return each.getValue().digest().equals(then == null ? "" : then.digest());
        });
    }

    private static boolean runs(@Nullable Head head) {
        return head != null && head.subgraph() != null;
    }

    private static Map<String, List<String>> heirsIn(Ledger ledger) {
        Map<String, List<String>> heirs = new TreeMap<>();
        for (Ledger.Move move : ledger.moves()) {
            Ledger.Entry successor = ledger.nodes().get(move.node());
            if (successor != null) {
                heirs.computeIfAbsent(move.agent(), any -> new ArrayList<>()).add(successor.agent());
            }
        }
        return heirs;
    }
}
