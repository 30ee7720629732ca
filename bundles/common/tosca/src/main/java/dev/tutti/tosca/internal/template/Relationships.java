package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.load.Declaration;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives a relationship its type, template and name (TOSCA 2.0 sections 7.4 and 8.5.2). */
final class Relationships {
    private final Scope scope;
    private final Map<String, Template> templates;
    private final Map<String, Integer> uses = new HashMap<>();
    private @Nullable TypeDefinition untyped;

    Relationships(Scope scope) {
        this.scope = scope;
        this.templates = scope.blueprint.relationships();
        for (Template node : templates.isEmpty()
                ? List.<Template>of()
                : scope.blueprint.nodes().values()) {
            node.requirements().stream()
                    .map(this::templateOf)
                    .filter(Objects::nonNull)
                    .forEach(template -> uses.merge(template.name(), 1, Integer::sum));
        }
        templates.keySet().forEach(name -> scope.graph.uses.put(name, new ArrayList<>()));
    }

    /** Null once a problem says why there is none. */
    @Nullable
    TypeDefinition typeOf(Demand demand) {
        Template template = templateOf(demand.assignment());
        Element named = demand.assignment().get("relationship").getOrSelf("type");
        if (template != null) {
            return template.type(Family.RELATIONSHIP, scope.types);
        } else if (named.exists()) {
            return scope.types.find(Family.RELATIONSHIP, named);
        } else if (demand.definition().relationship() != null) {
            return demand.definition().relationship();
        } else if (untyped == null) {
            TypeDefinition root =
                    scope.types.lookUp(Family.RELATIONSHIP, named.source(), Family.RELATIONSHIP.normativeRoot());
            untyped = root != null
                    ? root
                    : scope.types.define(
                            new Declaration(Family.RELATIONSHIP, "untyped", Element.nothing(named.source())));
        }
        return untyped;
    }

    /** Until it has a target, it ends where it starts: a filter may already ask about its source and its properties. */
    Entity create(Demand demand, TypeDefinition type, long index) {
        Template template = templateOf(demand.assignment());
        List<Element> layers = new ArrayList<>(template == null ? List.of() : template.layers());
        layers.add(demand.assignment().get("relationship"));
        Entity relationship = new Entity(
                scope,
                Slot.Owner.RELATIONSHIP,
                name(demand, index, template),
                "",
                type,
                demand.definition().features(type, scope.types),
                List.copyOf(layers));
        relationship.index = index;
        relationship.interfaces = relationship.features.interfaces(relationship.templates, scope.types);
        relationship.link = new Link(relationship, demand, demand.source(), demand.source());
        scope.registry.relationships.put(relationship.name, relationship);
        return relationship;
    }

    void register(Link link) {
        link.relationship().link = link;
        Template template = templateOf(link.demand().assignment());
        if (template != null) {
            requireNonNull(scope.graph.uses.get(template.name())).add(link);
        }
    }

    void checkUnused() {
        templates.forEach((name, template) -> {
            TypeDefinition type = requireNonNull(scope.graph.uses.get(name)).isEmpty()
                    ? template.type(Family.RELATIONSHIP, scope.types)
                    : null;
            if (type != null) {
                Assignments.checkUnused(template, type, "relationship " + name, scope.blueprint);
            }
        });
    }

    /** Of a type and a template with one name, section 8.5.2 takes the type. */
    private @Nullable Template templateOf(Element assignment) {
        Element named = assignment.get("relationship").getOrSelf("type");
        if (!(named.scalar() instanceof Value.Text name) || !templates.containsKey(name.value())) {
            return null;
        }
        boolean isType =
                named.isTosca2() && scope.types.lookUp(Family.RELATIONSHIP, named.source(), name.value()) != null;
        return isType ? null : templates.get(name.value());
    }

    private String name(Demand demand, long index, @Nullable Template template) {
        Map<String, Entity> taken = scope.registry.relationships;
        if (template != null
                && uses.getOrDefault(template.name(), 0) == 1
                && !taken.containsKey(scope.prefix + template.name())) {
            return scope.prefix + template.name();
        }
        for (int free = (int) index; ; free++) {
            String name = Names.ofRelationship(demand.source().name, demand.requirement(), free);
            if (!taken.containsKey(name) && uses.getOrDefault(name.substring(scope.prefix.length()), 0) != 1) {
                return name;
            }
        }
    }
}
