package dev.tutti.server.git;

import dev.tutti.server.git.Bookmarks.Bookmark;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps servers from fighting. A tip may follow its ancestors, and what this clone has seen a force-push take off its branch.
 *
 * @param own the bookmark of this repository and branch
 * @param abandoned the beginnings of commits that the user has said to pass over
 */
record Precedence(Clone copy, String tip, @Nullable Bookmark own, List<String> abandoned) {

    /** Then only a new fetch can tell a force-push from a commit that another server has seen first. */
    boolean lacksBookmark() throws IOException {
        return own != null && !copy.leadsTo(own.commit(), tip);
    }

    /** Why the branch as a whole may not be applied. */
    Optional<String> objection() throws IOException {
        if (own == null || isAbandoned(own.commit())) {
            return Optional.empty();
        } else if (!copy.has(own.commit())) {
            // A copy that lags, or another repository at the same path, would look just like a force-push.
            return Optional.of(
                    "another server has applied commit %s, which this one has never seen; wait until the branch has it, or pass --abandon %1$s if it never will"
                            .formatted(Clone.brief(own.commit())));
        }
        return isOlderThan(own.commit())
                ? Optional.of("the branch has gone back from " + Clone.brief(own.commit())
                        + ", which is deployed; push a new commit, such as one from `git revert`")
                : Optional.empty();
    }

    /** Why one deployment may not be touched. */
    Optional<String> objectionFor(Past past) throws IOException {
        for (String commit : past.commits()) {
            if (!copy.leadsTo(commit, tip)
                    && !isAbandoned(commit)
                    && (isOlderThan(commit) || !isLeftBehind(commit, past))) {
                return Optional.of(
                        "%s is at commit %s, which this branch does not have; wait until it has, or pass --abandon %2$s if it never will"
                                .formatted(past.id(), Clone.brief(commit)));
            }
        }
        return Optional.empty();
    }

    private boolean isLeftBehind(String commit, Past past) throws IOException {
        boolean wasOnThisBranch = own != null
                && (copy.leadsTo(commit, own.commit()) || (past.wasLastMarkedFrom(own.source()) && copy.has(commit)));
        // The name of one that has been pruned is free again.
        return wasOnThisBranch || (!past.isLive() && past.bookmarks().isEmpty());
    }

    private boolean isOlderThan(String commit) throws IOException {
        return !tip.equals(commit) && copy.leadsTo(tip, commit);
    }

    private boolean isAbandoned(String commit) {
        return abandoned.stream().anyMatch(commit::startsWith);
    }
}
