package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.InterfaceDefinition;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node, capability or relationship while the graph is being put together. */
final class Entity {
    final Scope scope;
    final Slot.Owner owner;

    /** Of a capability, its node's. */
    final String name;

    /** Empty unless this is a capability. */
    final String capability;

    final TypeDefinition type;
    final Features features;

    /** What assigns to it. A relationship can have a template, and then more in the requirement. */
    final List<Element> templates;

    final Map<String, Entity> capabilities = new LinkedHashMap<>(0);
    final Map<String, List<Link>> requirements = new LinkedHashMap<>(0);

    /** The relationships that end at a capability. */
    final List<Link> incoming = new ArrayList<>();

    /** Those that its type defines, and those that only something which reads or sets them calls for. */
    final Map<String, Parameter> attributes = new LinkedHashMap<>(0);

    /** Of each implemented operation, by interface and name, the attribute that each output sets. */
    final Map<List<String>, Map<String, Slot>> outputs = new HashMap<>(0);

    /** The parts of its attributes that outputs set. */
    final List<Reference.Read> mappedParts = new ArrayList<>(0);

    Map<String, InterfaceDefinition> interfaces = Map.of();
    Map<String, Element> artifacts = Map.of();

    /** The ends of a relationship. */
    @Nullable
    Link link;

    /** Among the nodes of one template, or the relationships of one requirement. */
    long index;

    /** Whether a node's requirements have a problem. What goes wrong with a path through them is no news. */
    boolean broken;

    /** Whether a node stands for one of another service, and what that one has to meet beyond its own filter. */
    boolean selected;

    List<Expression> conditions = List.of();

    /** The requirements that lack a relationship, for a reason that has been told. */
    Set<String> open = Set.of();

    /** The service that takes the place of a node. */
    @Nullable
    Scope inner;

    /** Of each operation of such a node, by interface and name, the workflow that it is mapped to. */
    Map<List<String>, String> workflows = Map.of();

    /** The capability that takes the place of one of such a node's. */
    @Nullable
    Entity mappedTo;

    private @Nullable Allocations allocations;

    Entity(
            Scope scope,
            Slot.Owner owner,
            String name,
            String capability,
            TypeDefinition type,
            Features features,
            List<Element> templates) {
        this.scope = scope;
        this.owner = owner;
        this.name = name;
        this.capability = capability;
        this.type = type;
        this.features = features;
        this.templates = templates;
    }

    /** The template that is its own. */
    Element at() {
        return templates.get(templates.size() - 1);
    }

    Template template() {
        return new Template(templates);
    }

    /** The node that it is, belongs to or starts at. */
    Entity node() {
        return link != null
                ? link.source()
                : owner == Slot.Owner.NODE ? this : requireNonNull(scope.registry.nodes.get(name));
    }

    /** The nodes that take its place, at any depth. */
    Stream<Entity> parts() {
        return inner == null
                ? Stream.empty()
                : inner.graph.nodes.values().stream().flatMap(part -> Stream.concat(Stream.of(part), part.parts()));
    }

    /** Whether its operations and artifacts count (TOSCA 2.0 section 7.2.1). */
    boolean isCreated() {
        return !selected && inner == null;
    }

    Allocations allocations() {
        if (allocations == null) {
            allocations = new Allocations(this);
        }
        return allocations;
    }

    void demand(Expression condition) {
        if (conditions.isEmpty()) {
            conditions = new ArrayList<>();
        }
        conditions.add(condition);
    }

    void leaveOpen(String requirement) {
        open = new HashSet<>(open);
        open.add(requirement);
    }

    Slot slot(boolean attribute, String value) {
        return new Slot(owner, name, capability, attribute, value);
    }

    /** A property can be read as an attribute too (Simple Profile 1.3 section 3.6.10.1). */
    boolean has(boolean attribute, String value) {
        return features.properties().containsKey(value)
                || (attribute && features.attributes().containsKey(value));
    }

    /** The type of one of its values. */
    Schema schemaOf(Slot slot) {
        Property definition = slot.attribute() ? features.attributes().get(slot.name()) : null;
        definition = definition != null ? definition : features.properties().get(slot.name());
        return definition == null ? Schema.ANY : definition.schema();
    }

    /** Whether a template or a default gives a property a value. */
    boolean assigns(String property) {
        Property definition = features.properties().get(property);
        return definition != null
                && (definition.value().exists()
                        || templates.stream()
                                .anyMatch(each -> each.get("properties").has(property)));
    }

    /** A property that a mapped capability is not given by its own template is that of the one in its place. */
    Entity holderOf(boolean attribute, String value) {
        boolean own = (attribute && features.attributes().containsKey(value))
                || templates.stream().anyMatch(each -> each.get("properties").has(value));
        return mappedTo != null && !own && mappedTo.has(false, value) ? mappedTo.holderOf(attribute, value) : this;
    }

    /** The slot of a value that it has, with a property reflected as an attribute where one is needed. */
    Slot provide(boolean attribute, String value) {
        Property reflected = features.properties().get(value);
        if (attribute && reflected != null && !features.attributes().containsKey(value)) {
            Position position = templates.get(0).position();
            Expression initial = new Reference.Read(slot(false, value), List.of(), position);
            attributes.putIfAbsent(value, new Parameter(reflected.schema().kind(), initial, position));
        }
        return slot(attribute, value);
    }

    @Override
    public String toString() {
        return switch (owner) {
            case NODE -> "node " + name;
            case CAPABILITY -> "capability " + capability + " of node " + name;
            case RELATIONSHIP -> "relationship " + name;
        };
    }
}
