package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Fingerprint;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a link has to be told of the instances at its far end. One is added once it is up, and stays while it restarts
 * or is offline. Those for which an operation would get the same inputs make one batch.
 */
final class Tidings {
    /** Among a member's values: the fingerprint of target_changed, and the revision that the far end was at. */
    private static final String NOTICE = "notice";

    private static final String REVISION = "revision";
    private static final List<Phase> ORDER = List.of(Phase.STOP, Phase.CHANGE, Phase.CONNECT);

    /** What the members of one batch have in common. */
    private record Likeness(Phase phase, boolean retry, List<String> inputs) {}

    private final Installed link;
    private final Unit unit;
    private final Sight sight;
    private final Roll roll;
    private final String peer;
    private final String up;
    private final List<Attribute> far;
    private final Map<String, String> shared = new HashMap<>();
    private final Map<Likeness, List<Member>> planned = new LinkedHashMap<>();

    private Tidings(Installed link, Sight sight, Roll roll, String farEnd, String peer) {
        this.link = link;
        this.sight = sight;
        this.roll = roll;
        this.peer = peer;
        unit = link.unit();
        up = Signals.up(farEnd);
        far = unit.steps().stream()
                .flatMap(step -> step.reads().values().stream())
                .filter(read -> peer.equals(link.blueprint().sourceOf(read.signal())))
                .distinct()
                .toList();
        unit.reads().stream()
                .filter(read -> !far.contains(read) && !sight.isLive(read))
                .forEach(this::share);
        Step notice = unit.step(Phase.CHANGE);
        if (notice != null) {
            shared.put(NOTICE, notice.fingerprint());
        }
    }

    /** Null unless the unit is told of the instances of another agent. */
    static @Nullable Tidings of(Installed link, Sight sight, Rolls rolls) {
        String farEnd = link.unit().farEnd();
        String peer = sight.farPeerOf(link.unit());
        return farEnd == null || peer == null
                ? null
                : new Tidings(link, sight, rolls.of(link.unit().id()), farEnd, peer);
    }

    /** What the link reads from elsewhere is told with each member, so a change of it is a change of them all. */
    private void share(Attribute read) {
        String value = sight.valueFor(read, link.state());
        String table = unit.gathered().contains(read) ? sight.tableFor(read, unit, link.state()) : null;
        if (value != null) {
            shared.put(read.name(), value);
        }
        if (table != null) {
            shared.put("digest " + read.name(), new Fingerprint().add(table).finish());
        }
    }

    /** Instances that need no operation are put on the roll, or struck off it, on the way. */
    @Nullable
    Batch next() {
        Census census = census();
        return roll.next(List.of(census, link.blueprint(), sight.freshness(), shared), () -> {
            for (Member member : List.copyOf(roll.members().values())) {
                PeerView view = census.views().get(member.instance());
                if (view == null || view.standsBy(requireNonNull(unit.farEnd()))) {
                    plan(Phase.STOP, member, member);
                }
            }
            census.views().values().forEach(this::consider);
            return agenda();
        });
    }

    /** For a link that stops, and has an operation for that. */
    @Nullable
    Batch nextToRemove() {
        return roll.next(List.of(link.blueprint()), () -> {
            roll.members().values().forEach(member -> plan(Phase.STOP, member, null));
            return agenda();
        });
    }

    /** Whether there are members, and each has to be removed and added again. */
    boolean outdatesAll() {
        Census census = census();
        return !roll.members().isEmpty()
                && roll.members().values().stream().allMatch(member -> {
                    PeerView view = census.views().get(member.instance());
                    Map<String, String> values = view == null ? null : valuesOf(view, member.values());
                    return values != null && differ(member.values(), values);
                });
    }

    private Census census() {
        List<String> signals =
                new ArrayList<>(List.of(up, Signals.standsBy(requireNonNull(unit.farEnd())), Signals.TURNED_BACK));
        far.forEach(read -> signals.addAll(List.of(read.signal(), Signals.live(read))));
        return sight.board().census(peer, signals);
    }

    private void consider(PeerView view) {
        Member before = roll.members().get(view.instance());
        Map<String, String> values = valuesOf(view, before == null ? Map.of() : before.values());
        if (values == null) {
            return;
        }
        var now = new Member(unit.id(), view.instance(), Member.Standing.ADDED, values);
        boolean changed = before != null && differ(before.values(), values);
        if (before != null && before.isAdded() && (!changed || unit.step(Phase.CHANGE) != null)) {
            if (changed) {
                plan(Phase.CHANGE, now, before);
            } else {
                roll.put(now);
            }
        } else if (before != null && changed && stepFor(Phase.STOP) != null) {
            plan(Phase.STOP, before, before);
        } else {
            plan(Phase.CONNECT, now, before);
        }
    }

    /** What there is to tell of an instance now; null unless it is up, with all that the link needs of it. */
    private @Nullable Map<String, String> valuesOf(PeerView view, Map<String, String> told) {
        Signal isUp = sight.counted(view, up);
        if (isUp == null) {
            return null;
        }
        Map<String, String> values = new TreeMap<>(told);
        values.putAll(shared);
        for (Attribute read : far) {
            Signal offer = sight.counted(view, read.signal());
            if (offer != null && view.signals().containsKey(Signals.live(read))) {
                // A reading is no reason to remove an instance and add it again.
                values.putIfAbsent(read.name(), offer.value());
            } else if (offer != null) {
                values.put(read.name(), offer.value());
            } else if (unit.reads().contains(read) && !values.containsKey(read.name())) {
                return null;
            }
        }
        if (shared.containsKey(NOTICE)) {
            // An update that runs the far end again is a change, though no value shows it.
            long ranAgain = link.blueprint().lineage().changes().getOrDefault(up, 0L);
            long seen = Long.parseLong(told.getOrDefault(REVISION, "-1"));
            if (seen < 0 || (seen < ranAgain && ranAgain <= isUp.revision()) || differ(told, values)) {
                values.put(REVISION, Long.toString(isUp.revision()));
            }
        } else {
            values.keySet().removeAll(List.of(NOTICE, REVISION));
        }
        return values;
    }

    /** What only the removal reads does not count, and nor does what is read for the first time. */
    private boolean differ(Map<String, String> told, Map<String, String> now) {
        return Stream.of(shared.keySet().stream(), unit.reads().stream().map(Attribute::name), Stream.of(REVISION))
                .flatMap(names -> names)
                .anyMatch(name -> told.containsKey(name)
                        && now.containsKey(name)
                        && !told.get(name).equals(now.get(name)));
    }

    private void plan(Phase phase, Member member, @Nullable Member before) {
        Step step = stepFor(phase);
        if (step == null) {
            roll.settle(new Batch(phase, List.of(member), false));
            return;
        }
        List<String> inputs = step.picked().stream()
                .map(read -> member.values().getOrDefault(read.name(), ""))
                .toList();
        planned.computeIfAbsent(
                        new Likeness(phase, before != null && !before.isAdded(), inputs), any -> new ArrayList<>())
                .add(member);
    }

    /** What has failed comes last, so that it holds up nothing else. */
    private List<Batch> agenda() {
        List<Batch> batches = new ArrayList<>();
        planned.forEach((like, members) -> batches.add(new Batch(like.phase(), members, like.retry())));
        planned.clear();
        batches.sort(Comparator.comparing(Batch::retry).thenComparing(batch -> ORDER.indexOf(batch.phase())));
        return batches;
    }

    @Nullable
    Step stepFor(Phase phase) {
        return phase == Phase.CONNECT ? unit.lane().stream().findFirst().orElse(null) : unit.step(phase);
    }

    /** The job, with the values of the batch in place of any one instance's. */
    Job about(Batch batch, Job job) {
        SortedMap<String, Member> present = roll.after(batch);
        Map<String, String> attributes = new HashMap<>(job.attributes());
        Stream.concat(batch.members().stream(), present.values().stream())
                .findFirst()
                .ifPresent(first -> attributes.putAll(first.values()));
        for (Attribute read : job.step().gathered()) {
            if (far.contains(read)) {
                Map<String, String> rows = new LinkedHashMap<>();
                present.forEach((name, each) ->
                        rows.computeIfAbsent(name, any -> each.values().get(read.name())));
                attributes.put(Table.nameOf(read), Table.write(rows));
            }
        }
        var news = new Job.News(batch, List.copyOf(present.keySet()));
        return new Job(job.blueprint(), job.unit(), job.step(), attributes, job.readings(), job.routine(), news);
    }
}
