package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.policy.Finding;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.split.Change;
import dev.tutti.planner.split.Selector;
import dev.tutti.planner.split.Split;
import dev.tutti.protocol.document.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A revision that has been worked out, and not yet published.
 *
 * @param disclosures who learns which value
 * @param history with this revision last; the same as before if there is nothing new
 * @param caveat what the plan has had to do without, or nothing
 * @param findings what the organisation's policies say of it
 */
public record Proposal(
        List<Change> changes,
        List<Disclosure> disclosures,
        boolean isNew,
        History history,
        Details details,
        String caveat,
        List<Finding> findings,
        List<Selector> selectors) {
    /**
     * An agent, or the operators, get a value that belongs to another agent's node.
     *
     * @param crossesOrganisations such a value is listed also if only something that is made of it crosses
     */
    public record Disclosure(String to, String value, boolean attribute, boolean crossesOrganisations) {
        static List<Disclosure> in(Split split) {
            List<Disclosure> all = new ArrayList<>();
            split.subgraphs()
                    .forEach((agent, subgraph) -> Stream.concat(
                                    subgraph.foreignValues().stream(), subgraph.crossing().stream())
                            .distinct()
                            .forEach(slot -> all.add(new Disclosure(
                                    agent,
                                    slot.toString(),
                                    slot.attribute(),
                                    subgraph.crossing().contains(slot)))));
            return all;
        }
    }

    public int revision() {
        return history.current().revision().number();
    }

    /** What the audit trail is to say of publishing it. */
    List<Event> events(DeploymentId id, Instant now) {
        if (!isNew) {
            return List.of();
        }
        History.Entry entry = history.current();
        Stream<Event> shares = details.heads().keySet().stream()
                .map(agent -> id.addressOf(agent).organisation())
                .filter(organisation -> !organisation.equals(id.owner()))
                .distinct()
                .sorted()
                .map(organisation -> Event.of(now, Event.SHARE, organisation));
        return Stream.concat(Stream.of(Event.of(now, entry.action(), entry.summary())), shares)
                .map(event -> event.in(id, history.rank()).with(Event.COMMIT, entry.commit()))
                .toList();
    }

    /** Throws if the organisation's policies deny it. Publishing checks this too. */
    public void checkAllowed() throws RefusedException {
        Finding.enforce(findings);
    }

    /** These cannot be undone. */
    public List<Change> deletions() {
        return changes.stream()
                .filter(change -> change.action() == Change.Action.DELETED)
                .toList();
    }
}
