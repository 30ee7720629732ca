package dev.tutti.tosca.internal.values;

import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.grammar.Header;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that a model defines, and the calls of them (TOSCA 2.0 section 10.4). */
public final class Signatures {
    private record Signature(List<Schema> arguments, int required, boolean variadic, Schema result) {
        boolean takes(int count) {
            return count >= required && (variadic || count <= arguments.size());
        }

        Schema argument(int index) {
            return arguments.isEmpty() ? Schema.ANY : arguments.get(Math.min(index, arguments.size() - 1));
        }

        @Override
        public String toString() {
            return arguments.stream()
                    .map(each -> String.valueOf(each.type()))
                    .collect(joining(", ", "[", variadic ? "...]" : "]"));
        }
    }

    private final Types types;
    private final Clauses clauses;
    private final Map<Element, Signature> read = new HashMap<>();
    private boolean inUse;

    Signatures(Types types, Clauses clauses) {
        this.types = types;
        this.clauses = clauses;
    }

    /** Checks every definition. Until then, calls are those of types that no template need use. */
    void checkAll(Consumer<Schema> schemas, Consumer<Element> implementations) {
        for (Element function : types.library().functions()) {
            for (Element written : function.get("signatures").items()) {
                Signature signature = signature(written);
                signature.arguments().forEach(schemas);
                schemas.accept(signature.result());
                implementations.accept(written.get("implementation"));
            }
        }
        for (Element refinement : local().entries()) {
            refine(types.library().function(refinement.source(), refinement.name()), refinement);
        }
        inUse = true;
    }

    /** The type of a call's result; null if there is no such function. */
    @Nullable
    Schema call(String function, List<Operand> arguments, Element at, Schema wanted) {
        Element outer = types.library().function(at.source(), function);
        if (!outer.exists() && !local().has(function)) {
            return null;
        }
        List<Signature> signatures = refine(outer, local().get(function));
        Signature match = signatures.stream()
                .filter(each -> each.takes(arguments.size())
                        && IntStream.range(0, arguments.size())
                                .allMatch(i -> fits(arguments.get(i), each.argument(i), at)))
                .findFirst()
                .orElseThrow(
                        () -> new EvaluationException("these arguments fit no signature of $" + function + "; give it "
                                + signatures.stream().map(Signature::toString).collect(joining(" or "))));
        if (!wanted.admits(match.result())) {
            throw new EvaluationException("$" + function + " gives "
                    + match.result().type() + ", but " + wanted.type() + " is needed here; change one of the types");
        }
        if (inUse) {
            at.cannotRun("$" + function + " cannot be run, since a model's code runs only in operations;"
                    + " work the value out in one, and map its output to an attribute");
        }
        return match.result();
    }

    private Element local() {
        return Header.serviceTemplate(types.library().main()).get("functions");
    }

    /** A service template may give other implementations to a function's signatures, and add more after them. */
    private List<Signature> refine(Element function, Element refinement) {
        List<Signature> all = new ArrayList<>(
                function.get("signatures").items().stream().map(this::signature).toList());
        List<Element> refined = refinement.get("signatures").items();
        for (int i = 0; i < refined.size(); i++) {
            Element written = refined.get(i);
            boolean typed = Stream.of("arguments", "optional_arguments", "variadic", "result")
                    .anyMatch(written::has);
            if (i >= all.size()) {
                all.add(signature(written));
            } else if (typed && !outline(signature(written)).equals(outline(all.get(i)))) {
                written.problem(
                        "only the implementation of a signature can be refined; add a new signature after the others");
            }
        }
        return all;
    }

    private static String outline(Signature signature) {
        return signature + " " + signature.required() + " " + signature.result().type();
    }

    private Signature signature(Element written) {
        return read.computeIfAbsent(written, first -> {
            List<Element> required = written.get("arguments").items();
            Element result = written.get("result");
            return new Signature(
                    Stream.concat(required.stream(), written.get("optional_arguments").items().stream())
                            .map(each -> Schema.read(each, types))
                            .toList(),
                    required.size(),
                    written.get("variadic").flag(false),
                    result.exists() ? Schema.read(result, types) : Schema.ANY);
        });
    }

    /** What is wrong with an argument is no problem as long as another signature may take it. */
    private boolean fits(Operand argument, Schema schema, Element at) {
        if (!(argument.value() instanceof Value value)) {
            return schema.admits(argument.type().get());
        }
        return clauses.allows(value, schema, at);
    }
}
