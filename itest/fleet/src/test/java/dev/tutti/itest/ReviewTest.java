package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What people are told around a commit: its plan before it is merged, and notices after. */
@Tag("fleet")
class ReviewTest {
    private static final String PRIVATE = "not-for-a-comment";
    private static final String SMTP = """
            import asyncio, sys
            from aiosmtpd.handlers import Mailbox
            from aiosmtpd.smtp import SMTP
            loop = asyncio.new_event_loop()
            asyncio.set_event_loop(loop)
            server = loop.run_until_complete(loop.create_server(lambda: SMTP(Mailbox(sys.argv[1]), hostname="localhost"), "127.0.0.1", 0))
            print(server.sockets[0].getsockname()[1], flush=True)
            loop.run_forever()
            """;

    @TempDir
    Path folder;

    private GitRepository git;
    private App app;

    @Test
    @Tag("slow")
    void aDeploymentFromGitIsPlannedByBothPipelinesAndItsDriftIsToldOnceByWebhookAndByMail() throws Exception {
        Path mailbox = folder.resolve("mail");
        Process smtp = new ProcessBuilder("/usr/bin/python3", "-c", SMTP, mailbox.toString()).start();
        try (var fleet = new LocalFleet("a");
                var chat = new Receiver()) {
            git = new GitRepository(folder);
            app = new App(fleet, git.work)
                    .node("db", "a", "type: CheckedPart", "properties: {setting: " + PRIVATE + "}")
                    .node("old", "a")
                    .with(
                            "policies:\n  - health: {type: tutti.policies.Health, properties: {interval: 1, heal: false}}");
            app.save();
            String manifest = "deployments: {" + app.id + ": {model: the model/service.yaml}}\n";
            String first = git.manifest(manifest).commit("Deploy");
            Object[] options = {
                "--git",
                git.bare,
                "--interval",
                0.3,
                "--absent-after",
                "1s",
                "--notify-url-file",
                Files.writeString(folder.resolve("url"), chat.url() + "/hook-secret\n"),
                "--smtp",
                "smtp://127.0.0.1:" + smtp.inputReader(UTF_8).readLine(),
                "--mail-from",
                "tutti@example.org",
                "--mail-to",
                "ops@example.org"
            };
            try (var served = new Served(fleet, options)) {
                Await.until(() -> assertThat(served.get("/api/audit")
                                .get("entries")
                                .where("act", "arrive")
                                .text("commit"))
                        .isEqualTo(first));
                chat.failures.set(1);
                app.clear("db.alive");
                git.manifest("deployments: [").commit("Break it <!channel> @here");
                awaitBoth(
                        chat,
                        mailbox,
                        "Drifted: " + app.id,
                        "db: check failed on a/1@dev",
                        "is refused",
                        "tutti.yaml:1");
                assertThat(chat.posts.toString()).contains("&lt;!channel&gt;").doesNotContain("@here");
                assertThat(served.log()).contains("the webhook answered 500").doesNotContain("hook-secret");
            }
            try (var restarted = new Served(fleet, options).live()) {
                checkPipelines(fleet, manifest);
                app.set("db.alive");
                git.sh("git reset -q --hard origin/trunk");
                git.manifest(manifest).commit("Mend it");
                awaitBoth(chat, mailbox, "No longer drifted: " + app.id, "The newest commit is applied");
                assertThat(chat.posts.toString()).containsOnlyOnce("Drifted: ").containsOnlyOnce("is refused");

                fleet.kill("a");
                awaitBoth(chat, mailbox, "Absent: a/1@dev");
                assertThat(restarted.log()).doesNotContain("notices by");
            }
        } finally {
            smtp.destroy();
        }
    }

    private static void awaitBoth(Receiver chat, Path mailbox, String... texts) {
        Await.until(() -> {
            assertThat(chat.posts.toString()).contains(texts);
            assertThat(FleetTest.everythingIn(mailbox.resolve("new")))
                    .contains(texts)
                    .contains("X-RcptTo: ops@example.org");
        });
    }

    /** A request that is not merged, which deletes a node, changes a value, and names a node after a team. */
    private void checkPipelines(LocalFleet fleet, String manifest) throws IOException {
        app.without("old")
                .node("db", "a", "type: CheckedPart")
                .node("x`@team", "a")
                .save();
        git.manifest(manifest).sh("git add -A; git commit -qm Propose");
        Path viewer = folder.resolve("viewer.json");
        fleet.tutti("org", "add", "planner", "--role", "view", "--out", viewer).ok();
        try (var host = new Receiver()) {
            String runner = """
                    mkdir -p "$1/package/tutti/bin" && cd "$1" && git clone -q "$2" proposed && git -C proposed checkout -q --detach
                    printf '#!/bin/sh\\nexec "%s" "$@"\\n' "$3" > package/tutti/bin/tutti && chmod +x package/tutti/bin/tutti
                    tar -C package -czf package.tgz tutti
                    export TUTTI_URL="file://$PWD/package.tgz" TUTTI_SHA256="$(sha256sum package.tgz | cut -c-64)" TMPDIR="$PWD" no_proxy=127.0.0.1
                    export RUNNER_TEMP="$PWD" GITHUB_API_URL="$4" GITHUB_REPOSITORY=acme/fleet NUMBER=7 TOKEN=token TUTTI_VIEWER="$5"
                    export CI_PROJECT_DIR="$PWD/proposed" CI_API_V4_URL="$4" CI_PROJECT_ID=3 CI_MERGE_REQUEST_IID=7 COMMENT_TOKEN=token
                    shift 5
                    for step; do bash -e -c "$step" >> ../steps.log 2>&1 && echo passed || echo failed; done
                    """;
            for (String name : List.of("github", "gitlab")) {
                List<Object> arguments = new ArrayList<>(List.of(
                        folder.resolve(name),
                        git.work,
                        Command.CHECKOUT.resolve("tutti"),
                        host.url(),
                        name.equals("github") ? Files.readString(viewer) : viewer));
                arguments.addAll(scriptsOf(name));
                assertThat(git.sh(runner, arguments.toArray()))
                        .as(() -> git.sh("cat ../steps.log"))
                        .isEqualTo(name.equals("github") ? "passed\nfailed\npassed" : "failed");
            }
            assertThat(host.posts).hasSize(2);
            assertThat(host.posts.get(0)).startsWith("/repos/acme/fleet/issues/7/comments {");
            assertThat(host.posts.get(1)).startsWith("/projects/3/merge_requests/7/notes body=");
            for (String comment : List.of(host.posts.get(0), URLDecoder.decode(host.posts.get(1), UTF_8))) {
                assertThat(comment)
                        .contains(
                                "**It deletes 1 node.**",
                                "`old` on `a`",
                                "add prune: true",
                                "`` x`@team ``",
                                "`setting`")
                        .doesNotContain(PRIVATE);
            }
        }
        assertThat(app.plan("--format", "markdown", "--values").ok().out())
                .contains("from `\"" + PRIVATE + "\"` to `\"s1\"`");
        git.manifest("{prune: true, deployments: {}}").sh("git commit -qam Unlist");
        assertThat(fleet.tutti("plan", "--git", git.work).ok().out()).contains("db (irreversible)", "would be applied");
    }

    /** The literal blocks of an example. */
    private static List<String> scriptsOf(String name) throws IOException {
        return Pattern.compile("(?m)(?:run:|-) \\|\\n((?: .*\\n)+)")
                .matcher(Files.readString(Command.CHECKOUT.resolve("examples/pipelines/" + name + ".yml")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
