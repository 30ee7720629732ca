package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** From the call of the webhook to the first operation on the agent, with a fetch over HTTPS between. */
class WebhookBenchmark extends GitTest {
    private static final int RUNS = 11;

    @Test
    void fromWebhookToFirstOperation() throws Exception {
        withNode("db", "a");
        commitSetting("s0");
        List<Double> seconds = new ArrayList<>();
        try (var https = new FileServer("127.0.0.1");
                Served server = new Served(
                        FLEET,
                        "--git",
                        git.serveOn(https, "token"),
                        "--interval",
                        3600,
                        "--git-ca",
                        FileServer.writeRoot(folder.resolve("ca.pem")),
                        "--git-token-file",
                        file("token", "token"),
                        "--webhook-secret-file",
                        file("secret", Hooks.SECRET))) {
            awaitEvents("db create v1", "db configure s0", "db start");
            server.live();
            for (int run = 1; run <= RUNS; run++) {
                commitSetting("s" + run);
                Instant called = Instant.now();
                assertThat(Hooks.asGitHub(server)).isEqualTo(202);
                awaitChange("db", "s" + (run - 1), "s" + run);
                // The script writes this before all else.
                Instant begun =
                        Files.getLastModifiedTime(app.staged("db.stop.pid")).toInstant();
                seconds.add(Duration.between(called, begun).toMillis() / 1000.0);
            }
        }
        System.out.printf(
                "From webhook to first operation on the %s broker: median %.2f s of %d, the first %.2f s, range %.2f-%.2f s%n",
                LocalFleet.BROKER,
                Chains.median(seconds),
                RUNS,
                seconds.get(0),
                Collections.min(seconds),
                Collections.max(seconds));
        assertThat(Chains.median(seconds)).isLessThan(1);
    }
}
