package dev.tutti.agent.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Course;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.reconcile.Signal;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.planner.reconcile.Turn;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Signals;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.ReportWriter;
import dev.tutti.storage.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tells each peer the signals that the subgraph lists for it, and operators how every unit is doing. */
final class Reports {
    /** News for operators is gathered for so long, unless it is the last word. Peers are told at once. */
    private static final long OPERATORS_GAP = 500;

    private static final int VALUE_WEIGHT = 16;

    private final Uplink uplink;
    private final String deployment;
    private final Map<String, ReportWriter> writers = new TreeMap<>();
    private final Map<String, Map<String, UnaryOperator<String>>> audiences = new HashMap<>();
    private final Map<String, Report.Fact> notes = new TreeMap<>();
    private final Set<String> unsettled = new HashSet<>();
    private final Map<String, Optional<Status>> untold = new LinkedHashMap<>();
    private ReportWriter operators;
    private List<Object> basis = List.of();
    private long operatorsAt = Platform.NEVER;
    private int lastShards = 1;
    private boolean urgent;

    Reports(Uplink uplink, String deployment) {
        this.uplink = uplink;
        this.deployment = deployment;
        operators = writer(0, 0);
        writers.put(Exchange.OPERATORS, operators);
    }

    /** Call only while the journal holds all that the reconciler knows. */
    void update(Turn turn, Reconciler reconciler, Revisions revisions, Set<String> heard) {
        Course course = reconciler.course();
        List<Object> current = List.of(course.head(), course.target(), heard.size());
        if (current.equals(basis)) {
            turn.signals().forEach(signal -> put(signal, reconciler));
            turn.statuses().forEach((unit, status) -> put(unit, status.orElse(null)));
        } else {
            basis = current;
            rewrite(reconciler, revisions, heard);
        }
        note(Report.SETBACK, course.setback() == null ? "" : json(course.setback()));
    }

    private void rewrite(Reconciler reconciler, Revisions revisions, Set<String> heard) {
        Course course = reconciler.course();
        Map<String, Integer> weights =
                new TreeMap<>(Map.of(Exchange.OPERATORS, reconciler.statuses().size()));
        heard.forEach(peer -> weights.putIfAbsent(peer, 0));
        audiences.clear();
        for (long revision : reconciler.revisionsInUse()) {
            Blueprint blueprint = revisions.blueprint(revision);
            boolean wanted = revision == course.head() || revision == course.target();
            blueprint.peers().forEach(peer -> weights.putIfAbsent(peer, 0));
            blueprint.audiences().forEach((signal, peers) -> {
                for (String peer : wanted || !Signals.isValue(signal) ? peers : Set.<String>of()) {
                    Map<String, UnaryOperator<String>> audience =
                            audiences.computeIfAbsent(signal, any -> new TreeMap<>());
                    // The good revision comes before the head, and is the one that runs if both are wanted.
                    if (audience.putIfAbsent(peer, blueprint.releaseOf(signal, peer)) == null) {
                        weights.merge(peer, Signals.isValue(signal) ? VALUE_WEIGHT : 1, Integer::sum);
                    }
                }
            });
        }
        // A peer that is no longer needed is told once more, or the broker would keep what it was last told.
        writers.keySet().forEach(peer -> weights.putIfAbsent(peer, 0));
        weights.forEach((peer, weight) -> writers.put(peer, writer(course.head(), weight)));
        operators = requireNonNull(writers.get(Exchange.OPERATORS));
        audiences.keySet().forEach(signal -> put(signal, reconciler));
        if (course.setback() != null) {
            writers.values().forEach(writer -> writer.put(Signals.TURNED_BACK, new Report.Fact(course.head(), "")));
        }
        unsettled.clear();
        untold.clear();
        reconciler.statuses().forEach(this::put);
        notes.forEach(operators::put);
    }

    private void put(String name, Reconciler reconciler) {
        audiences.getOrDefault(name, Map.of()).forEach((peer, release) -> {
            Signal signal = reconciler.signal(name);
            requireNonNull(writers.get(peer))
                    .put(
                            name,
                            signal == null ? null : new Report.Fact(signal.revision(), release.apply(signal.value())));
        });
    }

    private void put(String unit, @Nullable Status status) {
        untold.put(unit, Optional.ofNullable(status));
        if (status == null || status.settled()) {
            unsettled.remove(unit);
        } else {
            unsettled.add(unit);
        }
    }

    /** Tells operators something about the deployment as a whole. No text withdraws it. */
    void note(String name, String text) {
        note(name, text, 0);
    }

    /** The same, for something that a newer revision than this may well mend. */
    void note(String name, String text, long revision) {
        Report.Fact fact = text.isEmpty() ? null : new Report.Fact(revision, text);
        Report.Fact before = fact == null ? notes.remove(name) : notes.put(name, fact);
        urgent |= name.equals(Report.TROUBLE) && fact != null && !fact.equals(before);
        operators.put(name, fact);
    }

    void sendAgain() {
        writers.values().forEach(ReportWriter::sendAgain);
    }

    /** Sends what is new, and returns when there is more to send. */
    long flush(long now, Map<String, String> keys) {
        // Until the first update, a report would claim that this instance has nothing.
        if (uplink.connection() == null || (basis.isEmpty() && !notes.containsKey(Report.TROUBLE))) {
            return Platform.NEVER;
        }
        writers.forEach((peer, writer) -> {
            String key = keys.get(peer);
            if (key != null && !peer.equals(Exchange.OPERATORS)) {
                send(peer, writer, key);
            }
        });
        boolean finished = unsettled.isEmpty() && !notes.containsKey(Report.FETCHING);
        boolean hasNews = operators.hasNews() || !untold.isEmpty();
        if (hasNews && (now >= operatorsAt || finished || urgent)) {
            untold.forEach((unit, status) -> operators.put(
                    Report.UNIT + unit,
                    status.map(each -> new Report.Fact(0, json(each))).orElse(null)));
            untold.clear();
            urgent = false;
            operatorsAt = Platform.NEVER;
            lastShards = Math.max(
                    1, send(Exchange.OPERATORS, operators, uplink.credentials().operatorsKey()));
        } else if (hasNews) {
            operatorsAt = Math.min(operatorsAt, now + OPERATORS_GAP * lastShards);
        }
        return operatorsAt;
    }

    private int send(String peer, ReportWriter writer, String key) {
        List<Report> shards = writer.drain();
        for (Report shard : shards) {
            Address to = Address.parse(peer, uplink.self().address().organisation());
            Letter letter = uplink.letter(to, Instance.ALL, Topic.Kind.REPORT, deployment + "/" + shard.shard(), shard);
            uplink.publish(uplink.envelopes().retained(letter, key));
        }
        return shards.size();
    }

    private ReportWriter writer(long revision, int weight) {
        return new ReportWriter(revision, uplink.credentials().addressKey(), weight);
    }

    private static String json(Record value) {
        return new String(Json.write(value), UTF_8);
    }
}
