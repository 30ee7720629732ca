package dev.tutti.cli;

import static java.util.stream.Collectors.joining;

import dev.tutti.cli.print.Terminal;
import dev.tutti.client.RefusedException;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Option;

/** The question between showing something and approving it. */
final class Signing {
    private static final int DIGITS = 16;

    @Option(
            names = {"-y", "--yes"},
            description = "Sign without asking.")
    boolean yes;

    /** Throws unless the user agrees. {@code digests} are those of what has been shown. */
    void confirm(Terminal terminal, List<String> digests) throws IOException {
        if (!yes && !terminal.asksAndAgrees("Approve?")) {
            throw new RefusedException("nothing was signed; to sign just this, pass --yes"
                    + digests.stream()
                            .filter(digest -> !digest.isEmpty())
                            .map(digest -> " --digest " + digest.substring(0, DIGITS))
                            .collect(joining()));
        }
    }
}
