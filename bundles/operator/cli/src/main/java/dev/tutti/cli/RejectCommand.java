package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.identity.Address;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Verdict;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        Map<Address, Head> heads = new LinkedHashMap<>(headsOf(deployment));
        List<InstanceStatus> instances = deployment.status(Audience.USUAL).instances();
        heads.keySet()
                .removeIf(agent -> instances.stream()
                        .filter(each -> each.agent().equals(agent))
                        .allMatch(InstanceStatus::hasTakenItUp));
        if (heads.isEmpty()) {
            throw new RefusedException("nothing of " + id + " waits for approval; `tutti "
                    + (deployment.id().owner().equals(operator.organisation()) ? "undeploy " : "evict ") + id
                    + "` removes what runs");
        }
        verdicts.give(Verdict.Decision.REJECT, heads, reason);
        return told("rejected for", heads.keySet());
    }
}
