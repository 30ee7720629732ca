package dev.tutti.tosca.internal.values;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.load.Declaration;
import dev.tutti.tosca.internal.types.CapabilityDefinition;
import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.InterfaceDefinition;
import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks each type that a model declares, whether or not a template uses it. */
public final class TypeChecks {
    private static final Map<String, Family> TYPE_LISTS = Map.of(
            "valid_source_types", Family.NODE,
            "valid_source_node_types", Family.NODE,
            "valid_target_node_types", Family.NODE,
            "valid_target_types", Family.CAPABILITY,
            "valid_capability_types", Family.CAPABILITY,
            "valid_relationship_types", Family.RELATIONSHIP,
            "members", Family.NODE,
            "targets", Family.NODE);

    private final Types types;
    private final Clauses clauses;
    private final Typing typing;
    private final Set<Property> checked = Collections.newSetFromMap(new IdentityHashMap<>());

    public TypeChecks(Types types, Clauses clauses) {
        this.types = types;
        this.clauses = clauses;
        this.typing = new Typing(types, clauses, Resolver.UNBOUND);
    }

    public void check(Declaration declaration) {
        TypeDefinition type = types.define(declaration);
        Element body = type.body();
        switch (declaration.family()) {
            case INTERFACE -> check(type.operations());
            case DATA -> checkData(type);
            default -> declaration.family().keynames().check(body);
        }
        if (!type.isBroken()) {
            check(type.features());
        }
        checkTypeLists(body);
        body.get("file_ext").items().forEach(Element::string);
    }

    /** Checks a definition's clauses and default. */
    public void check(Property property) {
        if (checked.add(property)) {
            check(property.schema());
            typing.value(property, property.value(), "the default of " + property.name());
        }
    }

    private void check(Features features) {
        features.properties().values().forEach(this::check);
        features.attributes().values().forEach(this::check);
        features.interfaces().values().forEach(this::check);
        features.artifacts().values().forEach(Keynames.ARTIFACT::checkIfLong);
        for (CapabilityDefinition capability : features.capabilities().values()) {
            check(capability.features());
            capability.refinements().forEach(this::checkTypeLists);
        }
        features.requirements().values().forEach(this::check);
    }

    private void check(RequirementDefinition requirement) {
        TypeDefinition node = requirement.node();
        Element capability = requirement.capability();
        // TOSCA 2.0 section 8.4: beside a node type, it may be the name of one of that type's capabilities.
        if (node != null
                && capability.exists()
                && !node.features().capabilities().containsKey(capability.text())) {
            types.find(Family.CAPABILITY, capability);
        }
        if (requirement.relationship() != null && !requirement.refinements().isEmpty()) {
            check(requirement.features(requirement.relationship(), types));
        }
    }

    private void check(InterfaceDefinition definition) {
        definition.inputs().values().forEach(this::check);
        definition
                .operations()
                .values()
                .forEach(operation -> operation.inputs().values().forEach(this::check));
    }

    private void check(@Nullable Schema schema) {
        if (schema != null) {
            schema.clauses().forEach(clause -> clauses.parse(clause, schema));
            check(schema.key());
            check(schema.entry());
        }
    }

    private void checkTypeLists(Element body) {
        TYPE_LISTS.forEach((key, family) -> {
            for (Element named : body.get(key).items()) {
                // A policy may also target groups, and 1.x models list node types among the valid targets.
                Family other =
                        key.equals("valid_target_types") ? Family.NODE : key.equals("targets") ? Family.GROUP : family;
                if (types.lookUp(other, named.source(), named.text()) == null) {
                    types.find(family, named);
                }
            }
        });
    }

    /** TOSCA 2.0 sections 9.1 and 9.2. */
    private void checkData(TypeDefinition type) {
        Element body = type.body();
        Primitive primitive = type.primitive();
        (primitive == Primitive.SCALAR ? Keynames.SCALAR_TYPE : Keynames.DATA_TYPE).check(body);
        Primitive reserved = Primitive.named(body.name());
        if (reserved != null && !(reserved.isSimpleProfileOnly() && body.isTosca2())) {
            body.key().problem(body.name() + " is the name of a built-in type; choose another");
        }
        Schema own = type.schema();
        check(new Schema(type, own.clauses(), own.key(), own.entry()));
        if (primitive == Primitive.SCALAR) {
            checkScalar(type);
        } else if (primitive != null && body.has("properties")) {
            body.get("properties")
                    .problem("a type that derives from " + primitive.keyword()
                            + " cannot have properties; remove them or derived_from");
        }
    }

    /** TOSCA 2.0 section 9.1.2.2. */
    private void checkScalar(TypeDefinition type) {
        Element body = type.body();
        TypeDefinition parent = requireNonNull(type.parent());
        for (String key : List.of("data_type", "canonical_unit")) {
            if (parent.parent() != null
                    && body.has(key)
                    && !body.get(key).text().equals(parent.inherited(key).text())) {
                body.get(key).problem("a derived scalar type cannot change " + key + "; remove it");
            }
        }
        Schema number = typing.numberOf(type);
        for (String key : List.of("units", "prefixes")) {
            body.get(key)
                    .entries()
                    .forEach(each -> typing.conform(each.scalar(), number, each, "the multiplier of " + each.name()));
        }
        if (type.inherited("prefixes").exists() && Units.declared(type, "units").size() > 1) {
            body.problem("a scalar type with prefixes has exactly one unit; remove the others, or the prefixes");
        }
        List<String> ones = clauses.units(type).multipliers().entrySet().stream()
                .filter(unit -> unit.getValue().compareTo(BigDecimal.ONE) == 0)
                .map(Map.Entry::getKey)
                .toList();
        Element canonical = type.inherited("canonical_unit");
        if (ones.isEmpty()) {
            body.problem("a scalar type needs a unit whose multiplier is 1; add one under units");
        } else if (canonical.exists() ? !ones.contains(canonical.text()) : ones.size() > 1) {
            canonical.problem("canonical_unit must name a unit whose multiplier is 1; " + Problems.choices(ones));
        }
    }
}
