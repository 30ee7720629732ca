package dev.tutti.twins.internal;

import dev.tutti.api.request.RequestHandler;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Tells operators how the twins of one deployment are now. A long answer ends with {@code more}, to be given as {@code after}. */
@Component
public final class Inquiries implements RequestHandler {
    private static final int MOST_CHARACTERS = 200_000;

    private final Twins twins;

    @Activate
    public Inquiries(@Reference Twins twins) {
        this.twins = twins;
    }

    @Override
    public String kind() {
        return "twins";
    }

    @Override
    public Map<String, String> answer(String from, Map<String, String> arguments) {
        String named = arguments.getOrDefault("deployment", "");
        String own = from.substring(from.lastIndexOf('@'));
        String deployment = named.endsWith(own) ? named.substring(0, named.length() - own.length()) : named;
        return twins.look((registry, outage) -> {
            List<Twin> chosen = registry.all().stream()
                    .filter(twin -> twin.deployment.equals(deployment)
                            && twin.node.equals(arguments.getOrDefault("node", twin.node))
                            && twin.node.compareTo(arguments.getOrDefault("after", "")) > 0)
                    .sorted(Comparator.comparing(twin -> twin.node))
                    .toList();
            Map<String, String> parts = new HashMap<>();
            int size = 0;
            for (Twin twin : chosen) {
                size += put(parts, "twin " + twin.node, twin.describe(outage));
                if (Boolean.parseBoolean(arguments.get("history"))) {
                    size += put(parts, "history " + twin.node, historyOf(twin));
                }
                if (size > MOST_CHARACTERS) {
                    parts.put("more", twin.node);
                    break;
                }
            }
            return parts;
        });
    }

    private static int put(Map<String, String> parts, String name, Fields value) {
        String json = value.json();
        parts.put(name, json);
        return name.length() + json.length();
    }

    private static Fields historyOf(Twin twin) {
        var history = new Fields();
        for (Channel channel : twin.channels()) {
            List<List<Number>> points = channel.history.points();
            history.with(channel.definition.name(), points.isEmpty() ? null : points);
        }
        return history;
    }
}
