package dev.tutti.planner.reconcile;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the journal. Each part replaces what earlier entries said of it.
 *
 * @param known the last values of signals that have been withdrawn
 */
public record Progress(
        @Nullable Course course,
        List<UnitState> units,
        List<String> forgotten,
        List<PeerView> peers,
        Map<String, String> known,
        List<Member> members) {

    public Progress {
        // Earlier journals have none.
        members = Objects.requireNonNullElse(members, List.of());
    }

    public Progress having(List<PeerView> views) {
        return new Progress(course, units, forgotten, views, known, members);
    }

    public Progress withUnits(List<UnitState> states) {
        return new Progress(course, states, forgotten, peers, known, members);
    }

    public boolean saysNothing() {
        return course == null
                && units.isEmpty()
                && forgotten.isEmpty()
                && peers.isEmpty()
                && known.isEmpty()
                && members.isEmpty();
    }

    /** The revisions whose blueprints it refers to. */
    public Set<Long> revisions() {
        Set<Long> revisions = new TreeSet<>(course == null ? List.of() : List.of(course.head(), course.good()));
        if (course != null && course.retreat() != null) {
            revisions.add(course.retreat().good());
        }
        units.forEach(unit -> revisions.add(unit.revision()));
        revisions.remove(0L);
        return revisions;
    }

    /** One entry that says the same as these, in this order. */
    public static Progress merge(List<Progress> entries) {
        Course course = null;
        Map<String, UnitState> units = new LinkedHashMap<>();
        Set<String> forgotten = new LinkedHashSet<>();
        Map<String, PeerView> peers = new LinkedHashMap<>();
        Map<String, String> known = new LinkedHashMap<>();
        Map<List<String>, Member> members = new LinkedHashMap<>();
        for (Progress entry : entries) {
            course = entry.course != null ? entry.course : course;
            entry.forgotten.forEach(units::remove);
            forgotten.addAll(entry.forgotten);
            entry.units.forEach(unit -> units.put(unit.id(), unit));
            entry.peers.forEach(view -> peers.put(view.instance(), view));
            known.putAll(entry.known);
            entry.members.forEach(member -> members.put(member.key(), member));
        }
        return new Progress(
                course,
                List.copyOf(units.values()),
                List.copyOf(forgotten),
                List.copyOf(peers.values()),
                known,
                List.copyOf(members.values()));
    }
}
