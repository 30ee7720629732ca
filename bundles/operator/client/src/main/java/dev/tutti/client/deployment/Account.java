package dev.tutti.client.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.planner.unit.Signals;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.ReportReader;
import dev.tutti.protocol.document.Revision;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One instance's report to its operators, read.
 *
 * @param units by the names of their facts
 */
record Account(
        long revision, Map<String, Status> units, @Nullable Failure setback, Map<String, Report.Fact> facts) {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    static final Account NONE = new Account(0, Map.of(), null, Map.of());

    static Account of(ReportReader.Whole report, Account before) throws IOException {
        Map<String, Status> units = new LinkedHashMap<>();
        for (Map.Entry<String, Report.Fact> fact : report.facts().entrySet()) {
            if (fact.getKey().startsWith(Report.UNIT)) {
                Status known = fact.getValue().equals(before.facts.get(fact.getKey()))
                        ? before.units.get(fact.getKey())
                        : null;
                units.put(
                        fact.getKey(),
                        known != null
                                ? known
                                : statusIn(fact.getKey(), fact.getValue().value()));
            }
        }
        Report.Fact setback = report.facts().get(Report.SETBACK);
        Failure failure = setback == null
                ? null
                : printable(Json.read(Failure.class, setback.value().getBytes(UTF_8)));
        return new Account(report.revision(), units, failure, report.facts());
    }

    private static Status statusIn(String fact, String json) throws IOException {
        return json.isEmpty()
                ? Status.usual(printable(fact.substring(Report.UNIT.length())))
                : printable(Json.read(Status.class, json.getBytes(UTF_8)));
    }

    /** Trouble with an earlier revision says nothing of this one, which may be what mends it. */
    String troubleWith(long rank) {
        Report.Fact fact = facts.get(Report.TROUBLE);
        return fact == null || (fact.revision() != 0 && fact.revision() < rank) ? "" : printable(fact.value());
    }

    /** What keeps this revision from being taken up: {@link Report#AWAITING} or {@link Report#REFUSED}. Or nothing. */
    String objection(String name, long rank) {
        Report.Fact fact = facts.get(name);
        return fact == null || fact.revision() < rank ? "" : printable(fact.value());
    }

    long newestHeardOf() {
        return Stream.of(Report.TROUBLE, Report.AWAITING, Report.REFUSED, Report.HELD)
                .map(facts::get)
                .filter(Objects::nonNull)
                .mapToLong(Report.Fact::revision)
                .reduce(revision, Math::max);
    }

    /** One of the facts that {@link Report} names, or nothing. */
    String note(String name) {
        Report.Fact fact = facts.get(name);
        return fact == null ? "" : printable(fact.value());
    }

    /** The number of the revision that it has taken up, or has gone back to. */
    int running() {
        String target = note(Signals.TURNED_BACK);
        return Revision.numberOf(target.matches("\\d{1,18}") ? Long.parseLong(target) : revision);
    }

    /** The notes whose names begin so. */
    List<String> notes(String prefix) {
        return facts.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .map(this::note)
                .toList();
    }

    /** The JSON of each device that it tells of. */
    List<String> twins() {
        return facts.entrySet().stream()
                .filter(fact -> Signals.isTwin(fact.getKey()))
                .map(fact -> fact.getValue().value())
                .toList();
    }

    /** The instances of its peers that it does not count, and why. */
    Map<String, String> absences() {
        Map<String, String> absences = new LinkedHashMap<>();
        facts.forEach((name, fact) -> {
            if (name.startsWith(Report.ABSENT)) {
                absences.put(name.substring(Report.ABSENT.length()), fact.value());
            }
        });
        return absences;
    }

    private static Status printable(Status unit) {
        Failure failure = unit.failure();
        return new Status(
                printable(unit.name()),
                printable(unit.node()),
                unit.link(),
                printable(unit.state()),
                printable(unit.running()),
                printable(unit.waitingFor()),
                failure == null ? null : printable(failure),
                unit.settled());
    }

    private static Failure printable(Failure failure) {
        return new Failure(
                printable(failure.node()),
                printable(failure.operation()),
                failure.exitCode(),
                printable(failure.message()),
                printable(failure.output()),
                failure.attempt());
    }

    /** The gateway has chosen the text, and must not steer the operator's terminal with it. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("");
    }
}
