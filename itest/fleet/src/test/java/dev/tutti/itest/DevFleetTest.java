package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("fleet")
class DevFleetTest {
    @Test
    @Tag("slow")
    void aFleetGrowsStopsStartsAndLeavesNothingBehind(@TempDir Path folder) {
        String home;
        try (var fleet = new LocalFleet("a,c@other")) {
            home = fleet.home().toString();
            assertThat(fleet.dev("ps", "--json").json().column("name", "pid"))
                    .containsOnlyKeys("a@dev", "c@other", "broker");
            assertThat(fleet.member("broker").text("url")).startsWith("mqtts://");
            assertThat(fleet.tutti("--as", "other", "agents", "--json").json().column("name", "online"))
                    .isEqualTo(Map.of("c@other", "true"));
            assertThat(fleet.tutti("dev", "up", "--agents", "b").exits(1).err()).contains("already up");

            App app = new App(fleet, folder)
                    .node("db", "a")
                    .node("daemon", "a", "type: tutti.nodes.Process", "properties: {command: [sleep, 600]}");
            app.deploy().ok();
            fleet.dev("add", "a", "--label", "site=berlin");
            Await.until(() -> assertThat(app.operationsOf("db"))
                    .containsExactly("create", "configure", "start", "create", "configure", "start"));
            Tree berlin = fleet.tutti("agents", "(&(site=berlin)(cores>=1))", "--json")
                    .ok()
                    .json();
            assertThat(berlin.column("instance", "name")).isEqualTo(Map.of("2", "a@dev"));
            assertThat(app.run("status", "--instance", "a/2", "--json")
                            .json()
                            .get("nodes")
                            .column("instance", "agent"))
                    .containsOnlyKeys("2");

            fleet.dev("stop", "a/1");
            fleet.kill("a/2");
            Await.until(() -> assertThat(fleet.tutti("agents", "--json")
                            .json()
                            .column("instance", "online")
                            .values())
                    .containsExactly("false", "false"));
            fleet.dev("start", "a");
            assertThat(fleet.tutti("agents", "--json")
                            .json()
                            .column("instance", "online")
                            .values())
                    .containsExactly("true", "true");
            assertThat(Await.processesMentioning(home)).hasSizeGreaterThanOrEqualTo(6);
        }
        assertThat(Await.processesMentioning(home)).isEmpty();
    }
}
