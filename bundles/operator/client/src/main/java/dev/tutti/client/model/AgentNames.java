package dev.tutti.client.model;

import dev.tutti.identity.Address;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the names of agents in a model, and keeps a deployment within one organisation. */
public final class AgentNames implements UnaryOperator<String> {
    private static final String UNKNOWN = "unknown";

    private @Nullable String organisation;

    /** With no organisation given, the first one that the model names is taken for the caller's. */
    public AgentNames(@Nullable String organisation) {
        this.organisation = organisation;
    }

    /** Returns the name without its organisation. */
    @Override
    public String apply(String written) {
        Address address = Address.parse(written, Objects.requireNonNullElse(organisation, UNKNOWN));
        if (address.isOperators()) {
            throw new IllegalArgumentException("'operators' is the address of an organisation's people; name an agent");
        }
        if (written.contains("@")) {
            organisation = Objects.requireNonNullElse(organisation, address.organisation());
            if (!address.organisation().equals(organisation)) {
                throw new IllegalArgumentException(address + " is not in the organisation '" + organisation
                        + "', and deployments across organisations are not supported yet: they need consent");
            }
        }
        return address.name();
    }
}
