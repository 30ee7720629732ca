package dev.tutti.tosca;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.template.InputValues;
import dev.tutti.tosca.internal.values.Retrial;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.internal.yaml.Source;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The inputs that a model was read without, since each instance has a value of its own. One thread at a time may use it. */
public final class OpenInputs {
    private final InputValues inputs;
    private final Retrial retrial;

    OpenInputs(InputValues inputs, Retrial retrial) {
        this.inputs = inputs;
        this.retrial = retrial;
    }

    /** In the model's order. */
    public Set<String> names() {
        return inputs.fallbacks().keySet();
    }

    /** What an instance has that is given no value: a null if the input is optional; nothing if it needs one. */
    public Optional<Value> fallback(String name) {
        Value fallback = requireNonNull(inputs.fallbacks().get(name));
        boolean required = requireNonNull(inputs.definitions().get(name)).required();
        return required && fallback instanceof Value.Null ? Optional.empty() : Optional.of(fallback);
    }

    /** The value as its input's type makes it. Nothing if it does not fit, and then {@code faults} are told why. */
    public Optional<Value> conform(String name, Value value, Consumer<String> faults) {
        var source = new Source(name, new Problems());
        Expression conformed = inputs.conform(name, value, Element.nothing(source));
        List<Problem> found = source.problems().drain();
        found.forEach(problem -> faults.accept(problem.message()));
        return found.isEmpty() && conformed instanceof Value sound ? Optional.of(sound) : Optional.empty();
    }

    /** What is wrong in the model if the inputs have these values, each with the inputs that have a part in it. */
    public Map<Problem, Set<String>> tryOut(Map<String, Value> values) {
        return retrial.with(values);
    }
}
