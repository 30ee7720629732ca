package dev.tutti.server.layout;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.model.Diagram;
import dev.tutti.server.layout.Arrangement.Detail;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Lays diagrams out, in less detail where they are too large or too tangled for more. */
public final class Layouts {
    /** Past these, the lines between agents hide more than they show. */
    private static final int MOST_NODES_IN_FULL = 60;

    private static final int MOST_WIRES_IN_FULL = 200;
    private static final int MOST_WIRES = 5_000;
    private static final int MOST_COLUMNS_PASSED = 20_000;
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private Layouts() {}

    /** One at a time, so that it never takes more than one core. */
    public static synchronized Layout of(Diagram diagram) {
        int wires = diagram.arrows().size();
        boolean small = diagram.boxes().size() <= MOST_NODES_IN_FULL && wires <= MOST_WIRES_IN_FULL;
        Layout layout = small ? attempt(diagram, Detail.ALL) : null;
        if (layout == null && wires <= MOST_WIRES) {
            layout = attempt(new Columns(diagram).within(MOST_COLUMNS_PASSED), Detail.BY_AGENT);
        }
        return layout != null
                ? layout
                : requireNonNull(new Arrangement(diagram, Detail.NONE).within(Duration.ofDays(1)));
    }

    private static @Nullable Layout attempt(Diagram diagram, Detail detail) {
        try {
            return new Arrangement(diagram, detail).within(PATIENCE);
        } catch (RuntimeException | StackOverflowError tooTangled) {
            return null;
        }
    }
}
