package dev.tutti.client.policy;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Session;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The way to an organisation's policies, for each path to its signature. It costs nothing where there are none. */
public final class Gate {
    /** Finds the nodes that are just what published types make of their properties. */
    public interface Origins {
        Map<String, Resident.Origin> in(Scene scene) throws IOException, InterruptedException;
    }

    private record Compiled(String text, Rulebook rulebook) {}

    /** A server makes a session for each piece of work, and compiling is the slow part. */
    private static final AtomicReference<@Nullable Compiled> LAST = new AtomicReference<>();

    private final Session session;
    private final Charter charter;
    private final Origins origins;

    public Gate(Session session, Charter charter, Origins origins) {
        this.session = session;
        this.charter = charter;
        this.origins = origins;
    }

    /** Null if there are none, and throws if they cannot be had. Call it once the session is in step with the broker. */
    public @Nullable Policies policies() throws IOException, InterruptedException {
        Charter.Edition edition = charter.pinned().isEmpty() ? null : charter.current();
        return edition == null
                ? null
                : new Policies(compile(edition.text()), session.keyring().identity(), origins);
    }

    private static Rulebook compile(String text) throws IOException {
        Compiled last = LAST.get();
        try {
            if (last == null || !last.text().equals(text)) {
                last = new Compiled(text, RulebookReader.find().read("policies", text));
                LAST.set(last);
            }
            return last.rulebook();
        } catch (InvalidModelException e) {
            throw new RefusedException("this version of Tutti cannot read the organisation's policies, and nothing is"
                    + " signed without them: " + e.problems().get(0));
        }
    }
}
