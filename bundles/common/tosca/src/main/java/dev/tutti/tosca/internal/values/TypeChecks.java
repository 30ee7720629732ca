package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.load.Declaration;
import dev.tutti.tosca.internal.types.ArtifactDefinition;
import dev.tutti.tosca.internal.types.CapabilityDefinition;
import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.InterfaceDefinition;
import dev.tutti.tosca.internal.types.OperationDefinition;
import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.TypeLists;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks each type that a model declares, whether or not a template uses it. */
public final class TypeChecks {

    private final Types types;
    private final Clauses clauses;
    private final Typing typing;
    private final Set<Property> checked = Collections.newSetFromMap(new IdentityHashMap<>());

    public TypeChecks(Types types, Clauses clauses) {
        this.types = types;
        this.clauses = clauses;
        this.typing = new Typing(types, clauses, Resolver.UNBOUND);
    }

    /** Checks all the types and functions of a model. */
    public void checkAll() {
        types.library().declarations().forEach(this::check);
        clauses.signatures().checkAll(this::check, this::checkImplementation);
    }

    private void check(Declaration declaration) {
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
        TypeLists.check(body, type.parent(), types);
        checkTriggers(type);
        if (body.has("workflows") && !body.isTosca2()) {
            body.get("workflows")
                    .key()
                    .cannotRun("the workflows of a type cannot be run; move them to the topology template");
        }
        if (declaration.family() == Family.NODE && body.isTosca2()) {
            // Section 7.1.
            Set<String> names = new HashSet<>();
            body.get("requirements").namedItems().stream()
                    .filter(each -> !names.add(each.name()))
                    .forEach(each -> each.key()
                            .problem("requirement " + each.name() + " is defined twice; rename or remove one"));
        }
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
        features.artifacts().values().forEach(each -> ArtifactDefinition.read(each, types));
        for (CapabilityDefinition capability : features.capabilities().values()) {
            check(capability.features());
            capability.refinements().forEach(each -> TypeLists.check(each, capability.type(), types));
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
        for (OperationDefinition operation : definition.members().values()) {
            operation.inputs().values().forEach(this::check);
            operation.implementations().forEach(this::checkImplementation);
        }
    }

    private void check(@Nullable Schema schema) {
        if (schema != null) {
            schema.clauses().forEach(clause -> clauses.check(clause, schema));
            check(schema.key());
            check(schema.entry());
        }
    }

    /** Section 11.8. A bare name may mean an artifact of a template, so only definitions can be checked here. */
    private void checkImplementation(Element implementation) {
        (implementation.has("file") ? Keynames.ARTIFACT : Keynames.IMPLEMENTATION).checkIfLong(implementation);
        Element primary = implementation.has("file") ? implementation : implementation.getOrSelf("primary");
        Stream.concat(
                        Stream.of(primary).filter(each -> !each.isEmpty()),
                        implementation.get("dependencies").items().stream())
                .forEach(each -> ArtifactDefinition.read(each, types));
    }

    /** Sections 16.3 and 16.5. What a trigger refers to is checked in each policy. */
    private static void checkTriggers(TypeDefinition type) {
        for (Element trigger : type.body().get("triggers").entries()) {
            Keynames.TRIGGER.check(trigger);
            for (TypeDefinition above = type.parent(); above != null && trigger.isTosca2(); above = above.parent()) {
                if (above.body().get("triggers").has(trigger.name())) {
                    trigger.key().problem("a trigger of " + above + " cannot be changed; give this one another name");
                }
            }
        }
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
        Schema declared = new Schema(type, own.clauses(), own.key(), own.entry());
        check(declared);
        if (!type.isBroken()) {
            declared.checkNesting(body);
        }
        if (body.isTosca2() && (primitive == Primitive.LIST || primitive == Primitive.MAP) && own.entry() == null) {
            body.problem("a type that derives from " + primitive.keyword() + " needs an entry_schema; add one");
        }
        if (body.isTosca2()
                && body.get("properties").isMap()
                && body.get("properties").entries().isEmpty()) {
            body.get("properties")
                    .problem("the properties of a data type cannot be empty; define one, or remove the key");
        }
        if (primitive == Primitive.SCALAR) {
            ScalarTypes.check(type, typing);
        } else if (primitive != null && body.has("properties")) {
            body.get("properties")
                    .problem("a type that derives from " + primitive.keyword()
                            + " cannot have properties; remove them or derived_from");
        }
    }
}
