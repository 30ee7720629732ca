package dev.tutti.agent.consent;

import dev.tutti.identity.Settings;
import java.util.Set;

/** The rule for all that runs code: one person of the agent's own organisation agrees to it, or with four eyes two. */
record Quorum(Settings settings, String organisation) {
    /** Whether an organisation's asking for something counts as one such agreement. */
    boolean heeds(String asker) {
        return asker.equals(organisation) || settings.termsOf(asker).delegated();
    }

    /** What is still missing, in words; nothing if it may run. The approvers are people other than the asker. */
    String missing(boolean askerCounts, Set<String> approvers) {
        int missing = (settings.fourEyes() ? 2 : 1) - (askerCounts ? 1 : 0) - approvers.size();
        if (missing <= 0) {
            return "";
        }
        String whose = !settings.fourEyes() ? "" : missing == 1 ? "a second person of " : "two people of ";
        return "approval by " + whose + organisation;
    }
}
