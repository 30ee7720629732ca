package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.protocol.content.Content;
import dev.tutti.storage.Digests;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an agent should be running of one deployment.
 *
 * @param subgraph a template with its files; null if the agent is to run nothing, which only a head can say
 * @param lineage the planner's, as JSON
 * @param peers all the agents that this one has had dealings with
 * @param author the person who made the revision, whoever has published it since
 * @param commit the Git commit that a server has made it from; nothing if a person has made it
 * @param demands the approvals that the policies of its owner ask for, at an agent of that organisation
 * @param sheet null unless the subgraph leaves inputs open, of which each instance has its own values
 * @param selectors those of its subgraph, so that an instance which matches none need not fetch it; none if any may
 * @param made in seconds since the epoch; no right clock is earlier
 * @param replicas how many instances of its own organisation the owner knew to get this subgraph; 0 for another's
 * @param staging null if every instance takes it up at once
 */
public record Head(
        Revision revision,
        @Nullable Revision parent,
        @Nullable Content subgraph,
        String salt,
        String lineage,
        List<String> peers,
        String author,
        String commit,
        Urgency urgency,
        List<Demand> demands,
        @Nullable Sheet sheet,
        List<String> selectors,
        long made,
        int replicas,
        @Nullable Staging staging) {
    public Head {
        requireNonNull(revision);
        requireNonNull(salt);
        requireNonNull(lineage);
        peers = List.copyOf(peers);
        requireNonNull(author);
        requireNonNull(commit);
        requireNonNull(urgency);
        demands = List.copyOf(demands);
        selectors = List.copyOf(selectors);
        if (staging != null
                && staging.stable() != null
                && staging.stable().revision().rank() >= revision.rank()) {
            throw new IllegalArgumentException("the stable revision is not an earlier one");
        }
    }

    /** One that no policy holds back. */
    public Head(
            Revision revision,
            @Nullable Revision parent,
            @Nullable Content subgraph,
            String salt,
            String lineage,
            List<String> peers,
            String author,
            String commit,
            Urgency urgency) {
        this(
                revision, parent, subgraph, salt, lineage, peers, author, commit, urgency, List.of(), null, List.of(),
                0, 0, null);
    }

    public Head demanding(List<Demand> approvals) {
        return new Head(
                revision, parent, subgraph, salt, lineage, peers, author, commit, urgency, approvals, sheet, selectors,
                made, replicas, staging);
    }

    public Head madeAt(long epochSecond) {
        return new Head(
                revision,
                parent,
                subgraph,
                salt,
                lineage,
                peers,
                author,
                commit,
                urgency,
                demands,
                sheet,
                selectors,
                epochSecond,
                replicas,
                staging);
    }

    public Head among(int instances) {
        return new Head(
                revision, parent, subgraph, salt, lineage, peers, author, commit, urgency, demands, sheet, selectors,
                made, instances, staging);
    }

    public Head staged(@Nullable Staging how) {
        return new Head(
                revision, parent, subgraph, salt, lineage, peers, author, commit, urgency, demands, sheet, selectors,
                made, replicas, how);
    }

    /** What an instance runs until it may take this one up, if it has nothing newer. */
    public @Nullable Head stable() {
        return staging == null ? null : staging.stable();
    }

    public Head selecting(List<String> filters) {
        return new Head(
                revision, parent, subgraph, salt, lineage, peers, author, commit, urgency, demands, sheet, filters,
                made, replicas, staging);
    }

    public Head with(@Nullable Sheet inputs) {
        return new Head(
                revision, parent, subgraph, salt, lineage, peers, author, commit, urgency, demands, inputs, selectors,
                made, replicas, staging);
    }

    /** What its agent fetches from the broker, or parts of. */
    public List<Content> contents() {
        return Stream.concat(
                        Stream.ofNullable(subgraph), Stream.ofNullable(sheet).map(Sheet::index))
                .toList();
    }

    /** What those read who approve it. */
    public List<Content> copies() {
        return Stream.concat(
                        Stream.ofNullable(subgraph), Stream.ofNullable(sheet).map(Sheet::rows))
                .toList();
    }

    /** What an approval holds for: that of the subgraph with all its instances' inputs, or nothing. */
    public String digest() {
        return subgraph == null
                ? ""
                : sheet == null ? subgraph.digest() : Digests.of(subgraph.digest() + sheet.digest());
    }

    /**
     * What a revision does not wait for.
     *
     * @param cancel whether running operations are ended, and run again
     * @param force whether a failed stop or delete is passed over
     * @param absent the agents and instances whose dependants no deletion waits for
     */
    public record Urgency(boolean cancel, boolean force, List<String> absent) {
        public static final Urgency NONE = new Urgency(false, false, List.of());

        public Urgency {
            absent = List.copyOf(absent);
        }
    }
}
