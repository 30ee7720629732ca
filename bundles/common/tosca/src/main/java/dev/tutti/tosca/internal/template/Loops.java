package dev.tutti.tosca.internal.template;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds a cycle among names. It keeps its own stack, since a chain can be as long as the model. */
final class Loops {
    private Loops() {}

    /** The path of one cycle, with its first name again at the end; empty if there is none. */
    static List<String> first(Collection<String> names, Function<String, List<String>> successors) {
        Set<String> seen = new HashSet<>();
        Set<String> open = new HashSet<>();
        List<String> path = new ArrayList<>();
        Deque<Iterator<String>> pending = new ArrayDeque<>(List.of(names.iterator()));
        while (!path.isEmpty() || pending.element().hasNext()) {
            if (!pending.element().hasNext()) {
                pending.pop();
                open.remove(path.remove(path.size() - 1));
                continue;
            }
            String name = pending.element().next();
            if (open.contains(name)) {
                return Stream.concat(path.stream().skip(path.indexOf(name)), Stream.of(name))
                        .toList();
            } else if (seen.add(name)) {
                open.add(name);
                path.add(name);
                pending.push(successors.apply(name).iterator());
            }
        }
        return List.of();
    }
}
