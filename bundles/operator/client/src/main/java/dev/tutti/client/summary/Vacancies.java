package dev.tutti.client.summary;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.planner.reconcile.Standby;
import dev.tutti.planner.reconcile.Status;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The nodes that run nowhere, since no instance matches their selector. */
public final class Vacancies {
    private static final int MOST_NAMED = 5;

    private Vacancies() {}

    /** A sentence for each selector. It waits until all instances that are online have had their say. */
    public static List<String> in(DeploymentStatus status) {
        Map<String, String> unmatched = new LinkedHashMap<>();
        Set<String> taken = new HashSet<>();
        for (InstanceStatus instance : status.instances()) {
            for (Status unit : instance.units()) {
                if (instance.hasTakenItUp()
                        && !unit.link()
                        && unit.standsBy()
                        && unit.waitingFor().startsWith(Standby.NO_MATCH)) {
                    unmatched.putIfAbsent(unit.node(), unit.waitingFor().substring(Standby.NO_MATCH.length()));
                } else if (!unit.link() && (instance.online() || instance.hasTakenItUp())) {
                    taken.add(unit.node());
                }
            }
        }
        unmatched.keySet().removeAll(taken);
        Map<String, List<String>> nodes = new LinkedHashMap<>();
        unmatched.forEach((node, selector) ->
                nodes.computeIfAbsent(selector, any -> new ArrayList<>()).add(node));
        String who = status.instances().stream().allMatch(each -> each.online() || each.hasTakenItUp())
                ? "instance"
                : "instance that is online";
        return nodes.entrySet().stream()
                .map(each -> sentence(who, each.getKey(), each.getValue()))
                .toList();
    }

    private static String sentence(String who, String selector, List<String> nodes) {
        return "No %s matches %s, so nothing runs %s%s. One that comes to match joins by itself."
                .formatted(
                        who,
                        selector,
                        String.join(", ", nodes.subList(0, Math.min(nodes.size(), MOST_NAMED))),
                        nodes.size() > MOST_NAMED ? " and " + (nodes.size() - MOST_NAMED) + " more" : "");
    }
}
