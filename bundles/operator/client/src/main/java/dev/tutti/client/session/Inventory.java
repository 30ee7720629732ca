package dev.tutti.client.session;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.planner.facts.FactKind;
import dev.tutti.planner.facts.Filter;
import dev.tutti.protocol.document.Presence;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An organisation's instances, with the facts that each has last told. */
public final class Inventory {
    static final Duration ANSWER_WITHIN = Duration.ofSeconds(3);

    /**
     * One instance.
     *
     * @param trouble nothing if all is well
     * @param age of the facts; null if that is not known
     */
    public record Item(
            Instance instance,
            boolean online,
            Map<String, String> facts,
            String trouble,
            @Nullable Age age) {
        public Item(Instance instance, boolean online, Map<String, String> facts, String trouble) {
            this(instance, online, facts, trouble, null);
        }
    }

    /** It is not certain if it rests on the gateway's own clock. */
    public record Age(Duration span, boolean certain) {}

    private Inventory() {}

    /** With those facts only that do not change by themselves: see {@link Stocktaking}. */
    public static List<Item> of(Roster roster) throws IOException, InterruptedException {
        roster.callRoll(roster.agents(), ANSWER_WITHIN);
        return known(roster);
    }

    /** As last heard, with no roll call. */
    public static List<Item> known(Roster roster) {
        roster.openAll();
        List<Item> items = new ArrayList<>();
        for (Address agent : roster.agents()) {
            for (Instance instance : roster.instancesOf(agent)) {
                if (roster.hasLeft(instance)) {
                    continue;
                }
                Presence presence = roster.presenceOf(instance);
                items.add(
                        presence == null
                                ? new Item(instance, false, Map.of(), "")
                                : new Item(instance, roster.isOnline(instance), presence.facts(), presence.trouble()));
            }
        }
        return items;
    }

    /** An LDAP filter on an instance's facts, and on {@code name}, {@code instance} and {@code online}. */
    public static Predicate<Item> matching(String filter) throws RefusedException {
        try {
            Filter parsed = Filter.parse(filter);
            return item -> parsed.matches(propertiesOf(item));
        } catch (IllegalArgumentException e) {
            throw new RefusedException(String.valueOf(e.getMessage()));
        }
    }

    /** Whether a selector could take an instance in once it is online, by its steady facts. */
    public static boolean mayMatch(String selector, Instance instance, Presence presence) {
        return Filter.parse(selector)
                .holds(propertiesOf(new Item(instance, true, presence.facts(), "")), FactKind::isChanging, true);
    }

    private static Map<String, String> propertiesOf(Item item) {
        Map<String, String> properties = new HashMap<>(item.facts());
        properties.put(Filter.NAME, item.instance().address().toString());
        properties.put(Filter.INSTANCE, item.instance().name());
        properties.put(Filter.ONLINE, Boolean.toString(item.online()));
        return properties;
    }
}
