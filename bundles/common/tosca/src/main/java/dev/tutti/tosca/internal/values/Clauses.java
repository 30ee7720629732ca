package dev.tutti.tosca.internal.values;

import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.internal.yaml.Source;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Units;
import dev.tutti.tosca.model.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tests values against validation clauses (TOSCA 2.0 section 9.10; Simple Profile 1.3 section 3.6.3). */
public final class Clauses {
    /** The name of the input that stands for the value under test. */
    public static final String SUBJECT = "$value";

    private static final int MAX_TRIALS = 16;

    private record Use(
            Element clause,
            @Nullable TypeDefinition type,
            @Nullable TypeDefinition entries) {}

    /** A clause that asks about the graph has to be read again for each template. */
    private record Parsed(Expression test, boolean asks) {}

    private final Types types;
    private final Signatures signatures;
    private final Map<Use, Parsed> parsed = new HashMap<>();
    private final Map<TypeDefinition, Units> units = new HashMap<>();

    /** The tests that have to wait for the values of properties. */
    private final Deque<Consumer<Constants>> pending = new ArrayDeque<>();

    /** The same tests and some more, to be made again with each instance's inputs. */
    private final List<Consumer<Constants>> repeatable = new ArrayList<>();

    private boolean finished;
    private int trials;

    public Clauses(Types types) {
        this.types = types;
        this.signatures = new Signatures(types, this);
    }

    /** A Simple Profile constraint on something else than a value of its own definition. */
    public static Expression test(Element constraint, Expression subject, Schema schema) {
        return test(constraint, subject, schema, Resolver.UNBOUND);
    }

    /** The same, where its operand may be a function. */
    public static Expression test(Element constraint, Expression subject, Schema schema, Resolver resolver) {
        return about(subject, Constraints.translate(constraint, schema, resolver));
    }

    /** The value under test, or a part of it. */
    static Reference subject(List<Value> path, Element at) {
        return new Reference.Input(SUBJECT, path, at.position());
    }

    public Signatures signatures() {
        return signatures;
    }

    /** Tests the values that come from properties, now that those are known. One that needs an attribute is let be. */
    public void finish(Topology topology) {
        repeatable.addAll(pending);
        finished = true;
        settle(new Constants(topology, input -> input));
    }

    void settle(Constants constants) {
        while (!pending.isEmpty()) {
            pending.remove().accept(constants);
        }
    }

    /** A test that only an input which is left open can call for. */
    void forEachInstance(Consumer<Constants> test) {
        if (!finished && !types.library().isFlattened()) {
            repeatable.add(test);
        }
    }

    List<Consumer<Constants>> repeatable() {
        return repeatable;
    }

    Problems problems() {
        return types.library().main().source().problems();
    }

    void later(Expression expression, Consumer<Value> test) {
        pending.add(constants -> {
            if (constants.reduce(expression) instanceof Value value) {
                test.accept(value);
            }
        });
    }

    /** An index into a property's list can be tested once that property is known. */
    void checkIndexes(Expression expression, Element at, String what) {
        if (expression.references().stream().anyMatch(Clauses::hasIndex)) {
            pending.add(constants -> {
                try {
                    expression.reduce(constants::whole);
                } catch (EvaluationException e) {
                    at.problem(what + " cannot be worked out: " + e.getMessage()
                            + "; correct the path, or the value that it reads");
                }
            });
        }
    }

    private static boolean hasIndex(Reference reference) {
        return reference instanceof Reference.Read read && read.path().stream().anyMatch(Value.Whole.class::isInstance);
    }

    /** A definition's clauses as conditions, for a value that comes only when something runs. */
    public List<Expression> conditionsOn(Reference subject, Schema schema, Resolver surroundings) {
        schema.allClauses().forEach(clause -> check(clause, schema));
        return schema.allClauses().stream()
                .map(clause -> about(subject, read(clause, schema, surroundings)))
                .toList();
    }

    /** Checks a clause's own form. */
    void check(Element clause, Schema schema) {
        Expression test = parse(clause, schema).test();
        if (!(test instanceof Expression.Call || test instanceof Reference || test instanceof Value.Bool)) {
            clause.problem("validation must be a condition, such as {$less_than: [$value, 10]}");
        }
    }

    public Units units(TypeDefinition type) {
        return units.computeIfAbsent(type, first -> Units.of(ScalarTypes.describe(type)));
    }

    /** Whether a value is of a type. It is tried in a text of its own, whose problems nobody is told. */
    boolean allows(Value value, Schema schema, Element at) {
        if (trials >= MAX_TRIALS) {
            throw new EvaluationException("this function is needed to test its own arguments; break the cycle");
        }
        Problems trial = new Problems();
        Source source = new Source(at.position().file(), trial);
        source.readAs(at.source().grammar());
        trials++;
        try {
            new Typing(types, this, Resolver.UNBOUND).conform(value, schema, Element.nothing(source), "the argument");
            trial.throwIfAny();
            return true;
        } catch (InvalidModelException e) {
            return false;
        } finally {
            trials--;
        }
    }

    void check(Value value, Schema schema, Element at, String what, Resolver surroundings) {
        for (Element clause : schema.allClauses()) {
            Parsed general = parse(clause, schema);
            Expression test = general.asks() ? read(clause, schema, surroundings) : general.test();
            if (general.asks() && test.references().stream().anyMatch(Reference.Read.class::isInstance)) {
                pending.add(constants -> {
                    // There is nothing to hold the value to while an optional property is unset.
                    if (test.references().stream().map(constants::reduce).noneMatch(Value.NULL::equals)) {
                        judge(
                                value,
                                clause,
                                at,
                                what,
                                () -> test.reduce(each -> isSubject(each) ? value : constants.whole(each)));
                    }
                });
            } else {
                judge(value, clause, at, what, () -> about(value, test));
            }
        }
    }

    private static void judge(Value value, Element clause, Element at, String what, Supplier<Expression> verdict) {
        try {
            if (verdict.get() instanceof Value result && !result.equals(new Value.Bool(true))) {
                at.problem(what + " is " + Problems.unlessSecret(what, value.brief()) + ", but must meet "
                        + shown(clause));
            }
        } catch (EvaluationException e) {
            at.problem(what + " cannot be tested against " + shown(clause) + ": " + e.getMessage());
        }
    }

    private static Expression about(Expression subject, Expression test) {
        return test.reduce(reference -> isSubject(reference) ? subject : reference);
    }

    private static boolean isSubject(Reference reference) {
        return reference instanceof Reference.Input input && input.name().equals(SUBJECT);
    }

    private Parsed parse(Element clause, Schema schema) {
        Use use = new Use(clause, schema.type(), schema.entries().type());
        Parsed known = parsed.get(use);
        if (known == null) {
            Expression test = read(clause, schema, Resolver.UNBOUND);
            known = new Parsed(test, test.references().stream().anyMatch(Expressions::isUnknown));
            parsed.put(use, known);
        }
        return known;
    }

    private Expression read(Element clause, Schema schema, Resolver surroundings) {
        Resolver resolver = new Resolver.Layered(
                (function, arguments, at) -> function.equals("value")
                        ? subject(arguments, at)
                        : surroundings.resolve(function, arguments, at),
                reference -> isSubject(reference)
                        ? schema.at(((Reference.Input) reference).path())
                        : surroundings.schemaOf(reference),
                signatures);
        return clause.isTosca2() ? Expressions.read(clause, resolver) : Constraints.translate(clause, schema, resolver);
    }

    private static String shown(Element clause) {
        String operand = clause.isList()
                ? clause.items().stream().map(Element::text).collect(joining(", ", "[", "]"))
                : clause.text();
        return (clause.isTosca2() ? "the validation clause" : clause.name() + ": " + operand) + " (" + clause.position()
                + ")";
    }
}
