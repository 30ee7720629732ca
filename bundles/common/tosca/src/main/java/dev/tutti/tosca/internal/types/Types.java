package dev.tutti.tosca.internal.types;

import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.load.Declaration;
import dev.tutti.tosca.internal.load.Library;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Grammar;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.internal.yaml.Source;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves a type's name and parents when it is first used (TOSCA 2.0 section 6.4.2). */
public final class Types {
    /** The metadata key of a type that only gives some templates their members, and stays out of their lineage. */
    public static final String ANONYMOUS = "anonymous_subtype";

    private static final int MAX_LINEAGE = 100;

    private record Use(Family family, Source source, String name) {}

    private record Assigned(@Nullable InterfaceDefinition inherited, InterfaceDefinition result) {}

    private final Library library;
    private final Map<Use, Optional<TypeDefinition>> uses = new HashMap<>();
    private final Map<Use, Set<String>> visible = new HashMap<>();
    private final Map<Declaration, TypeDefinition> defined = new HashMap<>();
    private final Map<Primitive, TypeDefinition> primitives = new EnumMap<>(Primitive.class);
    private final Map<Element, Assigned> assignments = new HashMap<>();
    private final Set<Declaration> deriving = new LinkedHashSet<>();

    public Types(Library library) {
        this.library = library;
    }

    public Library library() {
        return library;
    }

    /** An interface as a template has it. Through a count or a YAML alias, any number of nodes may share the text. */
    @SuppressWarnings("ReferenceEquality") // Comparing all of two would cost what this saves.
    @Nullable
    InterfaceDefinition assigned(@Nullable InterfaceDefinition inherited, Element assignment, Set<String> others) {
        Assigned known = assignments.get(assignment);
        if (known != null && known.inherited() == inherited) {
            return known.result();
        }
        InterfaceDefinition result = InterfaceDefinition.define(inherited, assignment, others, true, this);
        if (result != null) {
            assignments.put(assignment, new Assigned(inherited, result));
        }
        return result;
    }

    /** The type that an element names; null once a problem says why there is none to work with. */
    public @Nullable TypeDefinition find(Family family, Element named) {
        String name = named.string();
        TypeDefinition type = name == null ? null : lookUp(family, named.source(), name);
        Declaration standIn = name != null && type == null ? library.standIn(family, named) : null;
        if (standIn != null) {
            named.cannotRun(
                    "the namespace of " + name + " has no types; define them in the file that is imported into it");
            return define(standIn);
        } else if (name != null && type == null) {
            named.problem("unknown " + family.label() + " " + (name.isEmpty() ? "\"\"" : name) + "; "
                    + Problems.nearestOr(
                            name,
                            names(family, named.source()),
                            "define it under " + family.section() + ", or import the file or profile that does"));
        }
        return (type == null || type.isBroken()) ? null : type;
    }

    private Set<String> names(Family family, Source from) {
        return visible.computeIfAbsent(new Use(family, from, ""), any -> {
            Set<String> names = new LinkedHashSet<>();
            if (family == Family.DATA) {
                Stream.of(Primitive.values()).forEach(each -> names.add(each.keyword()));
            }
            names.addAll(library.names(family, from));
            return names;
        });
    }

    /** The type that an element names, which has to derive from the inherited one; that one, if it names none. */
    public @Nullable TypeDefinition narrow(Family family, Element named, @Nullable TypeDefinition inherited) {
        if (inherited != null && !named.exists()) {
            return inherited;
        }
        TypeDefinition type = find(family, named);
        if (type != null && inherited != null && !type.isA(inherited)) {
            named.problem(type + " does not derive from " + inherited + ", which it refines; use a type that does");
        }
        return type;
    }

    /** As {@link #find}, for a name that may well mean something else. */
    public @Nullable TypeDefinition lookUp(Family family, Source from, String name) {
        Use use = new Use(family, from, name);
        Optional<TypeDefinition> known = uses.get(use);
        if (known == null) {
            known = Optional.ofNullable(resolve(family, from, name));
            uses.put(use, known);
        }
        return known.orElse(null);
    }

    public TypeDefinition define(Declaration declaration) {
        TypeDefinition type = defined.get(declaration);
        if (type == null) {
            deriving.add(declaration);
            type = derive(declaration);
            deriving.remove(declaration);
            defined.put(declaration, type);
        }
        return type;
    }

    private @Nullable TypeDefinition resolve(Family family, Source from, String name) {
        Primitive primitive = family == Family.DATA
                ? Primitive.named(name.startsWith("tosca:") ? name.substring("tosca:".length()) : name)
                : null;
        if (primitive == null || (primitive.isSimpleProfileOnly() && from.grammar() == Grammar.TOSCA_2)) {
            Declaration declaration = library.find(family, from, name);
            if (declaration != null) {
                return define(declaration);
            } else if (primitive == null) {
                return null;
            }
        }
        return primitives.computeIfAbsent(primitive, key -> new TypeDefinition(this, key, Element.nothing(from)));
    }

    private TypeDefinition derive(Declaration declaration) {
        Family family = declaration.family();
        Element body = declaration.body();
        Element named = body.get("derived_from");
        if (!named.exists() || named.text().equals("tosca.entity.Root")) {
            // Simple Profile 1.3 sections 5.7.1 and 5.9.1: every node and relationship has the root's features.
            boolean rooted = !body.isTosca2() && (family == Family.NODE || family == Family.RELATIONSHIP);
            Declaration root = rooted
                    ? library.find(family, body.source(), family.normativeRoot())
                    : library.extendedBy(declaration);
            return new TypeDefinition(
                    this, declaration, (root == null || deriving.contains(root)) ? null : define(root), false);
        }
        boolean primitive = family == Family.DATA
                && Primitive.named(named.text()) != null
                && !named.text().equals(body.name());
        Declaration above = primitive ? null : library.find(family, body.source(), named.text());
        TypeDefinition parent = null;
        if (deriving.contains(above)) {
            String path = deriving.stream()
                    .dropWhile(each -> !each.equals(above))
                    .map(Declaration::name)
                    .collect(joining(" -> "));
            named.problem(
                    declaration.name() + " derives from itself: " + path + " -> " + named.text() + "; break the cycle");
        } else if (deriving.size() <= MAX_LINEAGE) {
            parent = find(family, named);
        }
        if (deriving.size() > MAX_LINEAGE
                || (parent != null && parent.type().lineage().size() >= MAX_LINEAGE)) {
            named.problem("types derive more than " + MAX_LINEAGE + " deep here; flatten the hierarchy");
            parent = null;
        }
        return new TypeDefinition(this, declaration, parent, parent == null);
    }
}
