package dev.tutti.client.policy;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.RefusedException;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What one rule says of one node, or of a request.
 *
 * @param team whose approval is demanded, or nothing
 */
public record Finding(String agent, String node, String rule, Effect effect, String team, String reason) {
    private static final int MOST_TOLD = 10;

    /** What follows from it. */
    public enum Effect {
        ALLOW,
        APPROVAL,
        DENY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Throws if any of them denies. */
    public static void enforce(List<Finding> findings) throws RefusedException {
        List<Finding> denials = findings.stream()
                .filter(each -> each.effect == Effect.DENY)
                .distinct()
                .toList();
        if (!denials.isEmpty()) {
            throw new RefusedException("the organisation's policies do not allow this, so nothing was signed:"
                    + denials.stream()
                            .limit(MOST_TOLD)
                            .map(each -> "\n  " + each)
                            .collect(joining())
                    + (denials.size() > MOST_TOLD ? "\n  and " + (denials.size() - MOST_TOLD) + " more" : ""));
        }
    }

    /** The teams whose approval they demand. */
    public static SortedSet<String> teamsIn(List<Finding> findings) {
        return findings.stream()
                .filter(each -> each.effect == Effect.APPROVAL)
                .map(Finding::team)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** For an approval that cannot be had. */
    Finding denied(String why) {
        return new Finding(agent, node, rule, Effect.DENY, team, "it needs approval by the team " + team + ", " + why);
    }

    @Override
    public String toString() {
        String subject = node.isEmpty() ? agent : node + " on " + agent;
        String outcome = switch (effect) {
            case ALLOW -> "allowed";
            case APPROVAL -> "needs approval by the team " + team;
            case DENY -> "denied";
        };
        return (subject.isEmpty() ? "" : subject + ": ") + outcome + " (rule " + rule + ")"
                + (reason.isEmpty() ? "" : ": " + reason);
    }
}
