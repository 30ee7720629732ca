package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * A policy's demand that one of a team's people approve. The agent waits for that, and needs no policy of its own.
 *
 * @param members people of the agent's organisation, or {@link #ANYONE}
 * @param authors those who have asked for what is to be approved, and so cannot approve it
 */
public record Demand(String team, List<String> members, List<String> authors) {
    public static final String ANYONE = "*";

    public Demand {
        requireNonNull(team);
        members = List.copyOf(members);
        authors = List.copyOf(authors);
    }

    public boolean isMetBy(String person) {
        return (members.contains(person) || members.contains(ANYONE)) && !authors.contains(person);
    }

    /** Whether the team has anybody but the authors. */
    public boolean canBeMet() {
        return !authors.containsAll(members);
    }

    /** What is still missing, in words; nothing if these approvers will do. */
    public static String missing(List<Demand> demands, Collection<String> approvers) {
        List<String> teams = new ArrayList<>();
        for (Demand demand : demands) {
            if (approvers.stream().noneMatch(demand::isMetBy)) {
                teams.add("the team " + demand.team());
            }
        }
        return teams.isEmpty() ? "" : "approval by " + String.join(" and ", teams);
    }
}
