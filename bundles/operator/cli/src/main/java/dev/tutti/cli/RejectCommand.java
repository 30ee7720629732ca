package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Approvable;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "reject",
        description = "Turn down a revision that waits for approval. What runs already keeps running.",
        footer = "  tutti reject app@acme --reason 'it opens a port'")
final class RejectCommand extends Judging {
    @Option(names = "--reason", paramLabel = "TEXT", description = "Shown to the deployment's owner.")
    String reason = "";

    @Override
    int judge(Operator operator, Approvable deployment, Verdicts verdicts) throws IOException, InterruptedException {
        return told(
                "rejected for",
                verdicts.reject(Verdicts.headsOf(deployment), reason).keySet());
    }
}
