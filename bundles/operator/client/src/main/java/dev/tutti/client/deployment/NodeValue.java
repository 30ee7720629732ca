package dev.tutti.client.deployment;

import dev.tutti.planner.split.Gauge;
import dev.tutti.protocol.document.Report;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the model wants of one of a node's properties, beside what an instance has found.
 *
 * @param actual null until the instance has reported it, and if it is not {@code visible}
 * @param visible false for another organisation's value that no Visibility policy shows
 */
public record NodeValue(
        String node, String name, Value wanted, @Nullable Value actual, boolean visible) {
    static NodeValue of(Gauge gauge, Account account) {
        boolean visible = !gauge.signal().isEmpty();
        Value actual = visible ? read(account.note(gauge.signal())) : null;
        return new NodeValue(gauge.node(), gauge.name(), Value.fromJson(gauge.wanted()), actual, visible);
    }

    /** For a deployment of another organisation, what is wanted is known only from the agent. */
    static List<NodeValue> toldBy(Account account) {
        List<NodeValue> values = new ArrayList<>();
        for (String fact : new TreeSet<>(account.facts().keySet())) {
            if (fact.startsWith(Report.GAUGE)
                    && read(account.note(fact)) instanceof Value.Items told
                    && told.items().size() == 3) {
                List<Value> parts = told.items();
                Value actual = read(account.note(fact.substring(Report.GAUGE.length())));
                values.add(new NodeValue(
                        Account.printable(parts.get(0).text()),
                        Account.printable(parts.get(1).text()),
                        parts.get(2),
                        actual,
                        true));
            }
        }
        return values;
    }

    private static @Nullable Value read(String json) {
        try {
            return json.isEmpty() ? null : Gauge.masked(Value.fromJson(json));
        } catch (EvaluationException unreadable) {
            return null;
        }
    }

    /** A property that is unset wants nothing. */
    public boolean differs() {
        return actual != null && !wanted.equals(Value.NULL) && !actual.equals(wanted);
    }
}
