package dev.tutti.cli;

import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import dev.tutti.server.chores.Clerk;
import dev.tutti.server.git.Access;
import dev.tutti.server.git.GitOps;
import dev.tutti.server.git.Remote;
import dev.tutti.server.git.Secret;
import dev.tutti.server.web.Web;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The repository that {@code serve} follows. */
final class GitOptions {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);

    @Option(
            names = "--git",
            paramLabel = "URL",
            description = "Deploy what tutti.yaml in this repository lists. HTTPS, SSH or a path.")
    @Nullable
    String url;

    @Option(names = "--branch", paramLabel = "B", description = "Default: the repository's own default.")
    @Nullable
    String branch;

    @Option(
            names = "--interval",
            paramLabel = "SECONDS",
            converter = Tutti.Seconds.class,
            description = "Fetch this often. Default: 30.")
    Duration interval = Duration.ofSeconds(30);

    @Option(
            names = "--webhook-secret-file",
            paramLabel = "FILE",
            description = "Also fetch on a POST to /hooks/git with this secret. Default: $TUTTI_WEBHOOK_SECRET.")
    @Nullable
    Path webhookSecret;

    @Option(
            names = "--signers",
            paramLabel = "FILE",
            description = "Take only commits that are signed with the SSH or OpenPGP keys in this file.")
    @Nullable
    Path signers;

    @Option(
            names = "--git-token-file",
            paramLabel = "FILE",
            description = "The token or password for HTTPS. Default: $TUTTI_GIT_TOKEN.")
    @Nullable
    Path token;

    @Option(names = "--git-user", paramLabel = "NAME", description = "The user that goes with it. Default: git.")
    String user = "git";

    @Option(
            names = "--git-ca",
            paramLabel = "FILE",
            description = "Trust these PEM certificates for HTTPS, and not Java's.")
    @Nullable
    Path authorities;

    @Option(
            names = "--ssh-key",
            paramLabel = "FILE",
            description = "A private key with no passphrase. Default: those in ~/.ssh.")
    @Nullable
    Path sshKey;

    @Option(
            names = "--known-hosts",
            paramLabel = "FILE",
            description = "It must have the SSH host's key. Default: ~/.ssh/known_hosts.")
    @Nullable
    Path knownHosts;

    @Option(
            names = "--abandon",
            paramLabel = "COMMIT",
            description = "Take over the deployments that are at this commit, though the branch does not have it.")
    List<String> abandoned = new ArrayList<>();

    @Spec
    CommandSpec own;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    /** Null if there is no repository. */
    @Nullable
    GitOps start(Site site, Duties duties, Clerk clerk, Web web) throws IOException {
        if (url == null) {
            for (OptionSpec option : own.options()) {
                require(option.originalStringValues().isEmpty(), option.longestName() + " needs --git");
            }
            return null;
        }
        require(interval.compareTo(SHORTEST_INTERVAL) >= 0, "--interval must be 0.1 seconds or more");
        require(
                abandoned.stream().allMatch(commit -> commit.matches("[0-9a-f]{7,40}")),
                "--abandon takes a commit's id, or at least its first 7 digits");
        var access = new Access(user, new Secret(token, "TUTTI_GIT_TOKEN"), authorities, sshKey, knownHosts);
        var options = new GitOps.Options(
                Remote.of(url),
                branch,
                interval,
                access,
                new Secret(webhookSecret, "TUTTI_WEBHOOK_SECRET"),
                signers,
                abandoned);
        return GitOps.start(site, options, duties, clerk, web);
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), otherwise);
        }
    }
}
