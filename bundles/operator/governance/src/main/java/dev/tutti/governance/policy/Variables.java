package dev.tutti.governance.policy;

import static java.util.Objects.requireNonNull;

import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Resident;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that a rule can read. Each dotted name is declared by itself, so that a misspelt one does not compile. */
final class Variables {
    private static final CelType TEXT = SimpleType.STRING;
    private static final CelType TEXTS = ListType.create(TEXT);
    private static final CelType VALUES = MapType.create(TEXT, SimpleType.DYN);

    record Variable(CelType type, Function<Question, Object> value) {}

    /** Thrown where a rule reads what is not known, so that CEL treats it as any other error. */
    static final class UnknownException extends RuntimeException {
        UnknownException(String message) {
            super(message);
        }
    }

    /** What only a node can have. */
    static final Set<String> OF_A_NODE = Set.of("node.properties", "node.requirements");

    static final Map<String, Variable> ALL = Map.ofEntries(
            of("asker.person", TEXT, asked -> asked.asker().person()),
            of("asker.organisation", TEXT, asked -> asked.asker().organisation()),
            of("asker.teams", TEXTS, asked -> asked.asker().teams()),
            of("asker.lent", SimpleType.BOOL, asked -> asked.asker().lent()),
            of("action", TEXT, asked -> asked.deed().action()),
            of("command", TEXT, asked -> asked.deed().command()),
            of("deployment", TEXT, Question::deployment),
            of("agent", TEXT, Question::agent),
            of("publication", TEXT, asked -> asked.deed().publication()),
            of("request.operation", TEXT, asked -> asked.deed().operation()),
            of("request.inputs", VALUES, asked -> new Properties(asked.deed().inputs())),
            of("node.name", TEXT, asked -> asked.node().name()),
            of("node.change", TEXT, asked -> asked.node().change()),
            of("node.type", TEXT, asked -> bare(traitsOf(asked).type().name())),
            of("node.types", TEXTS, asked -> lineageOf(traitsOf(asked).type())),
            of(
                    "node.properties",
                    VALUES,
                    asked -> new Properties(traitsOf(asked).properties())),
            of("node.requirements", MapType.create(TEXT, ListType.create(VALUES)), Variables::requirementsOf),
            of("node.published", SimpleType.BOOL, asked -> originOf(asked).own()),
            of("node.profile", TEXT, asked -> originOf(asked).profile()),
            of("node.version", TEXT, asked -> originOf(asked).version()));

    private Variables() {}

    private static Map.Entry<String, Variable> of(String name, CelType type, Function<Question, Object> value) {
        return Map.entry(name, new Variable(type, value));
    }

    private static Resident.Traits traitsOf(Question asked) {
        Resident.Traits traits = asked.node().traits();
        if (traits == null) {
            throw new UnknownException("there is no record of the node");
        }
        return traits;
    }

    private static Resident.Origin originOf(Question asked) {
        traitsOf(asked);
        return Objects.requireNonNullElse(asked.node().origin(), new Resident.Origin("", "", false));
    }

    /** Each model chooses its own namespaces. */
    private static String bare(String type) {
        return type.substring(type.lastIndexOf(':') + 1);
    }

    private static List<String> lineageOf(Type type) {
        return type.lineage().stream()
                .filter(name -> !name.isEmpty())
                .map(Variables::bare)
                .toList();
    }

    private static Object requirementsOf(Question asked) {
        Map<String, Object> requirements = new LinkedHashMap<>();
        traitsOf(asked)
                .requirements()
                .forEach((name, targets) -> requirements.put(
                        name,
                        targets.stream()
                                .map(target -> Map.of(
                                        "name", target.name(),
                                        "type", bare(target.type().name()),
                                        "types", lineageOf(target.type()),
                                        "properties", new Properties(target.properties())))
                                .toList()));
        return requirements;
    }

    private static Object plain(Value value) {
        if (value instanceof Value.Items list) {
            return list.items().stream().map(Variables::plain).toList();
        } else if (value instanceof Value.Entries map) {
            return new Properties(map.entries());
        }
        return Objects.requireNonNullElse(value.plain(), NullValue.NULL_VALUE);
    }

    /** One that is not known is there for {@code has}, and fails whatever reads it. A stand-in value would compare. */
    private static final class Properties extends AbstractMap<String, Object> {
        private final Map<String, ? extends Expression> all;

        Properties(Map<String, ? extends Expression> all) {
            this.all = all;
        }

        @Override
        public boolean containsKey(Object name) {
            return all.containsKey(name);
        }

        @Override
        public Set<String> keySet() {
            return all.keySet();
        }

        @Override
        public int size() {
            return all.size();
        }

        @Override
        public @Nullable Object get(Object name) {
            Expression expression = all.get(name);
            if (expression instanceof Value value) {
                return plain(value);
            } else if (expression instanceof Expression.MapOf map) {
                return new Properties(map.entries());
            } else if (expression != null) {
                throw new UnknownException("'" + name + "' is not known until run time");
            }
            return null;
        }

        @Override
        public Set<Map.Entry<String, Object>> entrySet() {
            Map<String, Object> known = new LinkedHashMap<>();
            all.keySet().forEach(name -> known.put(name, requireNonNull(get(name))));
            return known.entrySet();
        }
    }
}
