package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.document.Sheet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The small part of a deployment's record, sealed to its operators. The rest is content that it names.
 *
 * @param salt see {@link ChunkTopics}
 * @param entries the newest last
 */
public record History(String salt, List<Entry> entries) {
    /** The action of a revision that changes nothing but the overrides of devices. */
    static final String OVERRIDE = "override";

    private static final int MOST_ENTRIES = 100;

    /** So many models can be rolled back to. */
    private static final int MOST_WITH_CONTENT = 10;

    /**
     * One revision.
     *
     * @param action deploy, retry, rollback, override or undeploy
     * @param commit the Git commit that a server has made it from; nothing if a person has made it
     * @param summary what it changed, in a few words
     * @param model the whole model, packed as a subgraph is, with its inputs filled in; null once dropped, and for an undeploy
     * @param details JSON of its {@link Details}; null once dropped
     * @param sheets by agent, the inputs that differ by instance, which the model leaves open
     * @param selects whether it uses nodes of other deployments, which so need not fetch its details to find out
     */
    public record Entry(
            Revision revision,
            String action,
            String author,
            String commit,
            long epochSecond,
            String summary,
            @Nullable Content model,
            @Nullable Content details,
            Map<String, Sheet> sheets,
            boolean selects) {
        public Entry(
                Revision revision,
                String action,
                String author,
                String commit,
                long epochSecond,
                String summary,
                @Nullable Content model,
                @Nullable Content details) {
            this(revision, action, author, commit, epochSecond, summary, model, details, Map.of(), false);
        }

        public boolean isOverride() {
            return action.equals(OVERRIDE);
        }

        private Entry withoutContent() {
            return new Entry(revision, action, author, commit, epochSecond, summary, null, null);
        }

        List<Content> contents() {
            return Stream.concat(
                            Stream.of(model, details), sheets.values().stream().map(Sheet::rows))
                    .filter(Objects::nonNull)
                    .toList();
        }
    }

    public History {
        entries = List.copyOf(entries);
    }

    public Entry current() {
        return entries.get(entries.size() - 1);
    }

    @Nullable
    Entry parent() {
        return entries.size() < 2 ? null : entries.get(entries.size() - 2);
    }

    /** The revision that instances run until a staged one, with these details, reaches them. Null unless it is kept. */
    @Nullable
    Entry stableIn(Details details) {
        return details.heads().values().stream()
                .flatMap(head -> Stream.ofNullable(head.stable()))
                .limit(1)
                .flatMap(head ->
                        entries.stream().filter(entry -> entry.revision().equals(head.revision())))
                .filter(entry -> entry.details() != null)
                .findFirst()
                .orElse(null);
    }

    /** 0 for the first revision. */
    public long parentRank() {
        Entry parent = parent();
        return parent == null ? 0 : parent.revision().rank();
    }

    long rank() {
        return current().revision().rank();
    }

    /** Whether the record of an earlier revision was lost, so that nobody has agreed to deleting its nodes. */
    boolean hasGapAt(int number) {
        boolean trimmed = entries.size() >= MOST_ENTRIES
                && number
                        < entries.get(entries.size() - MOST_ENTRIES).revision().number();
        return !trimmed
                && number < current().revision().number()
                && entries.stream().noneMatch(entry -> entry.revision().number() == number);
    }

    boolean includes(Revision revision) {
        return entries.stream().anyMatch(entry -> entry.revision().equals(revision));
    }

    List<Content> contents() {
        return entries.stream().flatMap(entry -> entry.contents().stream()).toList();
    }

    /** The revision to roll back to: the one of this number, or else the last with another model than now. */
    Entry earlier(@Nullable Integer number) throws RefusedException {
        List<Entry> kept =
                entries.stream().filter(entry -> entry.model() != null).toList();
        return kept.stream()
                .filter(entry -> number != null
                        ? entry.revision().number() == number
                        : !(Objects.equals(entry.model(), current().model())
                                && entry.sheets().equals(current().sheets())))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> new RefusedException(
                        number == null
                                ? "there is no earlier revision to go back to"
                                : "there is no model of revision " + number + "; there are those of "
                                        + kept.stream()
                                                .map(entry -> entry.revision().number())
                                                .toList()));
    }

    /** What stays when a revision is added. An undeploy leaves no model behind, and overrides crowd none out. */
    History beforeAdding(boolean undeploy) {
        List<Entry> kept = new ArrayList<>();
        int models = 0;
        for (int age = 1; age <= entries.size(); age++) {
            Entry entry = entries.get(entries.size() - age);
            boolean spared = !entry.isOverride() && ++models < MOST_WITH_CONTENT && entry.details() != null;
            if (!undeploy && (spared || age < MOST_WITH_CONTENT)) {
                kept.add(0, entry);
            } else if (age < MOST_ENTRIES) {
                kept.add(0, entry.withoutContent());
            }
        }
        return new History(salt, kept);
    }

    History with(Entry next) {
        return new History(
                salt, Stream.concat(entries.stream(), Stream.of(next)).toList());
    }

    /** Null if no more than its summary is. */
    @Nullable
    Entry kept(int revision) {
        return entries.stream()
                .filter(each -> each.revision().number() == revision && each.details() != null)
                .findFirst()
                .orElse(null);
    }
}
