package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Roster;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Revision;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a deployment's record against what its agents say. After a wiped broker, they may be further on. */
final class Survey {
    /** So that no agent can use up the numbers of revisions. */
    private static final int LONGEST_LEAP = 1_000_000;

    private final DeploymentId id;
    private final Roster roster;
    private final Watch watch;
    private final Doubts doubts;
    private final @Nullable History history;
    private final Details recorded;

    /** The number of the newest revision that agents have and the record lacks; 0 if there is none. */
    private final int unrecorded;

    private final Details before;

    Survey(DeploymentId id, Roster roster, Watch watch, Doubts doubts, @Nullable History history, Details recorded) {
        this.id = id;
        this.roster = roster;
        this.watch = watch;
        this.doubts = doubts;
        this.history = history;
        this.recorded = recorded;
        Map<Address, Long> ranks = ranks();
        unrecorded = ranks.entrySet().stream()
                .filter(each -> isUnrecorded(each.getKey(), each.getValue()))
                .mapToInt(each -> Revision.numberOf(each.getValue()))
                .reduce(0, Math::max);
        before = unrecorded == 0
                ? recorded
                : new Adoption(id, watch.accounts()).into(recorded, ranks.keySet(), nextNumber());
    }

    /** The highest that each agent reports, or finds on the broker. */
    private Map<Address, Long> ranks() {
        boolean vouched = !doubts.extendTo(history)
                && watch.published().keySet().stream().anyMatch(topic -> topic.kind() == Topic.Kind.RECORD);
        Map<Address, Long> ranks = new HashMap<>();
        watch.published().forEach((topic, rank) -> ranks.merge(topic.to(), rank, Math::max));
        watch.accounts().forEach((instance, account) -> {
            // Another organisation's word does not overrule a record that nothing speaks against.
            if (!vouched || roster.isOwn(instance.address())) {
                ranks.merge(instance.address(), account.newestHeardOf(), Math::max);
            }
        });
        ranks.keySet().removeIf(address -> !address.isAgent());
        ranks.values()
                .removeIf(rank ->
                        Revision.numberOf(rank) < 1 || Revision.numberOf(rank) - recordedNumber() > LONGEST_LEAP);
        return ranks;
    }

    private boolean isUnrecorded(Address agent, long rank) {
        // An eviction ranks one above the revision that it ends.
        return history == null
                || rank > history.rank() + 1
                || (history.hasGapAt(Revision.numberOf(rank))
                        && !recorded.heads().containsKey(id.nameOf(agent)));
    }

    private int recordedNumber() {
        return history == null ? 0 : history.current().revision().number();
    }

    @Nullable
    History history() {
        return history;
    }

    /** By agent, those of the own organisation, which alone show themselves here. */
    ToIntFunction<String> instancesOf(Collection<String> agents) {
        roster.open(agents.stream().map(id::addressOf).toList());
        return agent -> roster.countOf(id.addressOf(agent));
    }

    /** What the next revision starts from. */
    Details before() {
        return before;
    }

    int nextNumber() {
        return Math.max(recordedNumber(), unrecorded) + 1;
    }

    /** In the user's words; nothing if none is lost. */
    String lostRecord() {
        return unrecorded == 0
                ? ""
                : "agents have revision " + unrecorded + " of " + id.id()
                        + ", of which there is no record here or on the broker";
    }

    String caveat() {
        return unrecorded == 0
                ? ""
                : lostRecord()
                        + ". Their nodes are kept, and each agent runs only what differs. Inputs and options that are left out "
                        + (history == null ? "have their defaults." : "are as in revision " + recordedNumber() + ".");
    }

    /** Whether waiting for agents could not change the proposal. */
    boolean isConclusive(Proposal proposal) {
        return doubted(proposal).allMatch(this::hasReported);
    }

    /** The agents that may hold nodes of which nobody here knows. */
    List<String> unheard(Proposal proposal) {
        return doubted(proposal)
                .filter(agent -> !hasReported(agent) && !isPresent(agent))
                .map(id::nameOf)
                .sorted()
                .toList();
    }

    void checkHeard(Proposal proposal) throws RefusedException {
        List<String> unheard = unheard(proposal);
        if (!unheard.isEmpty()) {
            throw new RefusedException(
                    "nothing was changed: the record of %s may be out of date or lost, and there is no word from %s, which would delete any node that the record does not know. Try again once it is online; if it is new, or has nothing to lose, pass --overwrite %s"
                            .formatted(id.id(), String.join(", ", unheard), String.join(",", unheard)));
        }
    }

    /** A gateway that was enrolled from here, and has not shown yet, is otherwise taken to be new. */
    private Stream<Address> doubted(Proposal proposal) {
        boolean all = unrecorded > 0 || doubts.extendTo(history);
        return proposal.details().heads().keySet().stream()
                .filter(agent -> proposal.isNew() && !doubts.overwritten().contains(agent))
                .map(id::addressOf)
                .filter(agent -> all
                        || (history == null
                                && roster.isOwn(agent)
                                && roster.instancesOf(agent).isEmpty()));
    }

    private boolean hasReported(Address agent) {
        return watch.accounts().entrySet().stream()
                .anyMatch(each ->
                        each.getKey().address().equals(agent) && each.getValue().newestHeardOf() > 0);
    }

    /** An instance sends its reports with its presence, so one that has sent none holds nothing. */
    private boolean isPresent(Address agent) {
        List<Instance> instances = roster.instancesOf(agent);
        return !instances.isEmpty() && instances.stream().allMatch(each -> roster.presenceOf(each) != null);
    }
}
