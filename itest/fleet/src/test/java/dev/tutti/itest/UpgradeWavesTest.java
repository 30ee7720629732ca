package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runtime of two instances. */
@Tag("slow")
@Tag("fleet")
class UpgradeWavesTest {
    @TempDir
    Path folder;

    /** A runtime that differs in one bundle, which imports this package too. */
    private Path runtime(String name, String imported) throws IOException {
        Path runtime = TestBundle.copyRuntimeTo(folder.resolve(name));
        TestBundle.copyOf("bundles/tutti-storage")
                .importing(imported)
                .header("Bundle-Description", name)
                .saveAs(TestBundle.jarIn(runtime, "bundles/tutti-storage"));
        return runtime;
    }

    private static List<String> slots(LocalFleet fleet) {
        return fleet.tutti("agents", "(online=true)", "--json").ok().json().items().stream()
                .map(each -> each.get("facts").text("runtime.slot"))
                .toList();
    }

    @Test
    void aBadRuntimeStopsAtTheCanaryAnAbortTakesThatBackAndAGoodOneGoesEverywhere() throws IOException {
        try (var fleet = new LocalFleet("p")) {
            fleet.dev("add", "p");
            Path bad = runtime("bad", "com.acme.absent");
            assertThat(fleet.tutti("agent", "upgrade", bad, "--to", "p", "--waves", 1)
                            .exits(1)
                            .err())
                    .contains("aborted, since the canary", "com.acme.absent");
            assertThat(fleet.tutti("rollout", "status", "runtime.p").out()).contains("rolled-back", "1 failed");

            Path good = runtime("good", "org.osgi.framework");
            Command held = fleet.begin("agent", "upgrade", good, "--to", "p", "--healthy-for", 600);
            Await.until(() -> assertThat(slots(fleet)).hasSize(2).containsOnlyOnce("factory"));
            fleet.tutti("rollout", "abort", "runtime.p").ok();
            held.result().exits(1);
            Await.until(() -> assertThat(slots(fleet)).containsExactly("factory", "factory"));

            assertThat(fleet.tutti("agent", "upgrade", good, "--to", "p", "--healthy-for", 0, "--window", "00:00-24:00")
                            .ok()
                            .err())
                    .contains("Rollout: canary", "Rollout: wave 2", "Rollout: complete");
            assertThat(slots(fleet)).hasSize(2).doesNotContain("factory");
        }
    }
}
