package dev.tutti.client.model;

import dev.tutti.identity.Address;
import dev.tutti.identity.Names;
import dev.tutti.planner.split.Placement;
import org.jspecify.annotations.Nullable;

/** Spells an agent as a deployment does: bare in the owner's organisation, and {@code name@org} in any other. */
public final class AgentNames implements Placement.Spelling {
    private static final String UNKNOWN = "unknown";

    private final @Nullable String owner;

    /** If the owner is not known, every organisation that the model names counts as another. */
    public AgentNames(@Nullable String owner) {
        this.owner = owner == null ? null : Names.check("organisation", owner);
    }

    @Override
    public String apply(String written) {
        Address address = Address.parse(written, owner == null ? UNKNOWN : owner);
        if (!address.isAgent()) {
            throw new IllegalArgumentException(
                    "'" + address.name() + "' is an address of an organisation's people; name an agent");
        }
        return owner == null ? written : address.nameIn(owner);
    }

    @Override
    public String owner() {
        return owner == null ? "" : owner;
    }
}
