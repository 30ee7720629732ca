package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Typing;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One use of a service template: the model's own, or one that takes the place of a node. Names mean something within it. */
final class Scope {
    final Blueprint blueprint;
    final Types types;
    final InputValues inputs;
    final Registry registry;
    final Graph graph = new Graph();
    final Paths paths = new Paths(graph);

    /** The node that it takes the place of. */
    final @Nullable Entity outer;

    /** Begins the flat name of all that it holds. */
    final String prefix;

    Scope(Blueprint blueprint, InputValues inputs, Registry registry, @Nullable Entity outer) {
        this.blueprint = blueprint;
        this.types = blueprint.types();
        this.inputs = inputs;
        this.registry = registry;
        this.outer = outer;
        this.prefix = outer == null ? "" : outer.name + ".";
    }

    /** This one, and those around it. */
    Stream<Scope> outwards() {
        return outer == null ? Stream.of(this) : Stream.concat(Stream.of(this), outer.scope.outwards());
    }

    Queries queries(@Nullable Entity self) {
        return new Queries(this, self);
    }

    Typing typing(@Nullable Entity self) {
        return blueprint.typing(queries(self));
    }
}
