package dev.tutti.agent.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.plugin.Switchboard;
import dev.tutti.agent.secret.Mask;
import dev.tutti.agent.secret.Secrets;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.identity.Settings.Privilege;
import dev.tutti.identity.Settings.Terms;
import dev.tutti.planner.Care;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperationsTest {
    @TempDir
    Path folder;

    private Duration timeout = Duration.ofSeconds(20);

    private Outcome outcomeOf(Supplier<Map<String, String>> plugin) throws IOException {
        return outcomeOf(plugin, "org", Settings.USUAL);
    }

    private Outcome outcomeOf(Supplier<Map<String, String>> plugin, String owner, Settings settings)
            throws IOException {
        var position = new Position("model", 1, 1);
        var operation = new Operation(
                new Artifact(Type.of("Plugin"), "file", position), List.of(), timeout, Map.of(), Map.of(), position);
        var step = new Step("create", Phase.CREATE, false, "", operation, Map.of(), Map.of(), Map.of(), Map.of());
        var unit = new Unit(
                "db#1",
                "db",
                "db",
                "db#1",
                List.of(),
                "db",
                List.of(),
                List.of(step),
                Map.of(),
                Map.of(),
                List.of(),
                Map.of(),
                Care.DEFAULT,
                position);
        var job = new Job(new Blueprint(1, Lineage.of("1", Map.of())), unit, step, Map.of(), Map.of(), false, null);
        var outcome = new CompletableFuture<Outcome>();
        var switchboard = new Switchboard(() -> {});
        try (var operations = new Operations(
                Instance.parse("a/1@org"),
                folder,
                () -> settings,
                Map::of,
                "boot",
                null,
                switchboard,
                Runnable::run,
                Duration.ofMillis(500))) {
            switchboard.add(1, new Executor() {
                @Override
                public Set<String> artifactTypes() {
                    return Set.of("Plugin");
                }

                @Override
                public Map<String, String> execute(OperationContext context) {
                    return plugin.get();
                }
            });
            operations.start(
                    new Workshop.Order(
                            new DeploymentId("app", owner),
                            job,
                            folder,
                            null,
                            new NodeFolder(folder),
                            new Secrets(Map.of(), new Mask())),
                    outcome::complete);
            return outcome.orTimeout(30, TimeUnit.SECONDS).join();
        }
    }

    @Test
    void aPluginThatThrowsFailsItsOperation() throws IOException {
        assertThat(outcomeOf(() -> {
                    throw new NoClassDefFoundError("some/Library");
                }))
                .isInstanceOfSatisfying(
                        Outcome.Failed.class,
                        failed -> assertThat(failed.message()).contains("some/Library"));
    }

    @Test
    void aPluginThatHangsAndIgnoresInterruptsFailsItsOperation() throws IOException {
        var never = new CompletableFuture<Map<String, String>>();
        timeout = Duration.ofMillis(50);

        assertThat(outcomeOf(never::join))
                .isInstanceOfSatisfying(
                        Outcome.Failed.class,
                        failed -> assertThat(failed.message()).contains("hung"));

        never.complete(Map.of());
    }

    @Test
    void aPluginsExecutorServesAnotherOrganisationOnlyOnceItsNodeHasBeenGrantedBundles() throws IOException {
        String me = Files.getAttribute(folder, "unix:uid").toString();
        var denying = new Settings(false, Map.of("acme", new Terms(false, me, Set.of(Privilege.CONTAINERS))));
        var granting = new Settings(false, Map.of("acme", new Terms(false, me, Set.of(Privilege.BUNDLES))));
        assertThat(outcomeOf(Map::of, "acme", denying))
                .isInstanceOfSatisfying(
                        Outcome.Failed.class,
                        failed -> assertThat(failed.message()).contains("add bundles to organisations.acme.grant"));
        assertThat(outcomeOf(Map::of, "acme", granting)).isInstanceOf(Outcome.Succeeded.class);
        assertThat(outcomeOf(Map::of, "acme", denying)).isInstanceOf(Outcome.Succeeded.class);
    }
}
