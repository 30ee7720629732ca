package dev.tutti.itest;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Upgrades that change only bundles. Each starts from the runtime before it. */
@Tag("fleet")
class SwapInPlaceTest {
    private static final String TYPES = """
            interface_types:
              Ear: {notifications: {sound: {description: Tells of one.}}}
            node_types:
              Listener:
                derived_from: tosca.nodes.Root
                attributes: {heard: {type: string}}
                interfaces:
                  Ear: {type: Ear, notifications: {sound: {implementation: listen.sh, outputs: {heard: [SELF, heard]}}}}
            """;

    private LocalFleet fleet;
    private App app;
    private Path runtime;

    @Test
    void anUpgradeRestartsOnlyTheBundlesThatChangeAndThoseWiredToThem(@TempDir Path folder) throws IOException {
        runtime = TestBundle.copyRuntimeTo(folder.resolve("runtime"));
        try (var own = new LocalFleet("p")) {
            fleet = own;
            app = new App(fleet, folder);
            Path bystander = TestBundle.probe("bystander", 1, app)
                    .importing("com.acme.extra;resolution:=optional")
                    .saveAs(folder.resolve("bystander.jar"));
            fleet.tutti("plugin", "install", bystander, "--to", "p").ok();
            app.file(
                            "parts.yaml",
                            Files.readString(app.model.resolve("parts.yaml")).replace("node_types:\n", TYPES))
                    .file("listen.sh", "echo $$ >> 'STAGE/listeners'; exec sleep 600")
                    .node("ear", "p", "type: Listener")
                    .deploy()
                    .ok();
            long listener = awaitOneListenerOtherThan(0);

            Path output = fleet.folderOf("p").resolve("output.log");
            String connected = Files.readString(output);
            change("bundles/tutti-installer", "plugins/tutti-shell");
            assertThat(restartedByAnUpgrade()).containsExactlyInAnyOrder("dev.tutti.installer", "dev.tutti.shell");
            assertThat(output).content().endsWith("Z connected\n").isEqualTo(connected);
            assertThat(app.events()).containsExactly("bystander 1 starts");
            listener = awaitOneListenerOtherThan(listener);

            // A boot would wire the bystander to the new bundle. The agent uses only a service of the other.
            change("bundles/tutti-process");
            TestBundle.probe("extra", 1, app)
                    .header("Export-Package", "com.acme.extra")
                    .saveAs(runtime.resolve("bundles/extra.jar"));
            assertThat(restartedByAnUpgrade()).containsExactlyInAnyOrder("dev.tutti.process", "extra", "bystander");
            // The shell's bundle has stayed from the first slot, which is gone.
            app.node("script", "p").deploy().ok();

            app.forgetEvents();
            change("bundles/tutti-planner");
            assertThat(restartedByAnUpgrade())
                    .contains("dev.tutti.planner", "dev.tutti.agent")
                    .doesNotContain("dev.tutti.tosca", "dev.tutti.protocol");
            assertThat(app.events()).isEmpty();
            awaitOneListenerOtherThan(listener);
            app.run("undeploy", "--yes").ok();
        }
    }

    private void change(String... bundles) throws IOException {
        for (String bundle : bundles) {
            TestBundle.copyOf(bundle).saveAs(TestBundle.jarIn(runtime, bundle));
        }
    }

    /** The launcher stops no bundle but to install it anew, which gives it another id. */
    private List<String> restartedByAnUpgrade() {
        Set<String> before = bundles();
        fleet.tutti("agent", "upgrade", runtime, "--to", "p").ok();
        return bundles().stream()
                .filter(row -> !before.contains(row))
                .map(row -> row.split("[|(]", -1)[3].strip())
                .toList();
    }

    private Set<String> bundles() {
        return fleet.tutti("shell", "p", "-c", "lb -s")
                .ok()
                .out()
                .lines()
                .filter(row -> row.contains("|Active"))
                .collect(toSet());
    }

    private long awaitOneListenerOtherThan(long old) {
        Await.until(() -> assertThat(listeners()).hasSize(1).doesNotContain(old));
        return listeners().get(0);
    }

    private List<Long> listeners() {
        return app.read("listeners")
                .lines()
                .map(Long::valueOf)
                .filter(Await::isRunning)
                .toList();
    }
}
