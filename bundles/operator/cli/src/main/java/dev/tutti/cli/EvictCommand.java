package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Approvable;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "evict",
        description =
                "Take back all approvals of another organisation's deployment, and delete its nodes on your agents.",
        footer = "  tutti evict app@acme")
final class EvictCommand extends Judging {
    @Option(names = "--reason", paramLabel = "TEXT", description = "Shown to the deployment's owner.")
    String reason = "";

    @Override
    int judge(Operator operator, Approvable deployment, Verdicts verdicts) throws IOException, InterruptedException {
        return told("evicted from", verdicts.evict(reason));
    }
}
