package dev.tutti.client.deployment;

import dev.tutti.identity.Address;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The instances that a command is about.
 *
 * @param only an agent's name or an instance, as typed; null for all
 * @param requireAll whether to wait for offline instances too
 */
public record Audience(@Nullable String only, boolean requireAll) {
    public static final Audience USUAL = new Audience(null, false);

    public boolean includes(Address agent, String instance) {
        String name = only == null ? null : only.replaceFirst("@" + Pattern.quote(agent.organisation()) + "$", "");
        return name == null
                || List.of(agent.name(), instance, agent.name() + "/" + instance)
                        .contains(name);
    }
}
