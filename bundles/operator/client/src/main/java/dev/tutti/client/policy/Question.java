package dev.tutti.client.policy;

import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Map;

/**
 * May this person have that done? Agents and deployments of the judging organisation have bare names.
 *
 * @param node {@link Resident#NONE} for what concerns none, such as a shell
 */
public record Question(Asker asker, Deed deed, String deployment, String agent, Resident node) {
    /** The person who wants it. */
    public record Asker(String person, String organisation, boolean lent, List<String> teams) {}

    /**
     * What is to be done.
     *
     * @param action the same for all commands that have the same effect, so that a rule cannot overlook one
     * @param operation that of a request, or nothing
     * @param publication the profile that is to be published, or nothing
     */
    public record Deed(String action, String command, String operation, Map<String, Value> inputs, String publication) {
        public static Deed of(String action, String command) {
            return new Deed(action, command, "", Map.of(), "");
        }
    }
}
