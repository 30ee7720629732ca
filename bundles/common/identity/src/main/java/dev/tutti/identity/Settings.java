package dev.tutti.identity;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway's owner has decided about who may do what on it.
 *
 * @param fourEyes whether two different people have to agree to whatever runs code
 * @param organisations the terms of those that have any
 * @param offer the facts that say what it offers to deployments, and how it weighs its price
 * @param plugins what it says to plugins, by keys such as {@code twins.broker}
 */
public record Settings(
        boolean fourEyes,
        Map<String, Terms> organisations,
        Site site,
        Map<String, String> offer,
        Map<String, String> plugins) {
    public static final Settings USUAL = new Settings(false, Map.of());

    /** What an agent's own organisation always has, and another only if it is granted. */
    public enum Privilege {
        CONTAINERS,
        BUNDLES,
        SECRETS,
        LOGS,
        FACTS,
        DEVICES
    }

    /**
     * How one organisation's deployments are treated.
     *
     * @param delegated whether its word counts as an approval
     * @param user the local user that its operations run as; null for the default
     */
    public record Terms(boolean delegated, @Nullable String user, Set<Privilege> grants) {
        public static final Terms NONE = new Terms(false, null, Set.of());

        public Terms {
            grants = Set.copyOf(grants);
        }
    }

    public Settings {
        organisations = Map.copyOf(organisations);
        offer = Map.copyOf(offer);
        plugins = Map.copyOf(plugins);
    }

    public Settings(boolean fourEyes, Map<String, Terms> organisations, Site site) {
        this(fourEyes, organisations, site, Map.of(), Map.of());
    }

    public Settings(boolean fourEyes, Map<String, Terms> organisations) {
        this(fourEyes, organisations, Site.NONE);
    }

    /** With all that is allowed taken back. The users stay, since forgetting one would have its operations run as root. */
    public Settings strictest() {
        Map<String, Terms> users = new HashMap<>();
        organisations.forEach((name, terms) -> users.put(name, new Terms(false, terms.user(), Set.of())));
        return new Settings(true, users, site, offer, plugins);
    }

    public Terms termsOf(String organisation) {
        return organisations.getOrDefault(organisation, Terms.NONE);
    }

    /** Whether the agent at an address lets an organisation have a privilege. */
    public boolean grants(Address agent, String organisation, Privilege privilege) {
        return agent.organisation().equals(organisation)
                || termsOf(organisation).grants().contains(privilege);
    }
}
