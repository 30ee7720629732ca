package dev.tutti.client.placement;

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
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who would get the work if the instances bid now, by the facts that they tell. It cannot measure latency. */
final class Forecast {
    private static final Comparator<Allotment.Entry> MERIT = Comparator.comparing(Allotment.Entry::part)
            .thenComparing(each -> !each.online())
            .thenComparing(Allotment.Entry::price, Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(Allotment.Entry::instance);

    private final List<Inventory.Item> inventory;
    private final Map<Instance, Means> means = new HashMap<>();

    /** Each deployment that it is asked about finds only the room that those before it have left. */
    Forecast(List<Inventory.Item> all) {
        inventory = all.stream().filter(item -> !item.facts().isEmpty()).toList();
        inventory.forEach(item -> means.put(item.instance(), Means.of(item.facts())));
    }

    /** An agent that tells no facts has no entries. */
    List<Allotment> of(Deployment deployment, Proposal proposal) throws IOException, InterruptedException {
        List<Tender> tenders = proposal.details().tenders();
        List<Allotment> present =
                tenders.isEmpty() || deployment.revisionsIfAny().isEmpty()
                        ? List.of()
                        : deployment.status(Audience.USUAL).placements();
        Map<Address, List<Auction>> byAgent = new LinkedHashMap<>();
        for (Tender tender : tenders) {
            for (String name : AgentPattern.expand(
                    tender.agent(), proposal.details().heads().keySet())) {
                Address agent = Address.parse(name, deployment.id().owner());
                byAgent.computeIfAbsent(agent, any -> new ArrayList<>()).add(auction(tender, agent, present));
            }
        }
        List<Allotment> all = new ArrayList<>();
        for (List<Auction> open : byAgent.values()) {
            while (!open.isEmpty()) {
                Auction next = Collections.min(open, Comparator.comparingLong(this::spareBidders));
                open.remove(next);
                all.add(allot(next));
            }
        }
        return all;
    }

    /** One lot on one agent, with how it is placed now. */
    private record Auction(
            Tender tender,
            Address agent,
            Predicate<Inventory.Item> matches,
            @Nullable Allotment present) {}

    private static Auction auction(Tender tender, Address agent, List<Allotment> present) throws RefusedException {
        Predicate<Inventory.Item> matches = any -> true;
        for (String selector : tender.selectors()) {
            matches = matches.and(Inventory.matching(selector));
        }
        return new Auction(
                tender,
                agent,
                matches,
                present.stream()
                        .filter(each ->
                                each.agent().equals(agent) && each.group().equals(tender.group()))
                        .findFirst()
                        .orElse(null));
    }

    /** The lot with the fewest is awarded first, and one with no count before any. */
    private long spareBidders(Auction auction) {
        int count = auction.tender().count();
        return count == 0
                ? Long.MIN_VALUE
                : bids(auction).stream()
                                .filter(bid -> bid.part() == Part.HOLDS || (bid.part() == Part.BIDS && bid.online()))
                                .count()
                        - count;
    }

    private List<Allotment.Entry> bids(Auction auction) {
        Allotment present = auction.present();
        Map<String, Allotment.Entry> holders = new HashMap<>();
        for (Allotment.Entry entry : present == null ? List.<Allotment.Entry>of() : present.entries()) {
            holders.compute(entry.instance(), (any, none) -> entry.part() == Part.HOLDS ? entry : null);
        }
        return itemsOf(auction.agent()).stream()
                .map(item -> bid(
                        item,
                        auction.tender(),
                        auction.matches().test(item),
                        holders.get(item.instance().name())))
                .toList();
    }

    private List<Inventory.Item> itemsOf(Address agent) {
        return inventory.stream()
                .filter(item -> item.instance().address().equals(agent))
                .toList();
    }

    private Allotment allot(Auction auction) {
        Tender tender = auction.tender();
        Address agent = auction.agent();
        Allotment present = auction.present();
        List<Allotment.Entry> entries = choose(tender, agent, bids(auction));
        boolean counted = tender.count() > 0;
        boolean goesOn = present != null && !present.coordinator().isEmpty();
        return new Allotment(
                agent,
                tender.group(),
                tender.count(),
                tender.needs().describe(),
                !counted
                        ? ""
                        : present != null && goesOn
                                ? present.coordinator()
                                : leastLoaded(itemsOf(agent), auction.matches()),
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
