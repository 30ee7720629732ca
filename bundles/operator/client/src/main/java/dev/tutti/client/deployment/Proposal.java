package dev.tutti.client.deployment;

import dev.tutti.planner.split.Change;
import java.util.List;

/**
 * A revision that has been worked out, and not yet published.
 *
 * @param disclosures who learns which value
 * @param history with this revision last; the same as before if there is nothing new
 */
public record Proposal(
        List<Change> changes, List<Disclosure> disclosures, boolean isNew, History history, Details details) {
    /** An agent, or the operators, get a value that belongs to another agent's node. */
    public record Disclosure(String to, String value, boolean attribute) {}

    public int revision() {
        return history.current().revision().number();
    }

    /** These cannot be undone. */
    public List<Change> deletions() {
        return changes.stream()
                .filter(change -> change.action() == Change.Action.DELETED)
                .toList();
    }
}
