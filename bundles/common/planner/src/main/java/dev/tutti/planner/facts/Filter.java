package dev.tutti.planner.facts;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * An LDAP filter in OSGi's syntax. OSGi's own matcher has no way to leave a fact open, which a selector needs for load
 * and free space, and it would compare decimals and versions as text.
 */
public sealed interface Filter {
    /** Stands for the agent's address, and for its name alone. */
    String NAME = "name";

    String INSTANCE = "instance";
    String ONLINE = "online";

    /** Throws {@link IllegalArgumentException}, with a message for the user. */
    static Filter parse(String text) {
        return new FilterReader(text).whole();
    }

    /** Each term on a fact that is {@code open} counts for the filter if {@code benefit}, and else against it. */
    boolean holds(Map<String, String> facts, Predicate<String> open, boolean benefit);

    default boolean matches(Map<String, String> facts) {
        return holds(facts, any -> false, false);
    }

    /** Whether the other matches whatever this does, as far as their form shows. */
    default boolean implies(Filter other) {
        if (equals(other)) {
            return true;
        } else if (other instanceof All all) {
            return all.parts().stream().allMatch(this::implies);
        } else if (this instanceof Any any) {
            return any.parts().stream().allMatch(part -> part.implies(other));
        }
        return (this instanceof All all && all.parts().stream().anyMatch(part -> part.implies(other)))
                || (other instanceof Any any && any.parts().stream().anyMatch(this::implies));
    }

    /** {@code (&(a)(b))} */
    record All(List<Filter> parts) implements Filter {
        @Override
        public boolean holds(Map<String, String> facts, Predicate<String> open, boolean benefit) {
            return parts.stream().allMatch(part -> part.holds(facts, open, benefit));
        }
    }

    /** {@code (|(a)(b))} */
    record Any(List<Filter> parts) implements Filter {
        @Override
        public boolean holds(Map<String, String> facts, Predicate<String> open, boolean benefit) {
            return parts.stream().anyMatch(part -> part.holds(facts, open, benefit));
        }
    }

    /** {@code (!(a))} */
    record Not(Filter part) implements Filter {
        @Override
        public boolean holds(Map<String, String> facts, Predicate<String> open, boolean benefit) {
            return !part.holds(facts, open, !benefit);
        }
    }

    /**
     * A test of one fact. It fails where there is no such fact.
     *
     * @param operator {@code =}, {@code ~=}, {@code <=} or {@code >=}
     * @param operand split at its wildcards
     */
    record Term(String fact, String operator, List<String> operand) implements Filter {
        @Override
        public boolean holds(Map<String, String> facts, Predicate<String> open, boolean benefit) {
            String name = nameIn(facts);
            if (open.test(name)) {
                return benefit;
            }
            String value = facts.get(name);
            FactKind kind = FactKind.of(name);
            return value != null
                    && (admits(kind, value) || (name.equals(NAME) && admits(kind, value.split("@", 2)[0])));
        }

        /** Case does not count, unless two labels differ in nothing else. */
        private String nameIn(Map<String, String> facts) {
            return facts.containsKey(fact)
                    ? fact
                    : facts.keySet().stream()
                            .filter(fact::equalsIgnoreCase)
                            .sorted()
                            .findFirst()
                            .orElse(fact.toLowerCase(Locale.ROOT));
        }

        private boolean admits(FactKind kind, String value) {
            String wanted = kind == FactKind.VERSION ? operand.get(0).strip() : operand.get(0);
            return switch (operator) {
                case "<=" -> kind.compare(value, wanted) <= 0;
                case ">=" -> kind.compare(value, wanted) >= 0;
                case "~=" -> value.replaceAll("\\s", "").equalsIgnoreCase(wanted.replaceAll("\\s", ""));
                default -> operand.size() == 1 ? kind.areEqual(value, wanted) : new Wildcards(operand).matches(value);
            };
        }
    }
}
