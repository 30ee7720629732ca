package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a path to the value that it means (TOSCA 2.0 section 10.3; Simple Profile 1.3 sections 4.1 and 4.4). */
final class Paths {
    private static final int MAX_REACHED = 1_000_000;

    /** A value of an entity, and the way on into it. */
    record Found(Entity entity, String name, List<Value> path) {}

    /** The entities that a path's keywords lead to, and what remains of it. They are many after an ALL. */
    record Reached(List<Entity> entities, boolean many, List<Value> rest) {
        Expression map(Function<Entity, Expression> value) {
            return many ? Expression.list(entities.stream().map(value).toList()) : value.apply(entities.get(0));
        }
    }

    /** A sound path needs a relationship or node that is not there. */
    static final class Dangling extends RuntimeException {
        /** Why it is not. */
        enum Cause {
            TOLD,
            OPTIONAL,
            UNASSIGNED
        }

        private final Cause why;

        Dangling(String what, Cause why) {
            super("this path needs " + what + ", and there is none; add it, or remove the path", null, false, false);
            this.why = why;
        }

        Dangling(Entity node, String requirement) {
            this(
                    "a relationship for requirement " + requirement + " of " + node,
                    node.open.contains(requirement)
                            ? Cause.TOLD
                            : node.requirements.containsKey(requirement) ? Cause.OPTIONAL : Cause.UNASSIGNED);
        }

        Expression valueAt(Element at) {
            if (why == Cause.UNASSIGNED) {
                at.cannotRun(String.valueOf(getMessage()));
            }
            return why == Cause.OPTIONAL ? Value.NULL : Expressions.unknown(at);
        }
    }

    private record Search(boolean attribute, List<Value> rest) {}

    private final Graph graph;

    /** What each search found above each node. Without it, a long chain of hosts would cost its square. */
    private final Map<Search, Map<Entity, Optional<Found>>> hosts = new HashMap<>();

    Paths(Graph graph) {
        this.graph = graph;
    }

    /** Null where the path runs into something whose problem has been told. */
    @Nullable
    Reached walk(@Nullable Entity self, List<Value> path) {
        if (path.size() < 2) {
            throw new EvaluationException("this needs a node and a name, as in [SELF, port]");
        }
        Reached reached = start(self, path);
        if (reached == null) {
            return null;
        }
        while (reached.rest().size() > 1 && !reached.entities().isEmpty()) {
            if (reached.entities().stream().anyMatch(entity -> entity.broken)) {
                return null;
            }
            Reached next = step(reached);
            if (next == null) {
                break;
            }
            reached = next;
        }
        return reached;
    }

    /** Whether a path starts with the keyword that searches up the hosts. */
    boolean startsAtHost(List<Value> path) {
        return path.size() > 1 && path.get(0).text().equals("HOST") && !graph.instances.containsKey("HOST");
    }

    Found findOnHost(@Nullable Entity self, boolean attribute, List<Value> rest) {
        Map<Entity, Optional<Found>> known =
                hosts.computeIfAbsent(new Search(attribute, rest), first -> new HashMap<>());
        Set<Entity> below = new HashSet<>();
        Optional<Found> found = Optional.empty();
        for (Entity node = node(self); node != null && found.isEmpty() && below.add(node); ) {
            if (known.containsKey(node)) {
                found = known.get(node);
                break;
            }
            Entity guest = node;
            node = host(guest);
            if (node == null && (guest.broken || !guest.open.isEmpty())) {
                throw new Dangling("a host for " + guest, Dangling.Cause.TOLD);
            }
            found = Optional.ofNullable(node == null ? null : search(node, attribute, rest, false));
        }
        for (Entity node : below) {
            known.put(node, found);
        }
        return found.orElseThrow(() -> new EvaluationException("no host of " + node(self) + " has the "
                + label(attribute, rest) + "; correct the name, or give the node a host requirement"));
    }

    Found find(Entity entity, boolean attribute, List<Value> rest, boolean ownFirst) {
        Found found = search(entity, attribute, rest, ownFirst);
        if (found != null) {
            return found;
        }
        String name = rest.get(0).text();
        Set<String> known =
                new LinkedHashSet<>(attribute ? entity.features.attributes().keySet() : Set.of());
        known.addAll(entity.features.properties().keySet());
        String advice = Problems.choices(name, known);
        if (entity.has(true, name)) {
            advice = "it is an attribute, so use get_attribute";
        } else if (rest.size() > 1 && entity.features.requirements().containsKey(name)) {
            if (entity.requirements.getOrDefault(name, List.of()).isEmpty()) {
                throw new Dangling(entity, name);
            }
            advice = "check that the target of requirement " + name + " has "
                    + rest.get(1).text();
        }
        throw new EvaluationException(entity + " has no " + label(attribute, rest) + "; " + advice);
    }

    private static String label(boolean attribute, List<Value> rest) {
        return (attribute ? "attribute " : "property ")
                + rest.stream().map(Value::text).collect(joining("."));
    }

    private @Nullable Reached start(@Nullable Entity self, List<Value> path) {
        String name = path.get(0).text();
        Reached nowhere = new Reached(List.of(), false, tail(path, 1));
        List<Entity> named = graph.uses.containsKey(name) && !graph.instances.containsKey(name)
                ? relationships(graph.uses.get(name))
                : graph.instances.get(name);
        if (graph.broken.contains(name) || (graph.uncounted.contains(name) && isIndex(nowhere.rest()))) {
            return null;
        } else if (named != null) {
            return select(
                    nowhere,
                    0,
                    Stream.of(named),
                    () -> new Dangling("something made from " + name, Dangling.Cause.UNASSIGNED));
        }
        Entity start = keyword(self, name);
        return start.owner == Slot.Owner.NODE && isIndex(nowhere.rest())
                ? select(nowhere, 0, Stream.of(List.of(start)), IllegalStateException::new)
                : new Reached(List.of(start), false, nowhere.rest());
    }

    private Entity keyword(@Nullable Entity self, String name) {
        return switch (name) {
            case "SELF" -> (self != null && self.link != null) ? self : node(self);
            case "HOST" -> {
                Entity host = host(node(self));
                if (host == null) {
                    throw new EvaluationException(node(self) + " has no host; give it a host requirement");
                }
                yield host;
            }
            case "SOURCE", "TARGET" -> {
                if (self == null || self.link == null) {
                    throw new EvaluationException(name + " has a meaning only in a relationship; name a node instead");
                }
                yield name.equals("SOURCE") ? self.link.source() : self.link.target();
            }
            default ->
                throw new EvaluationException("there is no node or relationship " + name + "; "
                        + Problems.choices(name, graph.instances.keySet()));
        };
    }

    private static Entity node(@Nullable Entity self) {
        if (self == null) {
            throw new EvaluationException(
                    "SELF and HOST have a meaning only in a node or relationship; name a node instead");
        }
        return self.node();
    }

    private static @Nullable Entity host(Entity node) {
        return node.requirements.values().stream()
                .flatMap(List::stream)
                .filter(link -> Names.isCalled(link.relationship().type.type(), "HostedOn"))
                .findFirst()
                .map(Link::target)
                .orElse(null);
    }

    private static @Nullable Reached step(Reached from) {
        Slot.Owner owner = from.entities().get(0).owner;
        String next = from.rest().get(1).text();
        boolean named = from.rest().size() > 2;
        return switch (owner + " " + from.rest().get(0).text()) {
            case "NODE RELATIONSHIP" -> named ? through(from, next) : null;
            case "NODE CAPABILITY" -> named ? move(from, 2, node -> capability(node, next)) : null;
            case "CAPABILITY RELATIONSHIP" ->
                select(
                        from,
                        1,
                        from.entities().stream().map(capability -> relationships(capability.incoming)),
                        () -> new Dangling(
                                "a relationship to " + from.entities().get(0), Dangling.Cause.UNASSIGNED));
            case "RELATIONSHIP SOURCE" ->
                move(from, 1, each -> requireNonNull(each.link).source());
            case "RELATIONSHIP TARGET" ->
                move(from, 1, each -> requireNonNull(each.link).target());
            case "RELATIONSHIP CAPABILITY" ->
                move(from, 1, each -> requireNonNull(each.link).capability());
            default -> null;
        };
    }

    private static Reached move(Reached from, int used, UnaryOperator<Entity> next) {
        return new Reached(from.entities().stream().map(next).toList(), from.many(), tail(from.rest(), used));
    }

    private static Reached through(Reached from, String requirement) {
        for (Entity node : from.entities()) {
            if (node.open.contains(requirement)) {
                throw new Dangling(node, requirement);
            }
        }
        return select(
                from,
                2,
                from.entities().stream().map(node -> outgoing(node, requirement)),
                () -> new Dangling(from.entities().get(0), requirement));
    }

    /** Takes the index that follows, which is 0 if there is none, from each list. Section 10.3 merges those of an ALL. */
    private static Reached select(Reached from, int used, Stream<List<Entity>> lists, Supplier<RuntimeException> none) {
        List<Value> rest = tail(from.rest(), used);
        boolean indexed = isIndex(rest);
        boolean all = indexed && rest.get(0) instanceof Value.Text;
        long index = (indexed && rest.get(0) instanceof Value.Whole whole) ? whole.value() : 0;
        List<Entity> selected = new ArrayList<>();
        for (List<Entity> options : lists.toList()) {
            if (!all && options.isEmpty()) {
                throw none.get();
            } else if (!all && (index < 0 || index >= options.size())) {
                throw new EvaluationException("the path finds nothing at index " + index + ", where there are only "
                        + options.size() + "; use a lower index, or raise the count");
            }
            selected.addAll(all ? options : List.of(options.get((int) index)));
            if (selected.size() > MAX_REACHED) {
                throw new EvaluationException(
                        "the path leads to more than " + MAX_REACHED + " values; use ALL less often");
            }
        }
        return new Reached(selected, all || from.many(), tail(rest, indexed ? 1 : 0));
    }

    private static boolean isIndex(List<Value> rest) {
        return rest.size() > 1
                && (rest.get(0) instanceof Value.Whole || rest.get(0).text().equals("ALL"));
    }

    private static List<Entity> outgoing(Entity node, String requirement) {
        if (!node.features.requirements().containsKey(requirement)) {
            throw new EvaluationException(node + " has no requirement " + requirement + "; "
                    + Problems.choices(requirement, node.features.requirements().keySet()));
        }
        return relationships(node.requirements.getOrDefault(requirement, List.of()));
    }

    /** A view, since picking one of many must not cost them all. */
    private static List<Entity> relationships(List<Link> links) {
        return new AbstractList<>() {
            @Override
            public Entity get(int index) {
                return links.get(index).relationship();
            }

            @Override
            public int size() {
                return links.size();
            }
        };
    }

    private static Entity capability(Entity node, String name) {
        Entity capability = capabilityCalled(node, name);
        if (capability == null) {
            throw new EvaluationException(
                    node + " has no capability " + name + "; " + Problems.choices(name, node.capabilities.keySet()));
        }
        return capability;
    }

    /** By its name, or else by its type's (Simple Profile 1.3 section 3.6.5.4). */
    static @Nullable Entity capabilityCalled(Entity node, String name) {
        Entity named = node.capabilities.get(name);
        return (named != null || node.at().isTosca2())
                ? named
                : node.capabilities.values().stream()
                        .filter(each -> Names.isCalled(each.type.type(), Names.bare(name)))
                        .findFirst()
                        .orElse(null);
    }

    /** The Simple Profile names a capability or requirement with no keyword before it. */
    private static @Nullable Found search(Entity entity, boolean attribute, List<Value> rest, boolean ownFirst) {
        Found own = own(entity, attribute, rest);
        if (rest.size() == 1 || (own != null && ownFirst)) {
            return own;
        }
        List<Link> links = entity.requirements.getOrDefault(rest.get(0).text(), List.of());
        // An index picks one of several requirements of one name.
        long index =
                (!links.isEmpty() && rest.size() > 2 && rest.get(1) instanceof Value.Whole whole) ? whole.value() : -1;
        List<Value> after = tail(rest, index < 0 ? 1 : 2);
        Stream<@Nullable Found> beyond = (index < 0
                        ? links.stream()
                        : links.stream().skip(index).limit(1))
                .flatMap(link -> Stream.of(
                        // A capability often defines a name, such as port, that only its node has a value for.
                        link.capability().assigns(after.get(0).text())
                                ? own(link.capability(), attribute, after)
                                : null,
                        own(link.target(), attribute, after),
                        own(link.capability(), attribute, after),
                        inCapability(link.target(), attribute, after),
                        own(link.relationship(), attribute, after)));
        // A node may both offer and need a host. Its own capability comes first only if that has the value.
        Found offered = inCapability(entity, attribute, rest);
        boolean first = offered != null
                && (offered.entity().assigns(offered.name())
                        || !offered.entity().has(false, offered.name()));
        return (first ? Stream.of(offered) : Stream.concat(beyond, Stream.ofNullable(offered)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(own);
    }

    private static @Nullable Found inCapability(Entity node, boolean attribute, List<Value> rest) {
        Entity capability = node.capabilities.get(rest.get(0).text());
        return (capability == null || rest.size() == 1) ? null : own(capability, attribute, tail(rest, 1));
    }

    private static @Nullable Found own(Entity entity, boolean attribute, List<Value> rest) {
        String name = rest.get(0).text();
        return entity.has(attribute, name) ? new Found(entity, name, List.copyOf(tail(rest, 1))) : null;
    }

    private static List<Value> tail(List<Value> path, int from) {
        return path.subList(from, path.size());
    }
}
