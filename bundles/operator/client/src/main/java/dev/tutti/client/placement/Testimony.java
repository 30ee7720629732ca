package dev.tutti.client.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.identity.Address;
import dev.tutti.planner.bid.Resources;
import dev.tutti.planner.bid.Showing;
import dev.tutti.planner.bid.Showing.Part;
import dev.tutti.planner.bid.Tender;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Pieces together an agent's placements from what its instances report. The coordinator of the highest term is right. */
public final class Testimony {
    /**
     * One instance.
     *
     * @param revision the rank of the newest that it has taken up
     * @param isCurrent whether that is the deployment's
     * @param notes the JSON of its showings
     */
    public record Witness(
            String instance,
            boolean online,
            long revision,
            boolean isCurrent,
            boolean hasArrived,
            List<String> notes) {}

    private record Said(Witness witness, @Nullable Showing showing) {
        Showing.@Nullable Ruling ruling() {
            return showing == null ? null : showing.ruling();
        }
    }

    private static final Comparator<Showing.Ruling> RANK = Comparator.comparingLong(Showing.Ruling::term)
            .thenComparing(Showing.Ruling::since, Comparator.reverseOrder());

    private final Address agent;
    private final boolean isOwn;
    private final List<Witness> witnesses;
    private final Map<String, Map<String, Showing>> byGroup = new TreeMap<>();
    private final Map<String, Integer> counts = new TreeMap<>();

    private Testimony(Address agent, boolean isOwn, List<Witness> witnesses) {
        this.isOwn = isOwn;
        this.agent = agent;
        this.witnesses = witnesses;
        witnesses.forEach(witness -> witness.notes().forEach(note -> read(witness, note)));
    }

    /**
     * One for each group.
     *
     * @param isOwn whether it is known which instances are online, and so worth waiting for one to stop
     * @param tenders none for a hosting organisation, which has no record
     */
    public static List<Allotment> of(Address agent, boolean isOwn, List<Tender> tenders, List<Witness> witnesses) {
        var testimony = new Testimony(agent, isOwn, witnesses);
        Map<String, String> needs = new HashMap<>();
        for (Tender tender : tenders) {
            testimony.counts.put(tender.group(), tender.count());
            needs.put(tender.group(), tender.needs().describe());
        }
        return testimony.counts.entrySet().stream()
                .map(each -> testimony.allotment(each.getKey(), each.getValue(), needs.getOrDefault(each.getKey(), "")))
                .toList();
    }

    private void read(Witness witness, String note) {
        try {
            Showing showing = Json.readReceived(Showing.class, note.getBytes(UTF_8));
            byGroup.computeIfAbsent(showing.group(), any -> new HashMap<>()).put(witness.instance(), showing);
            if (witness.isCurrent() && showing.part() != Part.UNMATCHED) {
                counts.putIfAbsent(showing.group(), showing.count());
            }
        } catch (IOException unreadable) {
            // It counts as one that has said nothing.
        }
    }

    private Allotment allotment(String group, int count, String needs) {
        List<Said> all = saidOf(group);
        Said coordinator = all.stream()
                .filter(each -> each.ruling() != null)
                .max(Comparator.comparing(each -> Objects.requireNonNull(each.ruling()), RANK))
                .orElse(null);
        Showing.Ruling ruling = coordinator == null ? null : coordinator.ruling();
        List<Allotment.Entry> entries = new ArrayList<>();
        List<Witness> holders = new ArrayList<>();
        for (Said said : all) {
            Allotment.Entry entry = entry(said, count == 0 ? null : ruling);
            entries.add(entry);
            if (entry.part() == Part.HOLDS) {
                holders.add(said.witness());
            }
        }
        boolean settled = count == 0
                ? entries.stream().noneMatch(each -> each.online() && each.part() == Part.REFUSES)
                : (ruling != null
                                ? ruling.count() == count && ruling.holders().size() == count
                                : isCoordinatorAway(entries))
                        && holders.size() == count
                        && !(isOwn && entries.stream().anyMatch(each -> each.online() && each.part() == Part.SURPLUS))
                        && holders.stream().anyMatch(Witness::hasArrived);
        return new Allotment(
                agent,
                group,
                count,
                needs,
                coordinator == null ? "" : coordinator.witness().instance(),
                ruling == null ? 0 : ruling.term(),
                entries,
                settled);
    }

    /** A broker may have lost its report, and none takes its place while there is nothing to decide. */
    private static boolean isCoordinatorAway(List<Allotment.Entry> entries) {
        return entries.stream().anyMatch(each -> !each.online())
                && entries.stream().noneMatch(each -> each.online() && each.part() == Part.BIDS);
    }

    /** One that has been offline since before an undeploy speaks of another auction. */
    private List<Said> saidOf(String group) {
        Map<String, Showing> showings = byGroup.getOrDefault(group, Map.of());
        String birth = witnesses.stream()
                .filter(each -> showings.containsKey(each.instance()))
                .max(Comparator.comparingLong(Witness::revision))
                .map(newest ->
                        Objects.requireNonNull(showings.get(newest.instance())).birth())
                .orElse("");
        return witnesses.stream()
                .map(witness -> {
                    Showing showing = showings.get(witness.instance());
                    return new Said(witness, showing != null && showing.birth().equals(birth) ? showing : null);
                })
                .toList();
    }

    private static Allotment.Entry entry(Said said, Showing.@Nullable Ruling ruling) {
        Witness witness = said.witness();
        Showing showing = said.showing();
        if (showing == null) {
            Part part = witness.hasArrived() ? Part.UNMATCHED : Part.BIDS;
            return new Allotment.Entry(witness.instance(), witness.online(), part, null, Resources.NONE);
        }
        boolean unseated = showing.part() == Part.HOLDS
                && ruling != null
                && !ruling.holders().contains(witness.instance());
        return new Allotment.Entry(
                witness.instance(),
                witness.online(),
                unseated ? Part.SURPLUS : showing.part(),
                showing.quote(),
                showing.reserved());
    }
}
