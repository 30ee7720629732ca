package dev.tutti.cli;

import dev.tutti.cli.print.ReviewText;
import dev.tutti.client.Locks;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.consent.Review;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Verdict;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "approve",
        description = "Show what a deployment wants to run on your agents, and sign exactly that.",
        footer = "  tutti approve app@acme")
final class ApproveCommand extends Judging {
    @Mixin
    Signing signing = new Signing();

    @Option(names = "--revision", paramLabel = "N", description = "Refuse if the newest revision is another than this.")
    @Nullable
    Integer revision;

    @Option(
            names = "--digest",
            paramLabel = "HEX",
            description =
                    "Refuse unless each subgraph's digest begins with one of these, as an earlier look showed them.")
    List<String> digests = new ArrayList<>();

    @Override
    int judge(Operator operator, Approvable deployment, Verdicts verdicts) throws IOException, InterruptedException {
        Map<Address, Head> heads = Verdicts.headsOf(deployment);
        verdicts.checkApprovable(heads);
        Path approved = operator.approvalsOf(deployment.id());
        Closeable lock = Locks.on(approved.resolveSibling("lock"));
        try (lock) {
            List<Review> reviews = new ArrayList<>();
            for (Map.Entry<Address, Head> head : heads.entrySet()) {
                checkExpected(head.getValue());
                reviews.add(Review.of(deployment, head.getKey(), head.getValue(), approved));
            }
            Map<Address, String> missing = verdicts.checkAllowed(heads);
            String author = deployment.author();
            print(
                    () -> reviews.stream().map(Shapes::of).toList(),
                    () -> ReviewText.of(deployment.id(), author, reviews));
            signing.confirm(terminal(), reviews.stream().map(Review::digest).toList());
            verdicts.give(Verdict.Decision.APPROVE, heads, "");
            for (Review review : reviews) {
                review.remember(approved);
            }
            deployment.tidy();
            missing.forEach((agent, whose) ->
                    terminal().note("The policies also ask for " + whose + " on " + agent + ", which yours is not."));
        }
        terminal().note("Approved for " + names(heads.keySet()) + ".");
        return Tutti.DONE;
    }

    private void checkExpected(Head head) throws RefusedException {
        if ((revision != null && revision != head.revision().number())
                || (!digests.isEmpty()
                        && head.subgraph() != null
                        && digests.stream().noneMatch(head.digest()::startsWith))) {
            throw new RefusedException("the newest revision, " + head.revision().number()
                    + ", is not the one that you have named; look at it again");
        }
    }
}
