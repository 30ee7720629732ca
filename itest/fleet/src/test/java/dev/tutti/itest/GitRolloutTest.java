package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class GitRolloutTest extends GitTest {
    private List<String> configured() {
        return app.events().stream()
                .filter(event -> event.contains(" configure "))
                .map(event -> event.replaceFirst(".* configure ", ""))
                .toList();
    }

    private void awaitRollout(String... texts) {
        Await.until(
                () -> assertThat(FLEET.tutti("rollout", "status", app.id).out()).contains(texts));
    }

    @Test
    void aCommitGoesInWavesThatTheNextServerResumesAndABadOneIsNotTriedAgain() throws IOException {
        withNode("one", "a");
        withNode("two", "b").with("""
                inputs: {setting: {type: string}}
                policies: [slowly: {type: tutti.policies.Rollout, properties: {healthy_for: 0}}]
                """);
        commitSetting("old");
        try (Served first = polling(FLEET.home(), git.bare)) {
            awaitRollout("Rollout: complete");
            app.forgetEvents().set("one.configure.hang").set("two.configure.hang");
            await(first, commitSetting("new"), "applied");
            Await.until(() -> assertThat(configured()).containsExactly("new"));
        }
        app.clear("one.configure.hang").clear("two.configure.hang");
        awaitRollout("Rollout: canary", "1 of 2 instances healthy");
        assertThat(configured()).containsExactly("new");

        try (Served second = polling(FLEET.home(), git.bare)) {
            awaitRollout("Rollout: complete", "2 of 2 instances healthy");
            app.forgetEvents();

            await(second, commitSetting("bad configure"), "applied");
            awaitRollout("rolled-back", "aborted, since the canary");
            awaitPolls(second);
            assertThat(configured()).containsExactly("bad configure", "new");
            assertThat(history()).hasSize(3);

            await(second, commitSetting("new"), "applied");
            Await.until(() -> assertThat(app.state()).isEqualTo("deployed"));
            assertThat(configured()).hasSize(2);
        }
    }
}
