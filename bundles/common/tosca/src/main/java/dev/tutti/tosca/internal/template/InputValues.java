package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.values.Signatures;
import dev.tutti.tosca.internal.values.TypeChecks;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Composer;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.internal.yaml.Source;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The inputs of a service template, and the values that they get (TOSCA 2.0 section 6.9.2). */
public final class InputValues {
    private static final int MAX_CHAIN = 100;

    /** A value from outside the model, and the place to blame for it. */
    private record Given(Value value, Element at) {}

    private final Element section;
    private final Typing typing;
    private final Signatures signatures;
    private final Map<String, Expression> passed = new HashMap<>();
    private final Set<String> binding = new HashSet<>();
    private boolean complete;
    private final Map<String, Value> fallbacks = new LinkedHashMap<>();
    private final Map<String, Property> definitions = new LinkedHashMap<>();
    private final Map<String, Given> given = new HashMap<>();
    private final Map<String, Expression> bound = new HashMap<>();
    private final Map<String, Parameter> parameters = new LinkedHashMap<>();

    public InputValues(Element section, Types types, Clauses clauses) {
        this.section = section;
        this.signatures = clauses.signatures();
        this.typing = new Typing(types, clauses, new Resolver.Layered(this::answer, this::schemaOf, signatures));
        TypeChecks checks = new TypeChecks(types, clauses);
        for (Element input : section.entries()) {
            if (input.has("mapping")) {
                input.get("mapping").problem("an input cannot have a mapping; remove it");
            }
            Property definition = Property.define(null, input, Keynames.PARAMETER, types);
            checks.check(definition);
            definitions.put(input.name(), definition);
        }
    }

    /** Takes the values of an earlier run, without those whose input is gone or fixed. A null leaves one unset. */
    public void keep(Map<String, Value> earlier) {
        definitions.forEach((name, definition) -> {
            Value value = earlier.get(name);
            if (value instanceof Value.Null) {
                bound.put(name, value);
            } else if (value != null && !definition.fixed()) {
                given.put(name, new Given(value, definition.definition().key()));
            }
        });
    }

    /** Takes the values in a file, over those taken so far. */
    public void take(Element file) {
        for (Element entry : file.entries()) {
            if (accepts(entry.name(), entry.key())
                    && Expressions.read(entry, Resolver.UNBOUND) instanceof Value value) {
                given.put(entry.name(), new Given(value, entry));
            }
        }
    }

    /** Takes what a user typed, over the values taken so far. Text stays text unless the input's type says otherwise. */
    public void take(String name, String text) {
        Property definition = definitions.get(name);
        if (!accepts(name, section) || definition == null) {
            return;
        }
        Kind kind = definition.schema().kind();
        Element at = definition.definition().key();
        Value value = new Value.Text(text);
        if (kind != Kind.STRING && kind != Kind.ANY && !text.isBlank()) {
            Element parsed = Composer.compose(
                            new Source("--input " + name, section.source().problems()), text)
                    .orElse(null);
            if (parsed != null
                    && !parsed.isEmpty()
                    && Expressions.read(parsed, Resolver.UNBOUND) instanceof Value data) {
                value = data;
                at = parsed.isScalar() ? at : parsed;
            }
        }
        given.put(name, new Given(value, at));
    }

    /** These stay references, and what they would have been is what an instance without a value falls back on. */
    public void leaveOpen(Predicate<String> names) {
        definitions.forEach((name, definition) -> {
            if (!definition.fixed() && names.test(name)) {
                fallbacks.put(name, Value.NULL);
            }
        });
    }

    /** Of the inputs that are left open. */
    public Map<String, Value> fallbacks() {
        return fallbacks;
    }

    public Map<String, Property> definitions() {
        return definitions;
    }

    /** Holds a value to its input's definition. Problems go to the model's. */
    public Expression conform(String name, Value value, Element at) {
        return typing.conform(value, requireNonNull(definitions.get(name)).schema(), at, "input " + name);
    }

    /** Takes a substituted node's property, which need not be known yet (section 15.2). */
    void pass(String name, Expression property, Element at) {
        if (property instanceof Value value) {
            given.put(name, new Given(value, at));
        } else {
            passed.put(name, property);
        }
    }

    /** Settles the inputs of a template that takes the place of a node, for which nobody else can give any. */
    void bindFor(Entity outer) {
        bind(false);
        definitions.forEach((name, definition) -> {
            Element at = definition.definition().key();
            if (!bound.containsKey(name) && !passed.containsKey(name) && definition.required()) {
                at.cannotRun("input " + name + " gets no value from " + outer
                        + "; map a property that is set, or give it a default");
            }
            bound.putIfAbsent(name, definition.required() ? Expressions.unknown(at) : Value.NULL);
        });
    }

    /** Settles each input's value. Unless they have to be complete, those without one stay references. */
    public void bind(boolean complete) {
        given.values().removeIf(each -> each.value() instanceof Value.Null);
        this.complete = complete;
        definitions.forEach(this::bind);
        // One that another's default reads is settled out of turn.
        definitions.keySet().forEach(name -> parameters.put(name, requireNonNull(parameters.remove(name))));
    }

    private void bind(String name, Property definition) {
        if (parameters.containsKey(name)) {
            return;
        } else if (binding.size() >= MAX_CHAIN || !binding.add(name)) {
            throw new EvaluationException(
                    "the default of input " + name + " depends on itself, or on too many others; give one a constant");
        }
        Given outside = given.get(name);
        Element at = definition.definition().key();
        Expression value = outside != null
                ? typing.conform(outside.value(), definition.schema(), outside.at(), "input " + name)
                : typing.value(definition, definition.value(), "the default of " + name);
        binding.remove(name);
        if (fallbacks.containsKey(name)) {
            if (value instanceof Value fallback) {
                fallbacks.put(name, fallback);
            } else {
                at.cannotRun("input " + name
                        + " differs by instance, and so does its default; give it a fixed one, or none");
            }
            parameters.put(name, new Parameter(definition.schema().kind(), Value.NULL, at.position()));
            return;
        }
        parameters.put(name, new Parameter(definition.schema().kind(), value, at.position()));
        if (!(value instanceof Value.Null)
                || (complete && !definition.required())
                || definition.value().exists()) {
            bound.put(name, value);
        } else if (complete) {
            at.problem("input " + name + " has no value; pass --input " + name + "=...");
        }
    }

    /** The functions in a default or a validation clause. */
    private Expression answer(String function, List<Value> arguments, Element at) {
        if (!function.equals("get_input")) {
            Expression unknown = Resolver.UNBOUND.resolve(function, arguments, at);
            at.cannotRun("inputs get their values before there is a graph for " + function
                    + " to ask; use it where the input is read");
            return unknown;
        }
        String name = arguments.isEmpty() ? "" : arguments.get(0).text();
        Property definition = definitions.get(name);
        if (definition != null) {
            bind(name, definition);
        }
        return get(arguments, at);
    }

    Schema schemaOf(Reference reference) {
        Property definition = reference instanceof Reference.Input input ? definitions.get(input.name()) : null;
        return definition == null ? Schema.ANY : definition.schema().at(((Reference.Input) reference).path());
    }

    Signatures signatures() {
        return signatures;
    }

    /** The values that came from outside, in the model's order. */
    public Map<String, Value> given() {
        Map<String, Value> values = new LinkedHashMap<>();
        for (String name : definitions.keySet()) {
            Given outside = given.get(name);
            if (outside != null) {
                values.put(name, outside.value());
            }
        }
        return Collections.unmodifiableMap(values);
    }

    Map<String, Parameter> parameters() {
        return Collections.unmodifiableMap(parameters);
    }

    /** Section 10.2.1.1. */
    Expression get(List<Value> arguments, Element at) {
        String name = arguments.isEmpty() ? "" : arguments.get(0).text();
        if (!definitions.containsKey(name)) {
            throw new EvaluationException(unknown(name));
        }
        Expression value = passed.getOrDefault(name, bound.get(name));
        if (value != null
                && value.references().stream()
                        .anyMatch(
                                each -> each instanceof Reference.Input read && !fallbacks.containsKey(read.name()))) {
            return Expressions.unknown(at);
        }
        Reference input = new Reference.Input(name, List.copyOf(arguments.subList(1, arguments.size())), at.position());
        return value == null ? input : input.reduce(whole -> value);
    }

    private boolean accepts(String name, Element at) {
        Property definition = definitions.get(name);
        if (definition == null) {
            at.problem(unknown(name));
        } else {
            definition.checkAssignable(at);
        }
        return definition != null;
    }

    private String unknown(String name) {
        return "the model has no input " + name + "; " + Problems.choices(name, definitions.keySet());
    }
}
