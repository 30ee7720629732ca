package dev.tutti.agent.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.agent.platform.Platform;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.ReportWriter;
import dev.tutti.storage.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The report to one organisation's operators: how every unit is doing. */
final class Briefing {
    /** News is gathered for so long, unless it is the last word. */
    private static final long GAP = 500;

    /** Mere progress waits longer among many replicas, so that all together tell it about 100 times a second. */
    private static final long GAP_PER_REPLICA = 10;

    private static final long LONGEST_GAP = 30_000;

    private final Random random;
    private final String secrecy;
    private final BooleanSupplier open;
    private final Map<String, Report.Fact> notes = new TreeMap<>();
    private final Map<String, Optional<Status>> untold = new LinkedHashMap<>();
    private ReportWriter writer;
    private long dueAt = Platform.NEVER;
    private int lastShards = 1;
    private long progressGap;
    private boolean urgent;
    private boolean moreThanProgress;

    /** Unless it is {@code open}, it leaves out all that the gateway or an operation has worded. */
    Briefing(ReportWriter first, String organisation, BooleanSupplier open, Random random) {
        this.random = random;
        writer = first;
        secrecy = "only " + organisation + " can see why";
        this.open = open;
    }

    boolean isOpen() {
        return open.getAsBoolean();
    }

    void pace(int replicas) {
        progressGap = Math.min(LONGEST_GAP, GAP_PER_REPLICA * replicas);
    }

    /** Starts afresh, with the notes that it has. */
    void use(ReportWriter next) {
        writer = next;
        untold.clear();
        notes.forEach(writer::put);
    }

    /** Null withdraws the unit. */
    void put(String unit, @Nullable Status status) {
        untold.put(unit, Optional.ofNullable(status));
        moreThanProgress |= status != null && status.failure() != null;
    }

    void setback(@Nullable Failure failure) {
        note(Report.SETBACK, failure == null ? "" : json(told(failure)), 0);
    }

    void trouble(String text, long revision) {
        note(Report.TROUBLE, text.isEmpty() || isOpen() ? text : "it is held up; " + secrecy, revision);
    }

    /** Tells something about the deployment as a whole. No text withdraws it. */
    void note(String name, String text, long revision) {
        Report.Fact fact = text.isEmpty() ? null : new Report.Fact(revision, text);
        Report.Fact before = fact == null ? notes.remove(name) : notes.put(name, fact);
        if (Objects.equals(fact, before)) {
            return;
        }
        urgent |= isAlarm(name) && fact != null;
        moreThanProgress |= !name.equals(Report.FETCHING);
        writer.put(name, fact);
    }

    boolean hasAlarm() {
        return notes.keySet().stream().anyMatch(Briefing::isAlarm);
    }

    private static boolean isAlarm(String note) {
        return List.of(Report.TROUBLE, Report.AWAITING, Report.REFUSED, Report.HELD, Report.STANCE)
                .contains(note);
    }

    /** Returns when there is more to send. {@code send} returns how many shards it has sent. */
    long flush(long now, boolean settled, ToIntFunction<ReportWriter> send) {
        if (!writer.hasNews() && untold.isEmpty()) {
            return Platform.NEVER;
        } else if (now >= dueAt || urgent || (settled && !notes.containsKey(Report.FETCHING))) {
            untold.forEach((unit, status) -> writer.put(
                    Report.UNIT + unit,
                    status.map(each -> new Report.Fact(0, each.equals(Status.usual(unit)) ? "" : json(told(each))))
                            .orElse(null)));
            untold.clear();
            urgent = false;
            moreThanProgress = false;
            dueAt = Platform.NEVER;
            lastShards = Math.max(1, send.applyAsInt(writer));
        } else if (moreThanProgress || progressGap <= GAP) {
            dueAt = Math.min(dueAt, now + GAP * lastShards);
        } else if (dueAt == Platform.NEVER) {
            dueAt = now + Math.max(GAP * lastShards, random.nextLong(2 * progressGap));
        }
        return dueAt;
    }

    private Status told(Status unit) {
        Failure failure = unit.failure();
        return failure == null
                ? unit
                : new Status(
                        unit.name(),
                        unit.node(),
                        unit.link(),
                        unit.state(),
                        unit.running(),
                        unit.waitingFor(),
                        told(failure),
                        unit.settled());
    }

    private Failure told(Failure failure) {
        return isOpen()
                ? failure
                : new Failure(failure.node(), failure.operation(), failure.exitCode(), secrecy, "", failure.attempt());
    }

    private static String json(Record value) {
        return new String(Json.write(value), UTF_8);
    }
}
