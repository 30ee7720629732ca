package dev.tutti.governance.audit;

import dev.tutti.client.summary.Shapes;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Revision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An event, with what its chain says of it elsewhere: its end, and its revision's commit.
 *
 * @param ended in milliseconds since the epoch, or {@link Query#EVER} if it has no end of its own
 */
public record Entry(Event event, Chain chain, long segment, long ended) {
    private static final List<String> ALWAYS_THERE =
            List.of(Event.OPERATION, Event.BY, Event.APPROVERS, Event.COMMIT, Event.RESULT, Event.EXIT_CODE, Event.RUN);

    /** Of one chain's segments, in their order. */
    static List<Entry> in(Chain chain, Collection<Proof> proofs) {
        List<Entry> entries = new ArrayList<>();
        Map<List<Object>, String> commits = new HashMap<>();
        Map<List<String>, Integer> begun = new HashMap<>();
        for (Proof proof : proofs) {
            for (Event written : proof.segment().events()) {
                String commit = commits.merge(
                        List.of(written.deployment(), written.revision()),
                        written.fact(Event.COMMIT),
                        (known, given) -> given.isEmpty() ? known : given);
                // A person's chain tells of their own acts, whatever it may claim.
                Event event = written.with(Event.COMMIT, commit)
                        .with(
                                Event.BY,
                                chain.writer().address().isOperators()
                                        ? proof.signer().who()
                                        : "");
                List<String> run = List.of(event.deployment(), event.act(), event.fact(Event.RUN));
                boolean ends = !event.fact(Event.RESULT).isEmpty();
                Integer before = begun.remove(run);
                if (before != null) {
                    Entry open = entries.get(before);
                    entries.set(before, ends ? open.endedBy(event) : open.as("interrupted"));
                }
                if (before == null || !ends) {
                    entries.add(new Entry(event, chain, proof.segment().number(), Query.EVER));
                }
                if (!ends && !event.fact(Event.RUN).isEmpty()) {
                    begun.put(run, entries.size() - 1);
                }
            }
        }
        begun.values().forEach(at -> entries.set(at, entries.get(at).as("unfinished")));
        return entries;
    }

    private Entry endedBy(Event end) {
        Event whole = event.with(Event.RESULT, end.fact(Event.RESULT)).with(Event.EXIT_CODE, end.fact(Event.EXIT_CODE));
        return new Entry(whole, chain, segment, end.time());
    }

    private Entry as(String result) {
        return new Entry(event.with(Event.RESULT, result), chain, segment, ended);
    }

    /** The facts that only some acts have. */
    public Map<String, String> details() {
        Map<String, String> details = new TreeMap<>(event.facts());
        details.keySet().removeAll(ALWAYS_THERE);
        return details;
    }

    Map<String, @Nullable Object> shape() {
        String approvers = event.fact(Event.APPROVERS);
        String exitCode = event.fact(Event.EXIT_CODE);
        return Shapes.object(
                "time", Instant.ofEpochMilli(event.time()).toString(),
                "writer", chain.writer().toString(),
                "act", event.act(),
                "subject", orNull(event.subject()),
                "operation", orNull(event.fact(Event.OPERATION)),
                "deployment", orNull(event.deployment()),
                "revision", event.revision() == 0 ? null : Revision.numberOf(event.revision()),
                "commit", orNull(event.fact(Event.COMMIT)),
                "by", orNull(event.fact(Event.BY)),
                "approvers", approvers.isEmpty() ? List.of() : List.of(approvers.split(", ", -1)),
                "result", orNull(event.fact(Event.RESULT)),
                "exitCode", exitCode.matches("-?\\d{1,9}") ? Integer.valueOf(exitCode) : null,
                "ended",
                        ended == Query.EVER ? null : Instant.ofEpochMilli(ended).toString(),
                "details", details(),
                "chain", chain.name(),
                "segment", segment);
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
