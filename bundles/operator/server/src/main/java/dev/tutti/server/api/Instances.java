package dev.tutti.server.api;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.summary.Shapes;
import dev.tutti.server.live.Picture;
import dev.tutti.server.web.Refusal;
import dev.tutti.server.web.Request;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The fleet, searched and a page at a time. */
final class Instances {
    private static final int USUAL_PAGE = 50;
    private static final int LARGEST_PAGE = 1_000;
    private static final int LONGEST_SEARCH = 1_000;

    private Instances() {}

    static Object page(Picture picture, Request request) throws Refusal {
        List<Inventory.Item> found = picture.instances().stream()
                .filter(matching(request.query("q").strip()))
                .toList();
        List<Inventory.Item> shown =
                found.stream().filter(inState(request.query("state"))).toList();
        long online = found.stream().filter(Inventory.Item::online).count();
        return Shapes.object(
                "total", shown.size(),
                "online", online,
                "offline", found.size() - online,
                "troubled", found.stream().filter(inState("troubled")).count(),
                "instances", pageOf(shown, request).map(Shapes::of).toList());
    }

    static <T> Stream<T> pageOf(List<T> all, Request request) throws Refusal {
        return all.stream()
                .skip(request.number("offset", 0, Integer.MAX_VALUE))
                .limit(request.number("limit", USUAL_PAGE, LARGEST_PAGE));
    }

    static List<String> wordsIn(String search) throws Refusal {
        if (search.length() > LONGEST_SEARCH) {
            throw new Refusal(400, "a search can have up to " + LONGEST_SEARCH + " characters");
        }
        return List.of(search.toLowerCase(Locale.ROOT).split("\\s+", -1));
    }

    private static Predicate<Inventory.Item> inState(String state) throws Refusal {
        return switch (state) {
            case "" -> any -> true;
            case "online" -> Inventory.Item::online;
            case "offline" -> item -> !item.online();
            case "troubled" -> item -> !item.trouble().isEmpty();
            default -> throw new Refusal(400, "state must be online, offline or troubled");
        };
    }

    /** An LDAP filter, or words that must all occur. */
    private static Predicate<Inventory.Item> matching(String search) throws Refusal {
        List<String> words = wordsIn(search);
        if (search.startsWith("(")) {
            try {
                return Inventory.matching(search);
            } catch (RefusedException e) {
                throw new Refusal(400, String.valueOf(e.getMessage()));
            }
        }
        return item -> search.isEmpty() || words.stream().allMatch(textOf(item)::contains);
    }

    private static String textOf(Inventory.Item item) {
        var text = new StringBuilder(item.instance() + " " + item.instance().address() + " " + item.trouble());
        item.facts()
                .forEach((name, fact) ->
                        text.append(' ').append(name).append('=').append(fact));
        return text.toString().toLowerCase(Locale.ROOT);
    }
}
