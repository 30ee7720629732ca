package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class SitesGitTest extends GitTest {
    @Test
    void theHostsServerApprovesTheValuesThatItsOwnCloneGives() throws IOException {
        withNode("web", "c@other");
        Files.writeString(git.work.resolve("sites.csv"), "instance,setting\nc/1,one\n");
        listing("instance_inputs: sites.csv").commit("Begin");
        try (Served host = polling(FLEET.home(), git.bare, "--as", "other");
                Served owner = polling(FLEET.home(), git.bare)) {
            awaitEvents("web create v1", "web configure one", "web start");
            git.push("sed -i s/one/two/ sites.csv; git commit -am Change");
            awaitChange("web", "one", "two");
            assertThat(await(owner, git.push("sed -i s/setting/seting/ sites.csv; git commit -am Break"), "refused"))
                    .contains("[sites.csv:1:10: the model has no input seting");
            git.push("echo instance,setting > sites.csv; git commit -am Empty");
            awaitChange("web", "two", "usual");
            assertThat(host.log()).contains("approved revision 2");
        }
    }
}
