package dev.tutti.agent.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.consent.Consent;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.planner.reconcile.Course;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.reconcile.Signal;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.planner.reconcile.Turn;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Signals;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.ReportWriter;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Tells each peer the signals that the subgraph lists for it. The agent's own operators get a {@link Briefing}, and
 * so does the deployment's owner if that is another organisation.
 */
final class Reports {
    private static final int VALUE_WEIGHT = 16;

    /** For each so many more absent instances, the reports are laid out anew. */
    private static final int ABSENCES_AT_ONCE = 256;

    private final Uplink uplink;
    private final DeploymentId id;
    private final Random random;
    private final Map<String, ReportWriter> writers = new TreeMap<>();
    private final Map<String, Briefing> briefings = new TreeMap<>();
    private final Map<String, Map<String, UnaryOperator<String>>> audiences = new HashMap<>();
    private final Set<String> unsettled = new HashSet<>();
    private final Set<String> absent = new HashSet<>();
    private List<Object> basis = List.of();
    private @Nullable Head declined;

    Reports(Uplink uplink, DeploymentId id, Platform platform) {
        random = platform.random();
        this.uplink = uplink;
        this.id = id;
        Address self = uplink.self().address();
        brief(hosts(), () -> true);
        if (isGuest()) {
            brief(
                    Exchange.OPERATORS,
                    () -> platform.settings().get().grants(self, id.owner(), Settings.Privilege.LOGS));
        }
    }

    private void brief(String operators, BooleanSupplier open) {
        ReportWriter first = writer(operators, 0, 0);
        writers.put(operators, first);
        briefings.put(operators, new Briefing(first, uplink.self().address().organisation(), open, random));
    }

    /** So many instances report what this one does. */
    void pace(int replicas) {
        briefings.values().forEach(briefing -> briefing.pace(replicas));
    }

    /** For a revision in which it takes no part, the instance says that it has done all, so that nobody waits for it. */
    void decline(String reason, Head newest) {
        declined = reason.isEmpty() ? null : newest;
        note(Report.STANDBY, reason, newest.revision().rank());
    }

    private long reached(Course course) {
        return declined == null ? course.head() : declined.revision().rank();
    }

    /** Call only while the journal holds all that the reconciler knows. */
    void update(Turn turn, Reconciler reconciler, Revisions revisions, Set<String> heard) {
        Course course = reconciler.course();
        List<Object> current = List.of(
                reached(course),
                course.head(),
                course.target(),
                heard.size(),
                reconciler.retireAfter(),
                absent.size() / ABSENCES_AT_ONCE);
        if (current.equals(basis)) {
            turn.signals().forEach(signal -> put(signal, reconciler));
            turn.statuses().forEach((unit, status) -> put(unit, status.orElse(null)));
        } else {
            basis = current;
            rewrite(reconciler, revisions, heard);
        }
        briefings.values().forEach(briefing -> briefing.setback(declined == null ? course.setback() : null));
    }

    private void rewrite(Reconciler reconciler, Revisions revisions, Set<String> heard) {
        Course course = reconciler.course();
        Map<String, Integer> weights = new TreeMap<>();
        briefings
                .keySet()
                .forEach(operators ->
                        weights.put(operators, reconciler.statuses().size() + absent.size()));
        heard.forEach(peer -> weights.putIfAbsent(peer, 0));
        (declined == null ? List.<String>of() : declined.peers()).forEach(peer -> weights.putIfAbsent(peer, 0));
        audiences.clear();
        // The head names the agents that a pattern stands for.
        List<String> named = requireNonNull(revisions.newest()).head().peers();
        Map<String, List<String>> members = new HashMap<>();
        Function<String, List<String>> agentsOf =
                peer -> members.computeIfAbsent(peer, any -> AgentPattern.expand(peer, named));
        Map<String, Report.Fact> gauges = new HashMap<>();
        for (long revision : reconciler.revisionsInUse()) {
            Blueprint blueprint = revisions.blueprint(revision);
            boolean wanted = revision == course.head() || revision == course.target();
            if (isGuest() && revision == course.head()) {
                gauges.putAll(gauges(blueprint));
            }
            if (wanted) {
                blueprint.twins().forEach(twin -> admit(hosts(), twin, UnaryOperator.identity(), weights));
            }
            blueprint.peers().forEach(peer -> agentsOf.apply(peer).forEach(agent -> weights.putIfAbsent(agent, 0)));
            blueprint.audiences().forEach((signal, peers) -> {
                for (String peer : wanted || !Signals.isValue(signal) ? peers : Set.<String>of()) {
                    agentsOf.apply(peer)
                            .forEach(agent -> admit(agent, signal, blueprint.releaseOf(signal, peer), weights));
                }
            });
        }
        weights.merge(hosts(), 2 * VALUE_WEIGHT * gauges.size(), Integer::sum);
        // A peer that is no longer needed is told once more, or the broker would keep what it was last told.
        writers.keySet().forEach(peer -> weights.putIfAbsent(peer, 0));
        weights.forEach((peer, weight) -> writers.put(peer, writer(peer, reached(course), weight)));
        briefings.forEach((operators, briefing) -> briefing.use(requireNonNull(writers.get(operators))));
        gauges.forEach(requireNonNull(writers.get(hosts()))::put);
        audiences.keySet().forEach(signal -> put(signal, reconciler));
        if (course.setback() != null && declined == null) {
            writers.values()
                    .forEach(writer -> writer.put(
                            Signals.TURNED_BACK, new Report.Fact(course.head(), Long.toString(course.target()))));
        }
        if (reconciler.retireAfter() > 0) {
            var seconds = new Report.Fact(0, Long.toString(reconciler.retireAfter()));
            writers.values().forEach(writer -> writer.put(Signals.RETIRE_AFTER, seconds));
        }
        unsettled.clear();
        reconciler.statuses().forEach(this::put);
    }

    /** What is wanted, for the agent's own operators, who are from now on told the actual values too. */
    private Map<String, Report.Fact> gauges(Blueprint blueprint) {
        Map<String, Report.Fact> facts = new HashMap<>();
        blueprint.wanted().forEach((attribute, wanted) -> {
            if (blueprint.sourceOf(attribute.signal()) == null) {
                audiences
                        .computeIfAbsent(attribute.signal(), any -> new TreeMap<>())
                        .put(hosts(), UnaryOperator.identity());
                var gauge = new Value.Items(List.of(
                        new Value.Text(attribute.slot().entity()),
                        new Value.Text(attribute.slot().name()),
                        wanted));
                facts.put(Report.GAUGE + attribute.signal(), new Report.Fact(0, gauge.json()));
            }
        });
        return facts;
    }

    private String hosts() {
        return id.nameOf(uplink.self().address().operators());
    }

    private boolean isGuest() {
        return !id.owner().equals(uplink.self().address().organisation());
    }

    /** The good revision comes before the head, and is the one that runs if both are wanted. */
    private void admit(String peer, String signal, UnaryOperator<String> release, Map<String, Integer> weights) {
        if (audiences.computeIfAbsent(signal, any -> new TreeMap<>()).putIfAbsent(peer, release) == null
                && !Signals.isAlternative(signal)) {
            weights.merge(peer, Signals.isValue(signal) ? VALUE_WEIGHT : 1, Integer::sum);
        }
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
        briefings.values().forEach(briefing -> briefing.put(unit, status));
        if (status == null || status.settled()) {
            unsettled.remove(unit);
        } else {
            unsettled.add(unit);
        }
    }

    /** With a revision, it is something that a newer one may well mend. No text withdraws it. */
    void trouble(String text, long revision) {
        briefings.values().forEach(briefing -> briefing.trouble(text, revision));
    }

    /** Trouble that the owner is told of in any case, since it has to ask for the grant or change its model. */
    void ungranted(String text, long revision) {
        briefings.values().forEach(briefing -> briefing.note(Report.TROUBLE, text, revision));
    }

    void fetching(String revision, String progress) {
        briefings
                .values()
                .forEach(briefing -> briefing.note(
                        Report.FETCHING, revision + (progress.isEmpty() || briefing.isOpen() ? progress : ""), 0));
    }

    /** One that the owner is told in any case. No text withdraws it. */
    void note(String name, String text, long revision) {
        briefings.values().forEach(briefing -> briefing.note(name, text, revision));
    }

    /** A note of which another organisation's operators get another text. */
    void confide(String name, String own, String foreign) {
        String operators = id.nameOf(uplink.self().address().operators());
        briefings.forEach((reader, briefing) -> briefing.note(name, reader.equals(operators) ? own : foreign, 0));
    }

    void wanted(List<String> chunks) {
        briefings.values().forEach(briefing -> briefing.note(Report.WANTED, String.join(" ", chunks), 0));
    }

    void objection(Consent.@Nullable Objection objection, long revision) {
        for (Briefing briefing : briefings.values()) {
            briefing.note(Report.AWAITING, objection != null && !objection.refused() ? objection.text() : "", revision);
            briefing.note(Report.REFUSED, objection != null && objection.refused() ? objection.text() : "", revision);
        }
    }

    /** Tells operators why an instance of a peer does not count here. No text withdraws that. */
    void absence(String instance, String why) {
        if (why.isEmpty()) {
            absent.remove(instance);
        } else {
            absent.add(instance);
        }
        briefings.values().forEach(briefing -> briefing.note(Report.ABSENT + instance, why, 0));
    }

    /** The agents that get reports. */
    List<Address> peers() {
        return writers.keySet().stream()
                .filter(peer -> !briefings.containsKey(peer))
                .map(id::addressOf)
                .filter(peer -> uplink.keyring().keyOf(peer) != null)
                .toList();
    }

    /** Tells again those whose key is no longer this, as they may have lost that one. */
    void reseal(Directories before) {
        writers.forEach((peer, writer) -> {
            Address to = id.addressOf(peer);
            if (!Objects.equals(
                    before.epochOf(to), uplink.keyring().directories().epochOf(to))) {
                writer.sendAgain();
            }
        });
    }

    void sendAgain() {
        writers.values().forEach(ReportWriter::sendAgain);
    }

    /** Sends what is new, and returns when there is more to send. Peers are told at once. */
    long flush(long now) {
        // Until the first update, a report would claim that this instance has nothing.
        if (uplink.connection() == null
                || (basis.isEmpty() && briefings.values().stream().noneMatch(Briefing::hasAlarm))) {
            return Platform.NEVER;
        }
        writers.forEach((peer, writer) -> {
            if (!briefings.containsKey(peer) && writer.hasNews()) {
                send(peer, writer);
            }
        });
        return briefings.entrySet().stream()
                .mapToLong(each ->
                        each.getValue().flush(now, unsettled.isEmpty(), writer -> send(each.getKey(), writer)))
                .reduce(Platform.NEVER, Math::min);
    }

    /** The key is the directory's and never the owner's word, or an owner could read what is meant for a peer. */
    private int send(String peer, ReportWriter writer) {
        Address to = id.addressOf(peer);
        List<Report> shards = uplink.keyring().keyOf(to) == null ? List.of() : writer.drain();
        for (Report shard : shards) {
            uplink.state(uplink.letter(to, Instance.ALL, Topic.Kind.REPORT, id + "/" + shard.shard(), shard));
        }
        return shards.size();
    }

    private ReportWriter writer(String peer, long revision, int weight) {
        boolean foreignOwner = peer.equals(Exchange.OPERATORS) && isGuest();
        return new ReportWriter(revision, foreignOwner ? uplink.keyring().ownKey() : "", weight);
    }
}
