package dev.tutti.client.model;

import dev.tutti.identity.Address;
import dev.tutti.identity.Names;
import dev.tutti.planner.split.Placement;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.protocol.trust.Directories;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells an agent as a deployment does: bare in the owner's organisation, and {@code name@org} in any other. */
public final class AgentNames implements Placement.Spelling {
    private static final String UNKNOWN = "unknown";

    private final @Nullable String owner;
    private final @Nullable Directories directories;

    /** If the owner is not known, every organisation that the model names counts as another. */
    public AgentNames(@Nullable String owner) {
        this(owner, null);
    }

    /** With the fleet's directories, it knows whom a pattern stands for. */
    public AgentNames(@Nullable String owner, @Nullable Directories directories) {
        this.directories = directories;
        this.owner = owner == null ? null : Names.check("organisation", owner);
    }

    @Override
    public String apply(String written) {
        Address address = Address.parse(AgentPattern.specimen(written), owner == null ? UNKNOWN : owner);
        if (!address.isAgent() && !AgentPattern.is(written)) {
            throw new IllegalArgumentException(
                    "'" + address.name() + "' is an address of an organisation's people; name an agent");
        }
        return address.organisation().equals(owner) ? written.split("@", 2)[0] : written;
    }

    @Override
    public List<String> membersOf(String name) {
        if (!AgentPattern.is(name) || owner == null || directories == null) {
            return List.of(name);
        }
        String organisation = Address.parse(AgentPattern.specimen(name), owner).organisation();
        List<String> members = AgentPattern.expand(
                name,
                directories.agentsOf(organisation).stream()
                        .map(agent -> agent.nameIn(owner()))
                        .toList());
        if (members.isEmpty()) {
            throw new IllegalArgumentException(
                    "no agent of " + organisation + " matches '" + name + "'; enrol one first, or correct the pattern");
        }
        return members;
    }

    @Override
    public String owner() {
        return owner == null ? "" : owner;
    }
}
