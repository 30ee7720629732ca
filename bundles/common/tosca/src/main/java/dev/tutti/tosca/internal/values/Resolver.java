package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers the functions that ask about a value's surroundings, such as get_input and get_property. */
public interface Resolver {
    /** For values that belong to no template yet, of which only the form can be checked. */
    Resolver UNBOUND = (function, arguments, at) -> {
        if (function.equals("value")) {
            throw new EvaluationException("$value has a meaning only in a validation clause; remove it");
        }
        return Expressions.unknown(at);
    };

    /** Throws {@link EvaluationException} to say why there is no answer. */
    Expression resolve(String function, List<Value> arguments, Element at);

    /** The type of what a reference reads, as far as it is known here. */
    default Schema schemaOf(Reference reference) {
        return Schema.ANY;
    }

    /** The functions that the model defines; null where none can be called. */
    default @Nullable Signatures signatures() {
        return null;
    }

    /** This one, with the answers of another. The other's types come first. */
    default Resolver answering(Resolver answers, Function<Reference, Schema> types) {
        return new Layered(
                answers,
                reference -> {
                    Schema known = types.apply(reference);
                    return known.type() != null ? known : schemaOf(reference);
                },
                signatures());
    }

    /** A resolver that is put together from others. */
    record Layered(
            Resolver answers,
            Function<Reference, Schema> types,
            @Nullable Signatures signatures) implements Resolver {
        @Override
        public Expression resolve(String function, List<Value> arguments, Element at) {
            return answers.resolve(function, arguments, at);
        }

        @Override
        public Schema schemaOf(Reference reference) {
            return types.apply(reference);
        }
    }
}
