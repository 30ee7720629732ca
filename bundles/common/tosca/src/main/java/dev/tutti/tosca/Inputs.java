package dev.tutti.tosca;

import dev.tutti.tosca.model.Value;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Values for a model's inputs, in order of precedence. They are data, never functions.
 *
 * @param typed text, read as the input's type demands; it stays as it is for a string, and for an input with no type
 * @param file a YAML or JSON map
 * @param piece that map, if it is only a piece of the file, which has been read already
 * @param earlier the {@link Model#givenInputs()} of an earlier run; those that the model no longer has are dropped
 * @param complete whether an input with no value is a problem if required, and unset if not; otherwise it stays a
 *     reference
 * @param open which inputs stay references in any case, since each instance has a value of its own
 */
public record Inputs(
        Map<String, String> typed,
        @Nullable Path file,
        @Nullable Yaml piece,
        Map<String, Value> earlier,
        boolean complete,
        Predicate<String> open) {
    public static final Inputs NONE = new Inputs(Map.of(), null, Map.of(), false);

    public Inputs(Map<String, String> typed, @Nullable Path file, Map<String, Value> earlier, boolean complete) {
        this(typed, file, null, earlier, complete);
    }

    public Inputs(
            Map<String, String> typed,
            @Nullable Path file,
            @Nullable Yaml piece,
            Map<String, Value> earlier,
            boolean complete) {
        this(typed, file, piece, earlier, complete, any -> false);
    }

    public Inputs leavingOpen(Predicate<String> names) {
        return new Inputs(typed, file, piece, earlier, complete, names);
    }
}
