package dev.tutti.tosca.internal.write;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;

/** Tells that two nodes' interfaces are written alike, at a fraction of the cost of writing them. It may miss some that are. */
record Resemblance(Node one, Node other) {
    boolean holds() {
        return one.artifacts().keySet().equals(other.artifacts().keySet())
                && alike(one.interfaces(), other.interfaces(), this::alike);
    }

    private boolean alike(Interface first, Interface second) {
        return first.notifications().equals(second.notifications())
                && alike(first.operations(), second.operations(), this::alike);
    }

    private boolean alike(Operation first, Operation second) {
        return first.primary().equals(second.primary())
                && first.dependencies().equals(second.dependencies())
                && Objects.equals(first.timeout(), second.timeout())
                && first.host() == second.host()
                && alike(first.inputs(), second.inputs(), this::alike)
                && alike(first.outputs(), second.outputs(), this::alike);
    }

    private boolean alike(Expression first, Expression second) {
        if (first instanceof Reference.Read left && second instanceof Reference.Read right) {
            return alike(left.slot(), right.slot()) && left.path().equals(right.path());
        } else if (first instanceof Expression.Call left && second instanceof Expression.Call right) {
            return left.function().equals(right.function()) && alike(left.arguments(), right.arguments());
        } else if (first instanceof Expression.ListOf left && second instanceof Expression.ListOf right) {
            return alike(left.items(), right.items());
        } else if (first instanceof Value.Items left && second instanceof Value.Items right) {
            return alike(left.items(), right.items());
        } else if (first instanceof Expression.MapOf left && second instanceof Expression.MapOf right) {
            return alike(left.entries(), right.entries(), this::alike);
        } else if (first instanceof Value.Entries left && second instanceof Value.Entries right) {
            return Resemblance.<Expression>alike(left.entries(), right.entries(), this::alike);
        }
        return first.equals(second);
    }

    private boolean alike(Slot first, Slot second) {
        return Spelling.asSeenFrom(one.name(), first).equals(Spelling.asSeenFrom(other.name(), second));
    }

    private boolean alike(List<? extends Expression> first, List<? extends Expression> second) {
        boolean alike = first.size() == second.size();
        for (int i = 0; alike && i < first.size(); i++) {
            alike = alike(first.get(i), second.get(i));
        }
        return alike;
    }

    /** The order counts too, since a value keeps it. */
    private static <T> boolean alike(
            Map<String, ? extends T> first, Map<String, ? extends T> second, BiPredicate<T, T> values) {
        if (first.size() != second.size()) {
            return false;
        }
        var others = second.entrySet().iterator();
        for (var entry : first.entrySet()) {
            var counterpart = others.next();
            if (!entry.getKey().equals(counterpart.getKey())
                    || !values.test(entry.getValue(), counterpart.getValue())) {
                return false;
            }
        }
        return true;
    }
}
