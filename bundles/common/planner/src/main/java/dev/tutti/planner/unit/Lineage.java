package dev.tutti.planner.unit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one agent must know of a deployment's past. It travels beside the subgraph, so that the same model always
 * gives the same subgraph. Revisions are given by rank.
 *
 * <p>A node's id is {@code <first name>#<birth>}. A rename keeps it. A node that is deleted and created again keeps
 * its first name and gets a new birth.
 *
 * @param birth of every node that {@code ids} leaves out, whose first name is its name
 * @param changes for a peer's signal, the revision in which what it stands for last changed
 * @param removals for a peer, the last revision in which it lost a unit
 * @param successors for the id of a node that has moved, the id that it has now
 * @param announcements for the id of a node that has moved here, the agents that wait for it to start
 * @param fingerprints for that of a step which is sent a property, the one that it has with the property at hand
 */
public record Lineage(
        String birth,
        Map<String, String> ids,
        Map<String, Long> changes,
        Map<String, Long> removals,
        Map<String, String> successors,
        Map<String, List<String>> announcements,
        Map<String, String> fingerprints) {

    /** It comes in a head, which another organisation may have written. */
    public Lineage {
        // Half a character could be written to a journal, as part of a signal's name, but not read back.
        if (!Stream.concat(Stream.of(birth), ids.values().stream()).allMatch(UTF_8.newEncoder()::canEncode)) {
            throw new IllegalArgumentException("a node's id is not text");
        }
        Stream.of(changes, removals, fingerprints).forEach(map -> map.values().forEach(Objects::requireNonNull));
        announcements.values().forEach(agents -> agents.forEach(Objects::requireNonNull));
        if (Stream.concat(ids.values().stream(), successors.values().stream()).anyMatch(id -> !id.contains("#"))) {
            throw new IllegalArgumentException("a node's id lacks its birth");
        }
    }

    public static Lineage of(String birth, Map<String, String> ids) {
        return new Lineage(birth, ids, Map.of(), Map.of(), Map.of(), Map.of(), Map.of());
    }

    public Lineage withFingerprints(Map<String, String> others) {
        return new Lineage(birth, ids, changes, removals, successors, announcements, others);
    }

    String fingerprintFor(String own) {
        return fingerprints.getOrDefault(own, own);
    }

    /**
     * Whether it may stand in for an approved one of the same subgraph: it keeps and remakes the same nodes, of those
     * with these ids, and has steps taken for others only if that does.
     */
    public boolean agreesWith(Lineage approved, Set<String> held) {
        return (fingerprints.isEmpty() || !approved.fingerprints.isEmpty())
                && Stream.of(
                                ids.keySet().stream(),
                                approved.ids.keySet().stream(),
                                held.stream().map(Lineage::firstName))
                        .flatMap(names -> names)
                        .filter(name -> held.contains(idOf(name)) || held.contains(approved.idOf(name)))
                        .allMatch(name -> idOf(name).equals(approved.idOf(name)));
    }

    public static String id(String firstName, String birth) {
        return firstName + "#" + birth;
    }

    public static String firstName(String id) {
        return id.substring(0, id.lastIndexOf('#'));
    }

    public String idOf(String node) {
        String id = ids.get(node);
        return id != null ? id : id(node, birth);
    }
}
