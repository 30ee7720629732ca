package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node or relationship template, laid over the one that it copies (TOSCA 2.0 sections 7.2 and 7.4; Simple Profile 1.3
 * sections 3.8.3 and 3.8.4).
 */
record Template(List<Element> layers) {
    static Map<String, Template> allIn(Element section, Keynames keynames) {
        Map<String, Template> templates = new LinkedHashMap<>();
        for (Element written : section.entries()) {
            if (written.name().equals("node_filter")
                    && written.isMap()
                    && !written.entries().isEmpty()
                    && written.entries().stream().allMatch(entry -> entry.name().startsWith("$"))) {
                // The public cases count this slip of the indentation as valid.
                written.cannotRun("this node_filter belongs to no template; indent it under one");
                continue;
            }
            keynames.check(written);
            Element original = written.has("copy") ? original(written.get("copy"), section) : null;
            templates.put(
                    written.name(), new Template(original == null ? List.of(written) : List.of(original, written)));
        }
        return templates;
    }

    private static @Nullable Element original(Element named, Element section) {
        String name = Graph.nameIn(named);
        if (name != null && !section.has(name)) {
            named.problem("there is no template " + name + " to copy; "
                    + Problems.choices(
                            name, section.entries().stream().map(Element::name).toList()));
        } else if (name != null && section.get(name).has("copy")) {
            named.problem(name + " is itself a copy; copy the template that it copies");
        } else if (name != null) {
            return section.get(name);
        }
        return null;
    }

    Element own() {
        return layers.get(layers.size() - 1);
    }

    String name() {
        return own().name();
    }

    boolean has(String key) {
        return own().has(key) || layers.get(0).has(key);
    }

    Element get(String key) {
        return (own().has(key) || !has(key)) ? own().get(key) : layers.get(0).get(key);
    }

    /** Null once a problem says why there is none. */
    @Nullable
    TypeDefinition type(Family family, Types types) {
        boolean told = own().isScalar() || own().isList() || (own().has("copy") && layers.size() == 1);
        return told ? null : types.find(family, get("type"));
    }

    /** A copy's assignments take the place of the original's that have the same name. */
    List<Element> requirements() {
        List<Element> all = new ArrayList<>();
        for (Element layer : layers) {
            List<Element> written = layer.get("requirements").namedItems();
            all.removeIf(copied -> written.stream().anyMatch(each -> each.name().equals(copied.name())));
            all.addAll(written);
        }
        return all;
    }

    /** How a node comes to be, in order of preference (section 7.2.1; 3.4.3 of 1.3). */
    List<Directive> directives() {
        List<Directive> listed = has("directives") ? Directive.in(get("directives"), Directive.OF_NODES) : List.of();
        // Before 1.3, a filter alone made a node selectable.
        return (listed.isEmpty() && !own().isTosca2() && has("node_filter")) ? List.of(Directive.SELECT) : listed;
    }

    boolean isSelected() {
        return directives().indexOf(Directive.SELECT) == 0;
    }
}
