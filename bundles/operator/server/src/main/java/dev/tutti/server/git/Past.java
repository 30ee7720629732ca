package dev.tutti.server.git;

import dev.tutti.client.deployment.History;
import dev.tutti.server.git.Bookmarks.Bookmark;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What has become of one deployment, as far as a commit has to respect it.
 *
 * @param revisions the newest last
 * @param bookmarks those that have it, the newest first
 */
record Past(String id, List<History.Entry> revisions, List<Bookmark> bookmarks) {

    /** Of the current revision; 0 if there is none. */
    long rank() {
        return current().map(entry -> entry.revision().rank()).orElse(0L);
    }

    boolean isLive() {
        return current().filter(entry -> entry.model() != null).isPresent();
    }

    /** Whether it has been undeployed since it had a rank, and what has its name now was made by hand alone. */
    boolean isMadeAfreshSince(long rank) {
        return revisions.stream()
                .filter(entry ->
                        entry.action().equals("undeploy") || !entry.commit().isEmpty())
                .reduce((older, newer) -> newer)
                .filter(entry ->
                        entry.action().equals("undeploy") && entry.revision().rank() > rank)
                .isPresent();
    }

    boolean isMadeFrom(String commit) {
        return current().filter(entry -> entry.commit().equals(commit)).isPresent();
    }

    /** Whether someone has changed it by hand since a commit was applied. */
    boolean isHeldAgainst(String commit) {
        return isMadeFrom("")
                && (ofModels().anyMatch(entry -> entry.revision().rank() > rankFoundBy(commit))
                        || (bookmarks.isEmpty()
                                && lastFromGit()
                                        .filter(entry -> entry.commit().equals(commit))
                                        .isPresent()));
    }

    /** The rank that it had when a server first came to it with a commit, which may be now. */
    long rankFoundBy(String commit) {
        return bookmarks.stream()
                .filter(each -> each.commit().equals(commit))
                .mapToLong(this::rankIn)
                .reduce(rank(), Math::min);
    }

    /** The commits that it was last brought to. The next has to come after them. */
    List<String> commits() {
        List<String> commits = new ArrayList<>();
        bookmarks.stream().limit(1).forEach(newest -> commits.add(newest.commit()));
        lastFromGit()
                .filter(entry -> bookmarks.isEmpty() || entry.revision().rank() > rankIn(bookmarks.get(0)))
                .ifPresent(entry -> commits.add(entry.commit()));
        return commits;
    }

    boolean wasLastMarkedFrom(String source) {
        return !bookmarks.isEmpty() && bookmarks.get(0).source().equals(source);
    }

    long rankIn(Bookmark bookmark) {
        return bookmark.ranks().getOrDefault(id, 0L);
    }

    private Optional<History.Entry> current() {
        return revisions.stream().reduce((older, newer) -> newer);
    }

    private Optional<History.Entry> lastFromGit() {
        return ofModels().filter(entry -> !entry.commit().isEmpty()).reduce((older, newer) -> newer);
    }

    /** An override of a device is neither a change by hand nor one by a commit. */
    private Stream<History.Entry> ofModels() {
        return revisions.stream().filter(entry -> !entry.isOverride());
    }
}
