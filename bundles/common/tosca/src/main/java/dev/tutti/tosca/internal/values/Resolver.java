package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Value;
import java.util.List;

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
}
