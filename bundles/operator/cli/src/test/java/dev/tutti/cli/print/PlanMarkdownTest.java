package dev.tutti.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.deployment.Details;
import dev.tutti.client.deployment.History;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.planner.split.Change;
import dev.tutti.protocol.document.Revision;
import dev.tutti.server.git.Preview;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanMarkdownTest {
    @Test
    void whateverUsersWriteStaysInItsCodeSpan() {
        var random = new Random(1);
        List<String> parts =
                List.of("`", "``", "\n", "\r", "@team", "<b>", "](", "|", "\\", " ", "\u202e", "x".repeat(299));
        for (int i = 0; i < 2_000; i++) {
            String text = random.ints(random.nextInt(8), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(joining());
            assertThat(PlanMarkdown.code(text)).matches("`[^`\\p{C}]+`|`` (?!.*``.)\\P{C}* ``");
        }
    }

    @Test
    void aHugePlanFitsACommentAndStillShowsDeletionsAndDisclosuresFirst() {
        List<Change> changes = IntStream.range(0, 10_000)
                .mapToObj(each -> new Change(
                        "a", "ノード" + each, each % 2 == 0 ? Change.Action.ADDED : Change.Action.DELETED, "", List.of()))
                .toList();
        List<Proposal.Disclosure> disclosures = IntStream.range(0, 10_000)
                .mapToObj(each -> new Proposal.Disclosure("b@other", "db.port" + each, false, each % 2 == 0))
                .toList();
        var history = new History(
                "", List.of(new History.Entry(new Revision(1, "00000000"), "deploy", "", "", 0, "", null, null)));
        var item = new Preview.Item(
                "app",
                new Proposal(changes, disclosures, true, history, Details.NONE, "", List.of(), List.of()),
                Collections.nCopies(5_000, "wrong"));

        String comment = String.join("\n", PlanMarkdown.of(new Preview("", List.of(item)), true));

        assertThat(comment.getBytes(UTF_8).length).isLessThan(65_536);
        assertThat(comment)
                .containsSubsequence(
                        "It deletes 5000 nodes",
                        "refused",
                        "`ノード1` on `a`",
                        "more**",
                        "`b@other` learns `db.port0`",
                        "**added** `ノード0`");
    }
}
