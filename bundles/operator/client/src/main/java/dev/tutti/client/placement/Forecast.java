package dev.tutti.client.placement;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.session.Inventory;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.planner.bid.Means;
import dev.tutti.planner.bid.Needs;
import dev.tutti.planner.bid.Quote;
import dev.tutti.planner.bid.Resources;
import dev.tutti.planner.bid.Showing.Part;
import dev.tutti.planner.bid.Tender;
import dev.tutti.planner.unit.AgentPattern;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who would get the work if the instances bid now, by the facts that they tell. It cannot measure latency. */
public final class Forecast {
    private static final Comparator<Allotment.Entry> MERIT = Comparator.comparing(Allotment.Entry::part)
            .thenComparing(each -> !each.online())
            .thenComparing(Allotment.Entry::price, Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(Allotment.Entry::instance);

    private final List<Inventory.Item> inventory;
    private final Map<Instance, Means> means = new HashMap<>();

    private Forecast(List<Inventory.Item> inventory) {
        this.inventory = inventory;
        inventory.forEach(item -> means.put(item.instance(), Means.of(item.facts())));
    }

    /** Asks the instances, if any node has needs or a count. An agent that tells no facts has no entries. */
    public static List<Allotment> of(Operator operator, Deployment deployment, Proposal proposal)
            throws IOException, InterruptedException {
        List<Tender> tenders = proposal.details().tenders();
        if (tenders.isEmpty()) {
            return List.of();
        }
        var forecast = new Forecast(operator.inventory().stream()
                .filter(item -> !item.facts().isEmpty())
                .toList());
        List<Allotment> present = deployment.revisionsIfAny().isEmpty()
                ? List.of()
                : deployment.status(Audience.USUAL).placements();
        List<Allotment> all = new ArrayList<>();
        for (Tender tender : tenders) {
            for (String name : AgentPattern.expand(
                    tender.agent(), proposal.details().heads().keySet())) {
                Address agent = Address.parse(name, operator.organisation());
                all.add(forecast.allot(
                        tender,
                        agent,
                        present.stream()
                                .filter(each -> each.agent().equals(agent)
                                        && each.group().equals(tender.group()))
                                .findFirst()
                                .orElse(null)));
            }
        }
        return all;
    }

    private Allotment allot(Tender tender, Address agent, @Nullable Allotment present) throws RefusedException {
        Predicate<Inventory.Item> matches = any -> true;
        for (String selector : tender.selectors()) {
            matches = matches.and(Inventory.matching(selector));
        }
        Map<String, Allotment.Entry> holders = new HashMap<>();
        for (Allotment.Entry entry : present == null ? List.<Allotment.Entry>of() : present.entries()) {
            holders.compute(entry.instance(), (any, none) -> entry.part() == Part.HOLDS ? entry : null);
        }
        List<Inventory.Item> items = inventory.stream()
                .filter(item -> item.instance().address().equals(agent))
                .toList();
        List<Allotment.Entry> bids = new ArrayList<>();
        for (Inventory.Item item : items) {
            bids.add(bid(
                    item,
                    tender,
                    matches.test(item),
                    holders.get(item.instance().name())));
        }
        List<Allotment.Entry> entries = choose(tender, agent, bids);
        boolean counted = tender.count() > 0;
        boolean goesOn = present != null && !present.coordinator().isEmpty();
        return new Allotment(
                agent,
                tender.group(),
                tender.count(),
                tender.needs().describe(),
                !counted ? "" : present != null && goesOn ? present.coordinator() : leastLoaded(items, matches),
                !counted ? 0 : present != null && goesOn ? present.term() : 1,
                entries,
                counted
                        ? entries.stream()
                                        .filter(each -> each.part() == Part.HOLDS)
                                        .count()
                                == tender.count()
                        : entries.stream().noneMatch(each -> each.part() == Part.REFUSES));
    }

    /** A holder keeps its seat, and is only asked for what the revision needs more. */
    private Allotment.Entry bid(Inventory.Item item, Tender tender, boolean matches, Allotment.@Nullable Entry held) {
        Resources has = held == null ? Resources.NONE : held.reserved();
        Needs more = tender.needs().beyond(has);
        Quote quote = meansOf(item.instance()).quote(more);
        Part part = !matches ? Part.UNMATCHED : held != null ? Part.HOLDS : quote.refuses() ? Part.REFUSES : Part.BIDS;
        return new Allotment.Entry(
                item.instance().name(),
                item.online(),
                part,
                !matches ? null : held != null && !quote.refuses() ? held.quote() : quote,
                more.amounts());
    }

    /** The next lot finds that much less room. */
    private List<Allotment.Entry> choose(Tender tender, Address agent, List<Allotment.Entry> bids) {
        List<Allotment.Entry> entries = new ArrayList<>();
        int seats = tender.count() == 0 ? Integer.MAX_VALUE : tender.count();
        for (Allotment.Entry bid : bids.stream().sorted(MERIT).toList()) {
            Part part = bid.part();
            if (part == Part.HOLDS || part == Part.BIDS) {
                boolean wins = seats > 0 && (part == Part.HOLDS || bid.online() || tender.count() == 0);
                int won = part == Part.BIDS && tender.count() > 0 ? 1 : 0;
                if (wins) {
                    seats--;
                    var instance = new Instance(agent, bid.instance());
                    means.put(instance, meansOf(instance).after(bid.reserved(), won));
                }
                part = wins ? Part.HOLDS : part == Part.HOLDS ? Part.SURPLUS : Part.SPARE;
            }
            entries.add(new Allotment.Entry(bid.instance(), bid.online(), part, bid.quote(), bid.reserved()));
        }
        return entries;
    }

    private String leastLoaded(List<Inventory.Item> items, Predicate<Inventory.Item> matches) {
        return items.stream()
                .filter(matches.and(Inventory.Item::online))
                .min(Comparator.comparingInt(item -> meansOf(item.instance()).load()))
                .map(item -> item.instance().name())
                .orElse("");
    }

    private Means meansOf(Instance instance) {
        return means.getOrDefault(instance, Means.of(Map.of()));
    }
}
