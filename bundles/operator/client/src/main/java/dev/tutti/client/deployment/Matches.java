package dev.tutti.client.deployment;

import dev.tutti.client.Operator;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.planner.split.Selector;
import dev.tutti.planner.unit.AgentPattern;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The instances that a group's selector matches, by the facts that they have last told.
 *
 * @param known how many instances of its agents have told theirs
 * @param undisclosed its agents of which none has
 */
public record Matches(String group, String selector, List<Instance> matching, int known, List<Address> undisclosed) {
    public static List<Matches> of(Operator operator, List<Inventory.Item> items, Proposal proposal)
            throws IOException {
        List<Matches> all = new ArrayList<>();
        for (Selector selector : proposal.selectors()) {
            Set<Address> agents = AgentPattern.expand(
                            selector.agent(), proposal.details().heads().keySet())
                    .stream()
                    .map(agent -> Address.parse(agent, operator.organisation()))
                    .collect(Collectors.toCollection(LinkedHashSet::new));
            List<Inventory.Item> known = items.stream()
                    .filter(item -> agents.contains(item.instance().address())
                            && !item.facts().isEmpty())
                    .toList();
            known.forEach(item -> agents.remove(item.instance().address()));
            all.add(new Matches(
                    selector.group(),
                    selector.filter(),
                    known.stream()
                            .filter(Inventory.matching(selector.filter()))
                            .map(Inventory.Item::instance)
                            .toList(),
                    known.size(),
                    List.copyOf(agents)));
        }
        return all;
    }

    public Map<String, @Nullable Object> shape() {
        return Shapes.object(
                "group", group,
                "selector", selector,
                "matching", matching.stream().map(Instance::toString).toList(),
                "known", known,
                "undisclosed", undisclosed.stream().map(Address::toString).toList());
    }
}
