package dev.tutti.tosca.internal.values;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Grammar;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.internal.yaml.Scalars;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Timestamps;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Versions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds values to their definitions, and fills in the defaults of data types (TOSCA 2.0 sections 9.1 to 9.8). */
public final class Typing {
    /** Defaults can hold values with defaults of their own, without end. */
    private static final int MAX_DEFAULT_DEPTH = 32;

    private static final int MAX_NESTED_DEFAULTS = 100_000;

    private final Types types;
    private final Clauses clauses;
    private final Resolver resolver;
    private int depth;
    private int defaultDepth;
    private int nestedDefaults;

    public Typing(Types types, Clauses clauses, Resolver resolver) {
        this.types = types;
        this.clauses = clauses;
        this.resolver = resolver.signatures() != null
                ? resolver
                : new Resolver.Layered(resolver, resolver::schemaOf, clauses.signatures());
    }

    /** The value of a definition: the assigned one, if that exists and does not come from an unset input. */
    public Expression value(Property definition, Element assigned, String what) {
        if (assigned.exists() && assigned.isEmpty()) {
            checkNull(definition, assigned, what);
        }
        Expression value = Expressions.read(assigned, resolver, definition.schema());
        if (assigned.exists() && (assigned.isEmpty() || !(value instanceof Value.Null))) {
            if (!(value instanceof Value)
                    && !assigned.equals(definition.value())
                    && (definition.required() || definition.value().exists())) {
                onceInputsAreKnown(value, known -> {
                    if (known instanceof Value.Null) {
                        assigned.problem(
                                what + " would have no value; give the instance one, or give the input a default");
                    }
                });
            }
            return conform(value, definition.schema(), assigned, what);
        }
        return conform(
                Expressions.read(definition.value(), resolver, definition.schema()),
                definition.schema(),
                definition.value(),
                what);
    }

    /**
     * Checks as much of a value as is known. An unset value passes; whether it may be unset is the caller's to say.
     *
     * @param at where the value comes from, which need not have the value's shape
     */
    public Expression conform(Expression value, Schema schema, Element at, String what) {
        if (value instanceof Value.Null) {
            return value;
        } else if (value instanceof Reference || value instanceof Expression.Call) {
            checkSource(Objects.requireNonNullElse(value.ofEachInstance(), value), schema, at, what);
            if (!types.library().isFlattened()) {
                clauses.checkIndexes(value, at, what);
            }
            testLater(value, schema, at, what);
            testForEachInstance(value, schema, at, what);
            return value;
        }
        depth++;
        Expression shaped = shape(value, schema, at, what);
        depth--;
        if (shaped == null) {
            return Expressions.unknown(at);
        } else if (shaped instanceof Value constant) {
            clauses.check(constant, schema, at, what, resolver);
        } else {
            testLater(shaped, schema, at, what);
        }
        return shaped;
    }

    /** Sections 9.1.1.1 and 9.1.1.6: null is the one value of nil, and of no other type. */
    private void checkNull(Property definition, Element assigned, String what) {
        if (!isStrict(assigned)) {
            return;
        }
        if (definition.schema().primitive() == Primitive.NIL && !assigned.text().equals("null")) {
            assigned.problem(what + " must be written as null");
        } else if (!definition.required() && definition.schema().kind() != Kind.ANY) {
            assigned.problem(what + " cannot be null; give it a value, or remove it");
        }
    }

    /** Section 9.4: what a function reads must be of a compatible type. */
    private void checkSource(Expression value, Schema schema, Element at, String what) {
        if (at.isTosca2() && value instanceof Reference reference) {
            Schema source = resolver.schemaOf(reference);
            if (!schema.admits(source) && isStrict(at)) {
                at.problem(what + " must be of type " + schema.type() + ", but reads a value of type " + source.type()
                        + "; change one of the types");
            }
        }
    }

    /** Simple Profile models pass numbers as strings and the like, so only a value of the right kind is tested. */
    private void testLater(Expression value, Schema schema, Element at, String what) {
        if (!schema.allClauses().isEmpty()) {
            clauses.later(value, known -> {
                if (Kind.of(known) == schema.kind() || (known instanceof Value.Whole && schema.kind() == Kind.FLOAT)) {
                    clauses.check(known, schema, at, what, resolver);
                }
            });
        }
    }

    /** What would have been found here, had the inputs had their values. */
    private void testForEachInstance(Expression value, Schema schema, Element at, String what) {
        clauses.forEachInstance(constants -> {
            try {
                value.reduce(constants::whole);
            } catch (EvaluationException e) {
                at.problem(what + " cannot be worked out: " + e.getMessage());
            }
        });
        onceInputsAreKnown(value, known -> {
            // An agent has no data types, so it could not fill these in.
            if (conform(known, schema, at, what) instanceof Value shaped
                    && (known instanceof Value.Entries || known instanceof Value.Items)
                    && !shaped.equals(known)) {
                at.problem(what + " lacks the defaults of its type; give the input that type");
            }
        });
    }

    private void onceInputsAreKnown(Expression value, Consumer<Value> test) {
        if (value.references().stream().allMatch(Reference.Input.class::isInstance)) {
            clauses.forEachInstance(constants -> {
                if (constants.reduce(value) instanceof Value known) {
                    test.accept(known);
                }
            });
        }
    }

    private boolean isStrict(Element at) {
        return at.isTosca2() && !types.library().isFlattened();
    }

    private @Nullable Expression shape(Expression value, Schema schema, Element at, String what) {
        Primitive primitive = schema.primitive();
        Map<String, ? extends Expression> entries = value instanceof Value.Entries map
                ? map.entries()
                : value instanceof Expression.MapOf map ? map.entries() : null;
        List<? extends Expression> items = value instanceof Value.Items list
                ? list.items()
                : value instanceof Expression.ListOf list ? list.items() : null;
        if (primitive == null && schema.kind() == Kind.ANY) {
            // Within a list or map, a float goes to scripts as a JSON number, which has no spelling to keep.
            return depth > 1 && value instanceof Value.Decimal ? value : Expressions.asWritten(at, value);
        } else if (entries != null && schema.kind() == Kind.MAP) {
            return primitive == null ? complex(entries, schema, at, what) : map(entries, schema, at, what);
        } else if (items != null && primitive == Primitive.LIST) {
            return list(items, schema, at, what);
        } else if (value instanceof Expression.ListOf && primitive == Primitive.RANGE) {
            return value;
        }
        Value simple = (primitive != null && value instanceof Value constant)
                ? simple(unspelled(constant, primitive, at), primitive, schema, at, what)
                : null;
        if (simple == null) {
            String wanted = primitive == null ? "a map with the properties of " + schema.type() : primitive.wanted();
            String got = value instanceof Value constant ? constant.brief() : items != null ? "a list" : "a map";
            boolean unquoted = at.isScalar() && !(value instanceof Value.Text);
            String advice = "";
            if (primitive != null && primitive.hasUnits()) {
                advice = "; "
                        + Problems.choices(
                                at.text().replaceFirst("^[-+.\\d\\s]+", ""),
                                clauses.units(requireNonNull(schema.type()))
                                        .multipliers()
                                        .keySet());
            } else if (unquoted && schema.kind() == Kind.STRING) {
                advice = "; put it in quotes";
            } else if (primitive == Primitive.STRING && entries == null && items == null) {
                advice = "; make it a string, or pass it through concat";
            }
            at.problem(what + " must be " + wanted + ", but is "
                    + Problems.unlessSecret(what, unquoted ? at.text() : got) + advice);
        }
        return simple;
    }

    /** A number that an input with no type has kept as text, such as 0.50, is one again where a number is wanted. */
    private static Value unspelled(Value value, Primitive wanted, Element at) {
        if (!(value instanceof Value.Text text)
                || at.isScalar()
                || (wanted != Primitive.INTEGER && wanted != Primitive.FLOAT)) {
            return value;
        }
        Value number = Scalars.resolveOrKeep(text.value());
        return number.text().equals(text.value()) ? value : number;
    }

    private @Nullable Value simple(Value value, Primitive primitive, Schema schema, Element at, String what) {
        if (primitive == Primitive.FLOAT && value instanceof Value.Whole whole) {
            return new Value.Decimal((double) whole.value());
        }
        // The Simple Profile's own examples leave versions unquoted.
        if (primitive == Primitive.VERSION
                && at.source().grammar() == Grammar.SIMPLE
                && at.isScalar()
                && !(value instanceof Value.Text)) {
            return (value instanceof Value.Whole || Versions.sortable(at.text()) != null)
                    ? new Value.Text(at.text() + (value instanceof Value.Whole ? ".0" : ""))
                    : null;
        }
        boolean fits = Kind.of(value) == primitive.kind()
                && switch (primitive) {
                    case BYTES -> isBase64(value.text());
                    case VERSION -> Versions.sortable(value.text()) != null;
                    case TIMESTAMP -> Timestamps.parse(value.text(), !at.isTosca2()) != null;
                    case RANGE -> isRange(((Value.Items) value).items());
                    default -> !primitive.hasUnits() || isScalar(value.text(), requireNonNull(schema.type()), at, what);
                };
        return fits ? value : null;
    }

    private static boolean isRange(List<Value> ends) {
        return ends.size() == 2
                && ends.get(0) instanceof Value.Whole low
                && (ends.get(1) instanceof Value.Whole high
                        ? low.value() <= high.value()
                        : ends.get(1).text().equals("UNBOUNDED"));
    }

    /** RFC 2045 section 6.8. */
    private static boolean isBase64(String text) {
        String digits = text.replaceAll("\\s", "");
        return digits.length() % 4 == 0 && digits.matches("[A-Za-z0-9+/]*+={0,2}");
    }

    private boolean isScalar(String text, TypeDefinition type, Element at, String what) {
        String number = clauses.units(type).numberIn(text);
        // Section 9.1.2.2 wants a space before the unit, and the Simple Profile does not.
        if (number == null
                || (type.primitive() == Primitive.SCALAR && text.strip().chars().noneMatch(Character::isWhitespace))) {
            return false;
        }
        conform(Scalars.resolveOrKeep(number), ScalarTypes.numberOf(type, types), at, "the number of " + what);
        return true;
    }

    private Expression list(List<? extends Expression> items, Schema schema, Element at, String what) {
        List<Expression> checked = new ArrayList<>();
        for (Expression item : items) {
            int index = checked.size();
            checked.add(
                    entry(item, schema.entries(), at.isList() ? at.items().get(index) : at, what + "[" + index + "]"));
        }
        return Expression.list(checked);
    }

    private Expression map(Map<String, ? extends Expression> entries, Schema schema, Element at, String what) {
        Map<String, Expression> checked = new LinkedHashMap<>();
        Schema keys = schema.keys();
        entries.forEach((key, value) -> {
            Element place = at.has(key) ? at.get(key) : at;
            boolean text = keys.kind() == Kind.STRING || keys.kind() == Kind.ANY;
            Value typedKey = text ? new Value.Text(key) : Scalars.resolveOrKeep(key);
            if (at.has(key)
                    && isStrict(at)
                    && place.key().isScalar()
                    && !(place.key().scalar() instanceof Value.Text)) {
                // Section 9.1.3.2.
                place.key().problem("a key of " + what + " must be a string; put " + key + " in quotes");
            }
            conform(typedKey, keys, place.key(), "a key of " + what);
            checked.put(key, entry(value, schema.entries(), place, what + "." + key));
        });
        return Expression.map(checked);
    }

    private Expression entry(Expression value, Schema schema, Element at, String what) {
        if (value instanceof Value.Null && at.isEmpty() && schema.kind() != Kind.ANY) {
            at.problem(what + " has no value; give it one, or remove it");
        }
        return conform(value, schema, at, what);
    }

    private Expression complex(Map<String, ? extends Expression> entries, Schema schema, Element at, String what) {
        Map<String, Property> properties = schema.properties();
        for (String key : entries.keySet()) {
            if (!properties.containsKey(key)) {
                at.get(key)
                        .key()
                        .problem(schema.type() + " has no property " + key + "; "
                                + Problems.choices(key, properties.keySet()));
            }
        }
        Map<String, Expression> checked = new LinkedHashMap<>();
        properties.forEach((name, property) -> {
            Element place = at.has(name) ? at.get(name) : at;
            Expression given = entries.get(name);
            Expression value;
            if (given == null || given instanceof Value.Null) {
                value = defaultOf(property, what + "." + name);
            } else {
                property.checkAssignable(place);
                value = conform(given, property.schema(), place, what + "." + name);
            }
            if (!(value instanceof Value.Null)) {
                checked.put(name, value);
            } else if (property.required() && property.schema().primitive() != Primitive.NIL) {
                at.problem(what + " lacks the required property " + name + "; add it");
            }
        });
        return Expression.map(checked);
    }

    private Expression defaultOf(Property property, String what) {
        if (!property.value().exists()) {
            return Value.NULL;
        }
        nestedDefaults = defaultDepth == 0 ? 0 : nestedDefaults + 1;
        if (defaultDepth >= MAX_DEFAULT_DEPTH || nestedDefaults > MAX_NESTED_DEFAULTS) {
            property.value()
                    .problem("the default of " + property.name() + " holds too many defaults of its own; remove it");
            return Expressions.unknown(property.value());
        }
        defaultDepth++;
        Expression value = conform(
                Expressions.read(property.value(), resolver, property.schema()),
                property.schema(),
                property.value(),
                what);
        defaultDepth--;
        return value;
    }
}
