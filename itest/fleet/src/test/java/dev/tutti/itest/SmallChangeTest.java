package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a change of one node costs among many. */
class SmallChangeTest extends FleetTest {
    @Test
    void theRecordGrowsByWhatHasChangedAndIsReadBackFromTheBroker() throws IOException {
        var chains = new Chains(List.of("a", "b", "c"), 22, folder.resolve("chains"));
        Path model = chains.write();
        Path record = new Home(FLEET.home()).folderOf("dev").resolve("deployments/" + app.id);
        FLEET.tutti("deploy", model, "--name", app.id).ok();
        List<Path> before = Disk.list(record.resolve("chunks"));
        Files.delete(chains.marks());

        FLEET.tutti("deploy", model, "--name", app.id, "--input", "last=new").ok();

        var added = new StringBuilder();
        for (Path chunk : Disk.list(record.resolve("chunks"))) {
            added.append(before.contains(chunk) ? "" : everythingIn(chunk));
        }
        assertThat(added)
                .as("the ledger's new entries")
                .contains("\"name\":\"a21\"")
                .doesNotContain("\"name\":\"a20\"");

        Disk.REAL.delete(record);
        app.run("rollback").ok();
        assertThat(Files.readAllLines(chains.marks())).containsExactly("new", "new", "new", "last", "last", "last");
        assertThat(app.nodeStates())
                .hasSize(66)
                .allSatisfy((node, state) -> assertThat(state).isEqualTo("started"));
    }
}
