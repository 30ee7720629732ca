package dev.tutti.twins.internal;

import dev.tutti.api.operation.OperationFailedException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a device's node runs, from the variables that the agent gives it. */
record Naming(Map<String, String> environment) {
    /** No part can be a wildcard, or add a level to a topic. */
    private static final Pattern ID = Pattern.compile("(?=.{1,128}$)[A-Za-z0-9_.:@-]+(/[A-Za-z0-9_.:@-]+)?");

    /** With its owner, if that is another organisation. */
    String deployment() {
        return environment.getOrDefault("TUTTI_DEPLOYMENT", "");
    }

    String node() {
        return environment.getOrDefault("TUTTI_NODE", "");
    }

    String instance() {
        return environment.getOrDefault("TUTTI_INSTANCE", "");
    }

    /** Nothing for the agent's own organisation. */
    String guest() {
        return deployment().replaceFirst("^[^@]*@?", "");
    }

    /** The keys of the overrides that concern this instance, the narrowest first. */
    List<String> scopes() {
        String agent = environment.getOrDefault("TUTTI_AGENT", "").replaceFirst("@.*", "");
        return List.of(agent + "/" + instance(), agent + "/*", "*");
    }

    /** Another organisation has only the namespace of its own name, so it reaches no device that was not put there for it. */
    String idFor(@Nullable Object given) throws OperationFailedException {
        String namespace = guest().isEmpty() ? "" : guest() + "/";
        String id = given == null ? namespace + node() : given.toString();
        if (!ID.matcher(id).matches()) {
            throw new OperationFailedException(
                    "its device id cannot be part of a topic; give it a device_id of letters, digits and _.:@-");
        } else if (!id.startsWith(namespace)) {
            throw new OperationFailedException("on this gateway, " + guest()
                    + " has only the devices whose id begins with " + namespace + "; change its device_id");
        }
        return id;
    }
}
