package dev.tutti.agent.secret;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.unit.Fingerprint;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The secrets of one deployment at one moment: those that it names and may have, and no others. Masking one that it
 * may not have would let it test guesses.
 */
public final class Secrets {
    /** Set for an operation that is given a secret. It differs when any input does, and says nothing of their values. */
    private static final String STAMP = "TUTTI_SECRET_STAMP";

    private final Map<String, String> values;
    private final Mask mask;

    public Secrets(Map<String, String> values, Mask mask) {
        this.values = Map.copyOf(values);
        this.mask = mask;
    }

    public Mask mask() {
        return mask;
    }

    public @Nullable String valueOf(String name) {
        return values.get(name);
    }

    /** See {@link Job#inputs}. A stop or delete goes without an input whose secret has been removed. */
    public Map<String, Value> inputsOf(Job job, UnaryOperator<String> location) {
        for (String name : job.secrets()) {
            if (!values.containsKey(name) && (job.isCall() || job.listens())) {
                throw new EvaluationException("the secret " + name + " is no longer here; see `tutti secret set`");
            }
        }
        return job.inputs(location, values);
    }

    /** Tells executors that the variables must be neither stored nor hashed. */
    public static void stamp(Job job, Map<String, String> environment) {
        environment.remove(STAMP);
        if (!job.secrets().isEmpty()) {
            environment.put(
                    STAMP,
                    new Fingerprint()
                            .add(job.step().fingerprint())
                            .add(new TreeMap<>(job.attributes()))
                            .finish());
        }
    }

    /** Stars would make an attribute wrong, so an output that sets one and holds a secret fails its operation. */
    public Map<String, String> screen(Job job, Map<String, String> outputs) throws OperationFailedException {
        Map<String, String> screened = new HashMap<>();
        for (Map.Entry<String, String> output : outputs.entrySet()) {
            String name = output.getKey();
            if (job.step().outputs().containsKey(name)) {
                refuseSecretsIn(job, name, output.getValue());
                screened.put(name, output.getValue());
            } else {
                screened.put(mask.over(name), mask.over(output.getValue()));
            }
        }
        return Map.copyOf(screened);
    }

    private void refuseSecretsIn(Job job, String output, String text) throws OperationFailedException {
        for (Map.Entry<String, String> secret : values.entrySet()) {
            boolean given = job.secrets().contains(secret.getKey());
            if (Mask.formsOf(secret.getValue())
                    .anyMatch(form -> (given || form.length() >= Mask.DISTINCTIVE) && text.contains(form))) {
                throw new OperationFailedException("its output '" + output + "' holds the secret " + secret.getKey()
                        + ", and an attribute is stored and shown; leave it out, and let readers concat the secret");
            }
        }
    }
}
