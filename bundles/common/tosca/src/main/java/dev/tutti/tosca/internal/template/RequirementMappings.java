package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.Occurrences;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands the targets of a substituted node's requirements to the nodes that take its place (TOSCA 2.0 section 15.5). */
record RequirementMappings(Map<String, List<Share>> shares) {
    /** A requirement of a node template; or, with none, a selectable node template. */
    record Receiver(String node, String requirement, boolean mandatory) {}

    /** So many relationships go to each of these. A count that is not written is null. */
    record Share(@Nullable Long count, List<Receiver> receivers) {}

    static RequirementMappings of(Element section, TypeDefinition type, Map<String, Template> nodes, Types types) {
        Map<String, List<Share>> shares = new LinkedHashMap<>();
        for (Element entry : (section.isMap() && !section.isTosca2()) ? section.entries() : section.namedItems()) {
            Element key = entry.key();
            String name = (key.isList() && !key.items().isEmpty())
                    ? key.items().get(0).text()
                    : entry.name();
            Element written = Mappings.longNotation(entry);
            if (Mappings.knows(type.features().requirements().keySet(), name, key, type + " has no requirement ")
                    && written != null) {
                List<Share> earlier = shares.computeIfAbsent(name, first -> new ArrayList<>());
                if (earlier.stream().anyMatch(share -> Objects.equals(share.count(), Long.MAX_VALUE))) {
                    key.problem("an UNBOUNDED mapping of " + name + " leaves nothing for this one; put that last");
                }
                earlier.add(new Share(key.isList() ? count(key) : null, receivers(written, nodes, types)));
            }
        }
        return new RequirementMappings(shares);
    }

    private static long count(Element key) {
        Value count = key.items().size() == 2 ? key.items().get(1).scalar() : Value.NULL;
        if (count instanceof Value.Whole whole && whole.value() >= 0) {
            return whole.value();
        } else if (count.text().equals("UNBOUNDED")) {
            return Long.MAX_VALUE;
        }
        key.problem("this must be a requirement and a count; write it as [service, 2] or [service, UNBOUNDED]");
        return 0;
    }

    private static List<Receiver> receivers(Element written, Map<String, Template> nodes, Types types) {
        boolean several = written.isTosca2()
                && written.isList()
                && !written.items().isEmpty()
                && (written.items().stream().anyMatch(Element::isList)
                        || written.items().stream()
                                .allMatch(item -> nodes.containsKey(item.text())
                                        && nodes.get(item.text()).isSelected()));
        List<Receiver> receivers = new ArrayList<>();
        for (Element each : several ? written.items() : List.of(written)) {
            if (each.isScalar() && each.isTosca2()) {
                if (Mappings.knows(nodes.keySet(), each.text(), each, "there is no node template ")
                        && !requireNonNull(nodes.get(each.text())).directives().contains(Directive.SELECT)) {
                    each.problem(each.text()
                            + " is not selectable; give it the directive select, or map to [node, requirement]");
                }
                receivers.add(new Receiver(each.text(), "", true));
            } else if (Mappings.isPair(each, "requirement", nodes, types, Features::requirements)) {
                receivers.add(requirement(each, nodes, types));
            }
        }
        return receivers;
    }

    private static Receiver requirement(Element pair, Map<String, Template> nodes, Types types) {
        Template node = requireNonNull(nodes.get(pair.items().get(0).text()));
        String name = pair.items().get(1).text();
        Occurrences range = requireNonNull(requireNonNull(node.type(Family.NODE, types))
                        .features()
                        .requirements()
                        .get(name))
                .range();
        List<Element> assigned = node.requirements().stream()
                .filter(each -> each.name().equals(name))
                .toList();
        List<Element> dangling =
                assigned.stream().filter(each -> Demand.dangles(each, nodes)).toList();
        // Section 15.5.4, rule 1.
        if (dangling.isEmpty() && assigned.size() >= range.most()) {
            pair.problem("requirement " + name + " of " + node.name()
                    + " is already fulfilled; remove its target, or this mapping");
        }
        return new Receiver(
                node.name(),
                name,
                range.least() > assigned.size()
                        || dangling.stream()
                                .anyMatch(each -> !each.get("optional").flag(false)));
    }

    /** Whether any is mapped to this requirement of a node template. */
    boolean reach(String node, String requirement) {
        return shares.values().stream()
                .flatMap(List::stream)
                .flatMap(share -> share.receivers().stream())
                .anyMatch(each -> each.node().equals(node) && each.requirement().equals(requirement));
    }

    /** The relationships that each receiver gets, by node template and requirement. */
    Map<String, Map<String, List<Link>>> distribute(Entity outer) {
        Map<String, Map<String, List<Link>>> passed = new LinkedHashMap<>();
        shares.forEach((requirement, written) -> {
            List<Link> links = outer.requirements.getOrDefault(requirement, List.of());
            // Section 15.5.4: where there are too few for all, mandatory requirements are served first.
            List<Share> ordered = new ArrayList<>(written);
            if (links.size()
                    < written.stream()
                            .mapToLong(share -> Objects.equals(share.count(), Long.MAX_VALUE)
                                    ? 0
                                    : Math.min(Objects.requireNonNullElse(share.count(), 1L), Integer.MAX_VALUE))
                            .sum()) {
                ordered.sort(
                        Comparator.comparing(share -> share.receivers().stream().noneMatch(Receiver::mandatory)));
            }
            int next = 0;
            for (Share share : ordered) {
                long wanted = Objects.requireNonNullElse(share.count(), written.size() == 1 ? Long.MAX_VALUE : 1L);
                List<Link> own = links.subList(next, next + (int) Math.min(wanted, links.size() - next));
                next += own.size();
                share.receivers()
                        .forEach(each -> passed.computeIfAbsent(each.node(), first -> new HashMap<>())
                                .computeIfAbsent(each.requirement(), first -> new ArrayList<>())
                                .addAll(own));
            }
        });
        return passed;
    }
}
