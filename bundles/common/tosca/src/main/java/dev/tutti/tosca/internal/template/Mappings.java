package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.InterfaceDefinition;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a service template says about the nodes that it can take the place of (TOSCA 2.0 section 15; Simple Profile 1.3
 * sections 3.8.8 to 3.8.13), checked against its own parts.
 *
 * @param capabilities the node template and its capability, by the substituted node's capability
 * @param workflows by interface and operation
 * @param written all workflows of the template
 */
record Mappings(
        Element section,
        TypeDefinition type,
        ValueMappings values,
        Map<String, List<String>> capabilities,
        RequirementMappings requirements,
        Map<List<String>, String> workflows,
        Element written) {
    /** Null if there are none, or once a problem says why they are of no use. */
    static @Nullable Mappings of(Element template, Map<String, Template> nodes, Types types, Clauses clauses) {
        Element section = template.get("substitution_mappings");
        if (!section.exists()) {
            return null;
        } else if (!section.isMap()) {
            section.problem("substitution_mappings must be a map; give it a node_type");
            return null;
        }
        Keynames.SUBSTITUTION_MAPPING.check(section);
        TypeDefinition type = types.find(Family.NODE, section.get("node_type"));
        if (type != null) {
            NodeFilters.check(section.get("substitution_filter"), type, clauses);
        }
        return type == null
                ? null
                : new Mappings(
                        section,
                        type,
                        ValueMappings.of(template, type, types),
                        capabilities(section.get("capabilities"), type, nodes, types),
                        RequirementMappings.of(section.get("requirements"), type, nodes, types),
                        workflows(section.get("interfaces"), type, template.get("workflows")),
                        template.get("workflows"));
    }

    /** Section 15.4. */
    private static Map<String, List<String>> capabilities(
            Element section, TypeDefinition type, Map<String, Template> nodes, Types types) {
        Map<String, List<String>> capabilities = new LinkedHashMap<>();
        for (Element entry : section.entries()) {
            Element pair = longNotation(entry);
            if (knows(type.features().capabilities().keySet(), entry.name(), entry.key(), type + " has no capability ")
                    && pair != null
                    && isPair(pair, "capability", nodes, types, Features::capabilities)) {
                capabilities.put(
                        entry.name(), pair.items().stream().map(Element::text).toList());
            }
        }
        return capabilities;
    }

    /** Section 15.6. The Simple Profile lets a mapping add an interface. */
    private static Map<List<String>, String> workflows(Element section, TypeDefinition type, Element workflows) {
        Map<List<String>, String> mapped = new LinkedHashMap<>();
        Map<String, InterfaceDefinition> defined = type.features().interfaces();
        for (Element entry : section.entries()) {
            InterfaceDefinition definition = defined.get(entry.name());
            if (entry.isTosca2()) {
                knows(defined.keySet(), entry.name(), entry.key(), type + " has no interface ");
            }
            for (Element operation : entry.entries()) {
                String workflow = operation.string();
                if (definition != null && definition.notifications().containsKey(operation.name())) {
                    operation.key().cannotRun("a workflow cannot raise a notification; remove this mapping");
                } else if (definition != null) {
                    knows(
                            definition.operations().keySet(),
                            operation.name(),
                            operation.key(),
                            definition.type() + " has no operation ");
                }
                if (workflow != null && knows(namesIn(workflows), workflow, operation, "there is no workflow ")) {
                    mapped.put(List.of(entry.name(), operation.name()), workflow);
                }
            }
        }
        return mapped;
    }

    /** Sections 3.8.10 and 3.8.11 of 1.3. Null for one that assigns values in place of mapping, which wires nothing. */
    static @Nullable Element longNotation(Element entry) {
        if (entry.isTosca2() || !entry.isMap()) {
            return entry;
        }
        Keynames.LONG_MAPPING.check(entry);
        if (entry.has("properties") || entry.has("attributes")) {
            Consumer<String> tell = entry.has("mapping") ? entry::problem : entry::cannotRun;
            tell.accept("a mapping cannot assign values as well; assign them in a node template, and map to that");
            return null;
        }
        return entry.get("mapping");
    }

    /** Whether this names a node template and one of its capabilities or requirements. If not, that is told. */
    static boolean isPair(
            Element pair,
            String label,
            Map<String, Template> nodes,
            Types types,
            Function<Features, Map<String, ?>> members) {
        if (!pair.isList() || pair.items().size() != 2) {
            pair.problem("this must name a node template and its " + label + "; write it as [node, " + label + "]");
            return false;
        }
        Element node = pair.items().get(0);
        Element member = pair.items().get(1);
        TypeDefinition type = knows(nodes.keySet(), node.text(), node, "there is no node template ")
                ? requireNonNull(nodes.get(node.text())).type(Family.NODE, types)
                : null;
        return type != null
                && knows(
                        members.apply(type.features()).keySet(),
                        member.text(),
                        member,
                        type + " has no " + label + " ");
    }

    static boolean knows(Collection<String> known, String name, Element at, String otherwise) {
        if (!known.contains(name)) {
            at.problem(otherwise + name + "; " + Problems.choices(name, known));
        }
        return known.contains(name);
    }

    static List<String> namesIn(Element section) {
        return section.entries().stream().map(Element::name).toList();
    }
}
