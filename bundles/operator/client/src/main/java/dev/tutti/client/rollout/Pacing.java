package dev.tutti.client.rollout;

import dev.tutti.client.RefusedException;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.split.Portion;
import dev.tutti.planner.unit.Window;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The policies for a model that a command writes, from its options as they were typed. */
public record Pacing(
        @Nullable String canary,
        List<String> waves,
        @Nullable Integer healthyFor,
        @Nullable String budget,
        @Nullable String window,
        @Nullable String zone,
        boolean allOrNothing) {

    /** As lines of the topology; nothing if no option is given. */
    public String policies() throws RefusedException {
        Map<String, Value> rollout = new LinkedHashMap<>();
        put(rollout, "canary", canary, text -> Portion.parse(text, 1));
        put(rollout, "failure_budget", budget, text -> Portion.parse(text, 0));
        for (String wave : waves) {
            put(rollout, "waves", wave, text -> Portion.parse(text, 1));
        }
        rollout.computeIfPresent(
                "waves",
                (name, last) -> new Value.Items(
                        waves.stream().<Value>map(Value.Text::new).toList()));
        if (healthyFor != null) {
            rollout.put("healthy_for", new Value.Whole(healthyFor));
        }
        if (healthyFor != null && healthyFor < 0) {
            throw new RefusedException("--healthy-for takes a number of seconds from 0");
        } else if (allOrNothing && !rollout.isEmpty()) {
            throw new RefusedException("a change cannot go in waves and be --all-or-nothing too; leave one out");
        } else if (zone != null && window == null) {
            throw new RefusedException("--time-zone is that of a --window; add one, or leave it out");
        }
        put(rollout, Window.PROPERTY, window, Window::periodsIn);
        put(rollout, Window.ZONE_PROPERTY, zone, Window::zoneCalled);
        List<String> policies = new ArrayList<>();
        if (!rollout.isEmpty()) {
            policies.add("rollout: {type: %s, properties: %s}"
                    .formatted(TuttiTypes.ROLLOUT_POLICY, new Value.Entries(rollout).json()));
        }
        if (allOrNothing) {
            policies.add("together: {type: %s}".formatted(TuttiTypes.ALL_OR_NOTHING_POLICY));
        }
        return policies.isEmpty() ? "" : "  policies: " + policies + "\n";
    }

    private static void put(
            Map<String, Value> properties, String name, @Nullable String text, Function<String, ?> check)
            throws RefusedException {
        try {
            if (text != null && check.apply(text) != null) {
                properties.put(name, new Value.Text(text));
            }
        } catch (IllegalArgumentException e) {
            throw new RefusedException("--" + name.replace('_', '-') + ": " + e.getMessage());
        }
    }
}
