package dev.tutti.agent.job;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.audit.Notebook;
import dev.tutti.agent.audit.Noted;
import dev.tutti.agent.audit.Trail;
import dev.tutti.agent.journal.Journal;
import dev.tutti.agent.platform.Platform;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobReport;
import dev.tutti.protocol.document.JobReport.Standing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The jobs that must not be started any more. One is forgotten only when it has expired, and no clock revives it then. */
final class Ledger {
    /** Of one organisation, so that none can crowd out another or wear out the flash. */
    private static final int MOST_EACH = 1000;

    private static final int FORGET_AT_ONCE = 32;

    static final Standing UNTOLD = new Standing(JobReport.State.UNKNOWN, "its notes on the gateway are damaged");

    /**
     * One job.
     *
     * @param ending null while it runs
     */
    public record Entry(
            String id,
            long expires,
            boolean started,
            @Nullable Standing ending) {}

    /**
     * A line of the journal.
     *
     * @param forgottenUpTo jobs that expire by then may have been run, and are no longer listed
     */
    public record Line(List<Entry> entries, long forgottenUpTo, List<Noted> events) {}

    private final Journal<Line> journal;
    private final Notebook notebook;
    private final Map<String, Entry> entries = new HashMap<>();
    private long forgottenUpTo;

    Ledger(Platform platform, Path folder, Trail trail, String organisation) throws IOException {
        journal = new Journal<>(platform.disk(), folder.resolve("ledger"), Line.class);
        notebook = new Notebook(trail, organisation);
        for (Line line : journal.read()) {
            line.entries().forEach(entry -> entries.put(entry.id(), entry));
            forgottenUpTo = Math.max(forgottenUpTo, line.forgottenUpTo());
            notebook.take(line.events());
        }
    }

    @Nullable
    Entry entryOf(JobOrder order) {
        return entries.get(order.id());
    }

    boolean mayHaveForgotten(JobOrder order) {
        return order.expires() <= forgottenUpTo;
    }

    boolean hasRoomFor(JobOrder order) {
        String suffix = "@" + order.name().owner();
        return entries.containsKey(order.id())
                || entries.keySet().stream().filter(id -> id.endsWith(suffix)).count() < MOST_EACH;
    }

    /** Returns once it is safe. */
    void record(Entry entry, List<Event> events) throws IOException {
        events.forEach(notebook::add);
        try {
            notebook.save(noted -> journal.append(new Line(List.of(entry), forgottenUpTo, noted)));
        } finally {
            notebook.discardNews();
        }
        entries.put(entry.id(), entry);
    }

    /** Forgets the ended jobs that have expired by a time which has surely passed. */
    void forgetUpTo(long time, Set<String> spared) throws IOException {
        Map<Boolean, List<Entry>> stale = entries.values().stream()
                .collect(Collectors.partitioningBy(entry -> entry.expires() <= time && !spared.contains(entry.id())));
        List<Entry> forgotten = requireNonNull(stale.get(true));
        if (forgotten.size() >= FORGET_AT_ONCE) {
            long upTo = forgotten.stream().mapToLong(Entry::expires).reduce(forgottenUpTo, Math::max);
            journal.compact(List.of(new Line(requireNonNull(stale.get(false)), upTo, notebook.unsigned())));
            forgottenUpTo = upTo;
            forgotten.forEach(entry -> entries.remove(entry.id()));
        }
    }

    /** Whether the audit trail still needs it read at the agent's next start. */
    boolean holdsUnsigned() {
        return !notebook.unsigned().isEmpty();
    }
}
