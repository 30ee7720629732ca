package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GitGuardsTest extends GitTest {
    private static final String BY_SSH = "git -c gpg.format=ssh -c user.signingkey=\"$PWD/../%s\" ";

    @Test
    void onlyCommitsThatAreSignedAllTheWayDownAndStayInsideTheRepositoryCount() throws IOException {
        git.sh("""
                mkdir -m 700 ../gnupg
                for key in trusted stranger; do
                  ssh-keygen -q -t ed25519 -N '' -f ../$key
                  gpg -q --batch --passphrase '' --quick-generate-key "$key@example.org" ed25519 sign never
                done
                { echo '# The deployers'; gpg --armor --export trusted@example.org; cat ../trusted.pub; } > ../signers
                """);
        Path signers = folder.resolve("signers");
        String unsigned = git.manifest("deployments: {}").commit("Begin");
        try (Served server = polling(FLEET.home(), git.bare, "--signers", signers, "--branch", "trunk")) {
            assertThat(await(server, unsigned, "refused")).contains("is not signed");
            await(server, signed("Sign with SSH"), "applied");
            String good = git.push("git commit --allow-empty -Strusted@example.org -m 'Sign with OpenPGP'");
            await(server, good, "applied");

            for (String forgery : List.of(
                    BY_SSH.formatted("stranger") + "commit --allow-empty -S -m 'By a stranger'",
                    "git commit --allow-empty -Sstranger@example.org -m 'By a stranger'",
                    "git reset --hard $(git cat-file commit HEAD | sed 's/^Sign with/Altered/' | git hash-object -t commit -w --stdin)")) {
                assertThat(await(server, git.push("git reset --hard \"$1\"\n" + forgery, good), "refused"))
                        .contains("has no valid signature");
            }
            String beneath = git.push("git reset --hard \"$1\"; git commit --allow-empty -m 'Slip in'", good);
            String onTop = signed("Stand on it");
            assertThat(await(server, onTop, "refused")).contains(beneath.substring(0, 10) + " is not signed");
            await(
                    server,
                    git.push(
                            "git reset --hard \"$1\";" + BY_SSH.formatted("trusted")
                                    + "merge --no-ff -S -m Vouch \"$2\"",
                            good,
                            onTop),
                    "applied");

            refusesWhatIsNotInTheCommit(server);

            git.manifest("deployments: {}");
            String last = git.push("git commit -a -Strusted@example.org -m 'Sign once more'");
            await(server, last, "applied");
            git.sh("""
                    sed 's/^:-----/-----/' ../gnupg/openpgp-revocs.d/*.rev | gpg -q --batch --import
                    gpg --armor --export trusted@example.org > ../revoked; mv ../revoked ../signers
                    """);
            assertThat(await(server, last, "refused")).contains("has no valid signature");
            file("signers", "\n\nnonsense\n");
            Await.until(() -> assertThat(server.get("/api/git").text("problems"))
                    .contains(signers + ":3:1: this is no public key"));
        } finally {
            git.sh("gpgconf --kill gpg-agent");
        }
        assertThat(app.events()).isEmpty();
    }

    private void refusesWhatIsNotInTheCommit(Served server) throws IOException {
        git.manifest(
                "deployments:\n  a/b: {model: m}\n  up: {model: ../m, stratgy: full}\n  none: {agent: 'a b'}\n  x@dev: {model: m}");
        assertThat(await(server, signed("Mistype"), "refused"))
                .contains(
                        "tutti.yaml:2:3: 'a/b' is not a valid",
                        "tutti.yaml:3:15: the model must be in the repository",
                        "unknown key stratgy",
                        "tutti.yaml:4:3: none has no model",
                        "'a b' is not a valid",
                        "write up@ORG");

        git.manifest("organisation: dve\ndeployments: {x: {model: m}}");
        assertThat(await(server, signed("Mistype the owner"), "refused"))
                .contains("lists x@dve, but the fleet has only");

        withNode("db", "a");
        Path outside =
                new App(FLEET, folder.resolve("outside")).node("db", "a").save().getParent();
        git.manifest("deployments: {linked: {model: link}}").sh("ln -s \"$1\" link", outside);
        assertThat(await(server, signed("Link a model"), "refused"))
                .contains("has no model at link", "a link to nothing in the repository");

        for (Map.Entry<String, String> way : Map.of(
                        "ln -s \"$1/step.sh\" step.sh", "a link to nothing in the repository",
                        "echo 'version https://git-lfs.github.com/spec/v1' > step.sh", "kept in Git LFS",
                        "git init -q step.sh; git -C step.sh -c user.name=x -c user.email=x@example.org commit -q --allow-empty -m x",
                                "a submodule")
                .entrySet()) {
            listing("")
                    .sh(
                            "cd 'the model'; git rm -qf --cached --ignore-unmatch step.sh; rm -rf step.sh; "
                                    + way.getKey(),
                            outside);
            assertThat(await(server, signed("Take a script from elsewhere"), "refused"))
                    .contains("the model/step.sh cannot be used, since it is " + way.getValue());
        }
    }

    private String signed(String message) {
        return git.push("git add -A; " + BY_SSH.formatted("trusted") + "commit --allow-empty -S -m \"$1\"", message);
    }

    @Test
    void aUrlThatHoldsCredentialsOrIsNotProtectedIsRefusedAndNotRepeated() {
        Map.of(
                        "https://git:hunter2@127.0.0.1/fleet.git",
                        "--git-token-file",
                        "ftp://127.0.0.1/hunter2.git",
                        "https:// or ssh://")
                .forEach((url, mend) -> assertThat(FLEET.tutti("serve", "--listen", 0, "--git", url)
                                .exits(1)
                                .err())
                        .contains(mend)
                        .doesNotContain("hunter2"));
        assertThat(FLEET.tutti("serve", "--listen", 0, "--signers", "keys")
                        .exits(2)
                        .err())
                .contains("--signers needs --git");
    }
}
