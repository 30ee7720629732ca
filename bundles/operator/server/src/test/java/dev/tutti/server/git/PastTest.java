package dev.tutti.server.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.deployment.History;
import dev.tutti.protocol.document.Revision;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PastTest {

    /** A revision from a commit ends in "@". */
    @ParameterizedTest
    @CsvSource({
        "deploy@ undeploy@ deploy, 1, true",
        "deploy@ undeploy deploy retry, 1, true",
        "deploy@ undeploy@ deploy, 3, false",
        "deploy@ undeploy@ deploy deploy@, 1, false",
        "deploy@ rollback deploy, 1, false"
    })
    void whatAPersonHasMadeAnewUnderAnOldNameIsNotTheRepositorysUntilItIsListed(
            String actions, int listedAt, boolean afresh) {
        List<History.Entry> revisions = revisions(actions);
        long rank = revisions.get(listedAt - 1).revision().rank();
        assertThat(new Past("app", revisions, List.of()).isMadeAfreshSince(rank))
                .isEqualTo(afresh);
    }

    /** The tip has found the first revision as it should be, and so has made none. */
    @ParameterizedTest
    @CsvSource({"deploy override, false", "deploy@ override@, false", "deploy rollback override, true"})
    void anOverrideIsNoChangeByHandAndBringsBackNoOldCommit(String actions, boolean held) {
        List<History.Entry> revisions = revisions(actions);
        var mark = new Bookmarks.Bookmark(
                "repository",
                "tip",
                1,
                Map.of("app", revisions.get(0).revision().rank()));
        var past = new Past("app", revisions, List.of(mark));
        assertThat(past.isHeldAgainst("tip")).isEqualTo(held);
        assertThat(past.commits()).containsExactly("tip");
    }

    private static List<History.Entry> revisions(String actions) {
        String[] each = actions.split(" ", -1);
        return IntStream.range(0, each.length)
                .mapToObj(index -> new History.Entry(
                        new Revision(index + 1, "00000000"),
                        each[index].replace("@", ""),
                        "",
                        each[index].endsWith("@") ? "commit" : "",
                        0,
                        "",
                        null,
                        null))
                .toList();
    }
}
