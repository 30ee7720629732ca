package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GitOpsTest extends GitTest {
    private static final String TOKEN = "token-for-the-host";

    @Test
    void commitsDeployAndRevertOnTwoOrganisationsServersAndTheSecondApprovesOnlyWhatItsOwnCloneGives()
            throws Exception {
        withNode("db", "a");
        withNode("web", "c@other");
        Files.writeString(git.work.resolve(".gitattributes"), "*.sh text eol=crlf\n");
        String first = commitSetting("one");
        Path keys = Files.createDirectories(folder.resolve("ssh"));
        try (var https = new FileServer("127.0.0.1");
                var sshd = new Sshd(keys);
                Served host = new Served(
                        FLEET,
                        "--as",
                        "other",
                        "--git",
                        sshUrl(sshd),
                        "--interval",
                        3600,
                        "--ssh-key",
                        keys.resolve("user"),
                        "--known-hosts",
                        file("known", ""))) {
            Await.until(() -> assertThat(host.get("/api/git").text("trouble")).contains("not in known_hosts"));
            file("known", Files.readString(keys.resolve("known_hosts")));
            assertThat(Hooks.asGitHub(host)).isEqualTo(404);
            String reverted;
            try (Served owner = new Served(
                    FLEET,
                    "--git",
                    git.serveOn(https, TOKEN),
                    "--interval",
                    3600,
                    "--git-ca",
                    FileServer.writeRoot(folder.resolve("ca.pem")),
                    "--git-token-file",
                    file("token", "wrong-" + TOKEN),
                    "--webhook-secret-file",
                    file("secret", Hooks.SECRET + "\r\n"))) {
                Await.until(
                        () -> assertThat(owner.get("/api/git").text("trouble")).contains("wants a valid token"));
                file("token", TOKEN + "\n");
                awaitEvents(
                        "db create v1",
                        "db configure one",
                        "db start",
                        "web create v1",
                        "web configure one",
                        "web start");

                String second = commitSetting("two");
                assertThat(Hooks.call(owner, "X-Gitlab-Token", "a guess", "")).isEqualTo(401);
                assertThat(Hooks.call(owner, "X-Gitea-Signature", Hooks.signature(), Hooks.BODY + " "))
                        .isEqualTo(401);
                assertThat(Hooks.call(owner, "X-Gitlab-Token", Hooks.SECRET, "x".repeat((1 << 20) + 1)))
                        .isEqualTo(413);
                assertThat(owner.get("/api/git").text("commit")).isEqualTo(first);
                assertThat(Hooks.asGitHub(owner)).isEqualTo(202);
                awaitBoth("one", "two");

                // The first deployment is sound, and yet it stays as it is.
                String bad = listing("inputs: {setting: three}")
                        .push(
                                "printf '  second:\\n    model: the model\\n    inputs: {seting: 1}\\n' >> tutti.yaml; git commit -am Break");
                assertThat(Hooks.call(owner, "X-Gitea-Signature", Hooks.signature(), Hooks.BODY))
                        .isEqualTo(202);
                assertThat(await(owner, bad, "refused")).contains("[tutti.yaml:8:14: the model has no input seting");

                reverted = git.push("git revert --no-edit \"$1\" \"$2\"", bad, second);
                assertThat(Hooks.call(owner, "X-Gitlab-Token", Hooks.SECRET, ""))
                        .isEqualTo(202);
                awaitBoth("two", "one");
                assertThat(history()).hasSize(3);
                assertThat(owner.log())
                        .contains("revision 3 from commit " + reverted.substring(0, 10), "is refused")
                        .doesNotContain(TOKEN, Hooks.SECRET);
                assertThat(owner.send(owner.withoutToken("/api/git")).statusCode())
                        .isEqualTo(401);
            }

            assertThat(leftWaiting(host, second(), "two"))
                    .contains("the branch has changed the subgraph for c@other since");
            assertThat(leftWaiting(host, reverted, "forged")).contains("is not the one that commit");
            assertThat(leftWaiting(host, "0".repeat(40), "unmerged")).contains("is not on the branch trunk");
            assertThat(leftWaiting(host, "", "by-hand")).contains("was not made from a commit");
            assertThat(app.operationsOf("web")).isEmpty();

            FLEET.tutti("evict", app.id + "@dev", "--as", "other").ok();
            app.awaitOperation("web delete");
            assertThat(leftWaiting(host, reverted, "one")).contains("has evicted it");
            assertThat(app.operationsOf("web")).containsExactly("stop", "delete");
        }
    }

    private String second() {
        return git.sh("git log --format=%H --grep '^Set two'");
    }

    private String sshUrl(Sshd sshd) {
        return "ssh://" + System.getProperty("user.name") + "@127.0.0.1:" + sshd.port + git.bare;
    }

    private void awaitBoth(String from, String to) {
        awaitEvents(
                "db stop " + from,
                "db configure " + to,
                "db start",
                "web stop " + from,
                "web configure " + to,
                "web start");
    }

    /** Publishes a revision that claims to be from a commit, and returns why the other server does not approve it. */
    private String leftWaiting(Served host, String commit, String setting) throws Exception {
        return whyLeft(host, publish(commit, setting).revision());
    }

    @Test
    @Tag("slow")
    void twoServersSettleOnOneRevisionAndRespectARollbackAForcePushAndPrune() throws IOException {
        withNode("db", "a").client("api", "b", "db");
        git.manifest("deployments: {}").commit("Begin");
        try (Served one = polling(FLEET.home(), git.bare)) {
            Path elsewhere = secondHome();
            String idle;
            try (Served two = polling(elsewhere, "file://" + git.bare)) {
                List.of(one, two).forEach(server -> await(server, git.sh("git rev-parse HEAD"), "applied"));
                commitSetting("one");
                awaitEvents(
                        "db create v1",
                        "db configure one",
                        "db start",
                        "api create v1",
                        "api configure db:1",
                        "api start");
                app.without("api");
                String deleting = listing("").commit("Drop api, and the input");
                assertThat(await(two, deleting, "refused")).contains("would delete api", "prune: true");
                Path chunks = elsewhere.resolve("organisations/dev/deployments/" + app.id + "/chunks");
                int kept = Disk.list(chunks).size();
                awaitPolls(two);
                awaitPolls(two);
                Await.until(() -> assertThat(Disk.list(chunks)).hasSizeLessThanOrEqualTo(kept));
                listing("prune: true").commit("Allow it");
                awaitEvents("api stop db:1", "api delete v1", "db stop one", "db configure usual", "db start");
                commitSetting("two");
                awaitChange("db", "usual", "two");
                idle = git.commit("Change nothing");
                List.of(one, two).forEach(server -> await(server, idle, "applied"));
            }
            app.run("rollback", "--no-wait").ok();
            awaitChange("db", "two", "usual");
            try (Served two = polling(elsewhere, git.bare)) {
                for (Served server : List.of(one, two)) {
                    Await.until(() ->
                            assertThat(server.get("/api/git").text("held")).contains(app.id));
                }
                assertThat(history()).hasSize(4);
                await(one, git.commit("Change nothing again"), "applied");
                awaitChange("db", "usual", "two");

                String rewound = git.push("git reset --hard HEAD~3");
                assertThat(await(one, rewound, "behind")).contains("has gone back");
                commitSetting("three");
                awaitChange("db", "two", "three");
            }

            String unlisted = git.manifest("deployments: {}").commit("Drop it");
            assertThat(await(one, unlisted, "refused")).contains(app.id + ": it is no longer listed");
            listing("inputs: {setting: three}\nprune: false").commit("Spare it");
            String spared = git.manifest("prune: true\ndeployments: {}").commit("Prune the rest");
            assertThat(await(one, spared, "refused")).contains("had prune: false");
            commitSetting("three");
            git.manifest("prune: true\ndeployments: {}").commit("Allow that");
            awaitEvents("db stop three", "db delete v1");
            assertThat(history()).hasSize(7);
        }
    }

    @Test
    @Tag("slow")
    void aServerOnALaggingMirrorDeploysNothingOlderAndNeverPrunesWhatCameFromElsewhere() throws IOException {
        var byHand = new App(FLEET, folder.resolve("by hand")).node("db", "b");
        byHand.deploy().ok();
        withNode("db", "a");
        String old = commitSetting("old");
        Path mirror = folder.resolve("mirror.git");
        git.sh("git clone -q --mirror \"$1\" \"$2\"", git.bare, mirror);
        String newer = commitSetting("new");
        try (Served current = polling(FLEET.home(), git.bare)) {
            await(current, newer, "applied");
            awaitEvents("db create v1", "db configure new", "db start");
        }
        git.sh("git -C \"$1\" update-ref refs/heads/trunk \"$2\"", git.bare, old);
        try (Served atTheSameUrl = polling(secondHome(), git.bare)) {
            assertThat(await(atTheSameUrl, old, "behind"))
                    .contains("never seen", "--abandon " + newer.substring(0, 10));
            await(atTheSameUrl, git.push("true"), "applied");
        }
        try (Served lagging = polling(secondHome(), mirror)) {
            assertThat(await(lagging, old, "behind")).contains("--abandon " + newer.substring(0, 10));
            git.sh("git -C \"$1\" fetch -q", mirror);
            await(lagging, newer, "applied");
            assertThat(history()).hasSize(1);
        }
        var successor = new GitRepository(folder.resolve("successor"));
        successor.sh("cp -r \"$1\" .", app.model);
        String fresh = successor
                .manifest("deployments: {%s: {model: the model}}".formatted(app.id))
                .commit("Start afresh");
        try (Served heir = polling(FLEET.home(), successor.bare, "--abandon", newer.substring(0, 10));
                Served former = polling(FLEET.home(), git.bare)) {
            await(heir, fresh, "applied");
            awaitChange("db", "new", "usual");
            await(former, newer, "behind");
            await(former, git.manifest("prune: true\ndeployments: {}").commit("Prune all"), "applied");
            awaitPolls(former);
            assertThat(List.of(app.state(), byHand.state())).containsOnly("deployed");
        }
    }

    /** The same identity on another machine, which has no records. */
    private Path secondHome() {
        Path home = folder.resolve("second home");
        git.sh(
                "mkdir -p \"$2/organisations/dev\"; cd \"$1\"; cp *.json \"$2\"; cp organisations/dev/*.json \"$2/organisations/dev\"",
                FLEET.home(),
                home);
        return home;
    }
}
