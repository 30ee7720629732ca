package dev.tutti.client.deployment;

import dev.tutti.client.model.AgentNames;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.client.sites.Tables;
import dev.tutti.client.sites.Tabulation;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.split.Placement;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the model of a deploy together with the inputs that differ by instance. */
record Sites(DeploymentId id, Session session, Roster roster, Supplier<Set<Instance>> reporters) {
    /** Reads it with these inputs left open, and any that its file of instance inputs has. */
    interface Reader {
        Source read(Set<String> open) throws IOException, InterruptedException, InvalidModelException;
    }

    /** Unless it {@code keeps} the former values, only their nonces are used again. */
    Source read(Tables former, boolean keeps, @Nullable String fallback, Reader reader)
            throws IOException, InterruptedException, InvalidModelException {
        Set<String> kept = new TreeSet<>(keeps ? former.given() : Set.of());
        while (true) {
            Source source = reader.read(Set.copyOf(kept));
            if (source.instanceInputs() == null && source.model().openInputs() == null) {
                return source;
            }
            source.use(Tabulation.of(
                    source,
                    new Placement.Agents(
                            fallback,
                            new AgentNames(id.owner(), session.keyring().directories())),
                    new Tabulation.Basis(id, former, keeps, known(), () -> session.newName() + session.newName())));
            // One whose last value has gone is like any other again.
            if (!kept.retainAll(source.tables().given())) {
                return source;
            }
        }
    }

    /** Another organisation's instances are known only by their reports. */
    private List<Inventory.Item> known() {
        return Stream.concat(
                        Inventory.known(roster).stream(),
                        reporters.get().stream()
                                .filter(instance -> !roster.isOwn(instance.address()))
                                .sorted(Comparator.comparing(Instance::toString))
                                .map(instance -> new Inventory.Item(instance, false, Map.of(), "")))
                .toList();
    }
}
