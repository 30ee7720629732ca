package dev.tutti.client.session;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Presence;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.osgi.framework.Filter;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;

/** An organisation's instances, with the facts that each has last told. */
public final class Inventory {
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(3);
    private static final Pattern NUMBER = Pattern.compile("0|-?[1-9]\\d{0,17}");

    /** One instance. Its trouble is nothing if all is well. */
    public record Item(Instance instance, boolean online, Map<String, String> facts, String trouble) {}

    private Inventory() {}

    public static List<Item> of(Roster roster) throws IOException, InterruptedException {
        roster.callRoll(roster.agents(), ANSWER_WITHIN);
        return known(roster);
    }

    /** As last heard, with no roll call. */
    public static List<Item> known(Roster roster) {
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
            Filter parsed = FrameworkUtil.createFilter(filter);
            return item -> parsed.matches(propertiesOf(item));
        } catch (InvalidSyntaxException e) {
            throw new RefusedException(
                    "'" + filter + "' is not an LDAP filter such as (site=berlin): " + e.getMessage());
        }
    }

    private static Map<String, Object> propertiesOf(Item item) {
        Map<String, Object> properties = new HashMap<>();
        // As text, 10 would be less than 2.
        item.facts()
                .forEach((name, fact) ->
                        properties.put(name, NUMBER.matcher(fact).matches() ? Long.valueOf(fact) : fact));
        properties.put(
                "name",
                List.of(
                        item.instance().address().name(),
                        item.instance().address().toString()));
        properties.put("instance", item.instance().name());
        properties.put("online", item.online());
        return properties;
    }
}
