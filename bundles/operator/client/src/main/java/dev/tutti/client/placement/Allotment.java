package dev.tutti.client.placement;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import dev.tutti.planner.bid.Quote;
import dev.tutti.planner.bid.Resources;
import dev.tutti.planner.bid.Showing.Part;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one lot runs, or would.
 *
 * @param group nothing for the nodes that every instance runs
 * @param count 0 for all that match
 * @param needs in words
 * @param coordinator an instance's name, or nothing
 * @param term 0 before the first
 * @param isSettled whether it has as many holders as it asks for
 */
public record Allotment(
        Address agent,
        String group,
        int count,
        String needs,
        String coordinator,
        long term,
        List<Entry> entries,
        boolean isSettled) {
    /** One instance. Its quote is null if it has not been asked, and has no figures if those are not for the reader. */
    public record Entry(
            String instance,
            boolean online,
            Part part,
            @Nullable Quote quote,
            Resources reserved) {
        public @Nullable Integer price() {
            return quote == null || quote.refuses() || quote.figures().isEmpty() ? null : quote.price();
        }

        public String why() {
            return quote == null ? "" : quote.describe();
        }

        private String excuse() {
            return !online
                    ? "offline"
                    : part == Part.UNMATCHED
                            ? "not matching the selector"
                            : part == Part.REFUSES && quote != null ? "refusing (" + quote.refusal() + ")" : "bidding";
        }
    }

    /** Holders come first, and then the others by their price. */
    public Allotment {
        entries = entries.stream()
                .sorted(Comparator.comparing(Entry::part)
                        .thenComparing(Entry::price, Comparator.nullsLast(Comparator.naturalOrder()))
                        .thenComparing(Entry::instance))
                .toList();
    }

    public List<String> holders() {
        return entries.stream()
                .filter(each -> each.part() == Part.HOLDS)
                .map(Entry::instance)
                .toList();
    }

    public String subject() {
        return (group.isEmpty() ? "the nodes" : group) + " on " + agent;
    }

    /** Why it is not settled; nothing if it is, or if bids are still being weighed. */
    public String shortfall() {
        Map<String, Long> others = entries.stream()
                .filter(each -> each.part() != Part.HOLDS && (count > 0 || each.part() == Part.REFUSES))
                .collect(groupingBy(Entry::excuse, TreeMap::new, counting()));
        if (isSettled
                || others.containsKey("bidding")
                || (count > 0 && holders().size() >= count)) {
            return "";
        }
        String why = others.entrySet().stream()
                .map(each -> each.getValue() + " " + each.getKey())
                .collect(joining(", "));
        return count == 0
                ? "instances: " + why
                : "only " + holders().size() + " of " + count + " holders; other instances: "
                        + (why.isEmpty() ? "none known" : why);
    }

    public Map<String, @Nullable Object> shape() {
        return shape(entries);
    }

    /** With so many instances of each part at most, and the number of those that are left out. */
    public Map<String, @Nullable Object> shape(int most) {
        List<Entry> shown = Stream.of(Part.values())
                .flatMap(part ->
                        entries.stream().filter(each -> each.part() == part).limit(most))
                .toList();
        Map<String, @Nullable Object> shape = shape(shown);
        shape.put("more", entries.size() - shown.size());
        return shape;
    }

    private Map<String, @Nullable Object> shape(List<Entry> shown) {
        return Shapes.object(
                "agent", agent.toString(),
                "group", Shapes.orNull(group),
                "count", count == 0 ? null : count,
                "needs", Shapes.orNull(needs),
                "coordinator", Shapes.orNull(coordinator),
                "term", term == 0 ? null : term,
                "holders", holders(),
                "shortfall", Shapes.orNull(shortfall()),
                "instances", shown.stream().map(Allotment::shape).toList());
    }

    private static Map<String, @Nullable Object> shape(Entry entry) {
        Quote quote = entry.quote();
        return Shapes.object(
                "instance", entry.instance(),
                "online", entry.online(),
                "part", Shapes.word(entry.part()),
                "price", entry.price(),
                "refusal", quote == null ? null : Shapes.orNull(quote.refusal()),
                "figures", quote == null ? null : Shapes.orNull(quote.figures()));
    }
}
