package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.model.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fulfilled requirement, as an edge of the graph. */
record Link(Entity relationship, Demand demand, Entity target, Entity capability) {
    Link(Entity relationship, Demand demand, Entity capability) {
        this(relationship, demand, capability.node(), capability);
    }

    Entity source() {
        return demand.source();
    }

    String requirement() {
        return demand.requirement();
    }

    Position position() {
        return demand.assignment().key().position();
    }

    /** The relationship of a substituted node that this one gets its target from. */
    @Nullable
    Link passed() {
        List<Link> passed = demand.passed();
        return passed == null ? null : passed.get((int) (relationship.index - demand.first()));
    }
}
