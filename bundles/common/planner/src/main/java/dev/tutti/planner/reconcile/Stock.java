package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.SecretNode;
import dev.tutti.planner.unit.Unit;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The secrets that a deployment can have on this gateway, and what it can know of the gateway itself.
 *
 * @param versions by name; never the values
 * @param remedy how to supply one, with {@code %s} for its name
 * @param likeness null unless the deployment asks for it
 */
public record Stock(
        Map<String, String> versions,
        String remedy,
        @Nullable Likeness likeness) {
    public static final Stock NONE = new Stock(Map.of(), "");

    public Stock(Map<String, String> versions, String remedy) {
        this(versions, remedy, null);
    }

    public Stock with(@Nullable Likeness current) {
        return new Stock(versions, remedy, current);
    }

    /** What a secret's node has to do to keep in step with it; null if nothing, or if it is another unit. */
    @Nullable
    Move follow(Installed now) {
        SecretNode secret = now.blueprint().secrets().isEmpty() ? null : SecretNode.of(now.unit());
        if (secret == null) {
            return likeness == null || now.blueprint().descriptions().isEmpty() ? null : likeness.follow(now);
        }
        String version = versions.get(secret.name());
        if (version == null) {
            return new Move.Wait(describe(secret.name()));
        }
        String json = secret.standingFor(version);
        return json.equals(now.valueOf(secret.attribute()))
                ? null
                : new Move.Become(now.state().knowing(Map.of(secret.attribute().name(), json), Map.of()));
    }

    /** A secret that a job has to wait for, in the user's words. None keeps a node from being stopped or deleted. */
    @Nullable
    String lackedBy(Job job) {
        return job.step().phase().compareTo(Phase.STOP) >= 0
                ? null
                : job.secrets().stream()
                        .filter(name -> !versions.containsKey(name))
                        .findFirst()
                        .map(this::describe)
                        .orElseGet(() -> job.routine() ? null : lackedHereBy(job.unit(), job.blueprint()));
    }

    /** An input of its own, a label or a fact that this instance lacks. */
    @Nullable
    String lackedHereBy(Unit unit, Blueprint of) {
        for (String input : of.openInputs().isEmpty() ? Set.<String>of() : unit.openInputs()) {
            if (of.openInputs().contains(input)) {
                return "its own value of the input " + input + " (give it one with --instance-inputs)";
            }
        }
        return likeness == null ? null : likeness.lackedBy(unit, of);
    }

    /** The same as for a job, for a unit that would be stopped, and could then not be started again. */
    @Nullable
    String lackedBy(Unit unit, Blueprint of) {
        return of.secrets().isEmpty()
                ? lackedHereBy(unit, of)
                : unit.lane().stream()
                        .flatMap(step -> step.reads().values().stream())
                        .map(of.secrets()::get)
                        .filter(name -> name != null && !versions.containsKey(name))
                        .findFirst()
                        .map(this::describe)
                        .orElseGet(() -> lackedHereBy(unit, of));
    }

    private String describe(String name) {
        return "the secret " + name + " (" + remedy.replace("%s", name) + ")";
    }
}
