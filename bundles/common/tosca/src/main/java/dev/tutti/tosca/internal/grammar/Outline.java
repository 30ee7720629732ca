package dev.tutti.tosca.internal.grammar;

import dev.tutti.tosca.internal.yaml.Grammar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One grammar as JSON Schema. The keys come from {@link Keynames}; this adds only which construct stands under which
 * key. A key that it does not know takes anything, so it never objects to what the reader accepts.
 */
public final class Outline {
    private static final Map<String, Object> ANYTHING = Map.of();

    private final Grammar grammar;
    private final Map<String, Object> definitions;

    /** Adds each construct that it reaches to the definitions. */
    public Outline(Grammar grammar, Map<String, Object> definitions) {
        this.grammar = grammar;
        this.definitions = definitions;
    }

    public Object file() {
        return keysOf(Keynames.FILE);
    }

    private Object under(Keynames owner, String key) {
        if (owner == Keynames.SUBSTITUTION_MAPPING) {
            // Its keys have the usual names, but hold paths.
            return ANYTHING;
        }
        boolean defines = owner.name().endsWith("_TYPE");
        return switch (key) {
            case "description", "derived_from" -> typed("string");
            case "metadata", "dsl_definitions" -> typed("object");
            case "required" -> typed("boolean");
            case "members", "targets", "constraints", "file_ext", "directives", "activities", "action" ->
                typed("array");
            case "imports" -> listOf(grammar == Grammar.SIMPLE ? hinted(Keynames.IMPORT) : keysOf(Keynames.IMPORT));
            case "repositories" -> mapOf(keysOf(Keynames.REPOSITORY));
            case "functions" -> mapOf(full(Keynames.FUNCTION));
            case "signatures" -> listOf(full(Keynames.SIGNATURE));
            case "data_types" -> mapOf(Map.of("anyOf", List.of(full(Keynames.DATA_TYPE), full(Keynames.SCALAR_TYPE))));
            case "key_schema", "entry_schema" -> keysOf(Keynames.SCHEMA);
            case "properties" -> mapOf(defines ? definitionOrValue(Keynames.PROPERTY) : ANYTHING);
            case "attributes" -> mapOf(defines ? definitionOrValue(Keynames.ATTRIBUTE) : ANYTHING);
            case "inputs", "outputs" ->
                mapOf(owner == Keynames.SERVICE_TEMPLATE ? definitionOrValue(Keynames.PARAMETER) : ANYTHING);
            case "capabilities" ->
                switch (owner) {
                    case NODE_TYPE -> mapOf(keysOf(Keynames.CAPABILITY_DEFINITION));
                    case NODE_TEMPLATE -> mapOf(full(Keynames.CAPABILITY_ASSIGNMENT));
                    default -> ANYTHING;
                };
            case "requirements" ->
                switch (owner) {
                    case NODE_TYPE -> listOf(mapOf(keysOf(Keynames.REQUIREMENT_DEFINITION)));
                    case NODE_TEMPLATE -> listOf(mapOf(keysOf(Keynames.REQUIREMENT_ASSIGNMENT)));
                    default -> ANYTHING;
                };
            case "relationship" -> keysOf(Keynames.RELATIONSHIP);
            case "interfaces" -> mapOf(full(Keynames.INTERFACE));
            case "operations", "notifications" -> mapOf(keysOf(Keynames.OPERATION));
            case "implementation" ->
                Map.of("anyOf", List.of(keysOf(Keynames.IMPLEMENTATION), keysOf(Keynames.ARTIFACT)));
            case "artifacts" -> mapOf(keysOf(Keynames.ARTIFACT));
            case "topology_template", "service_template" -> full(Keynames.SERVICE_TEMPLATE);
            case "substitution_mappings" -> full(Keynames.SUBSTITUTION_MAPPING);
            case "node_templates" -> mapOf(full(Keynames.NODE_TEMPLATE));
            case "relationship_templates" -> mapOf(full(Keynames.RELATIONSHIP_TEMPLATE));
            case "groups" -> mapOf(full(Keynames.GROUP));
            case "policies" -> named(full(Keynames.POLICY));
            case "triggers" -> named(full(Keynames.TRIGGER));
            case "workflows" -> mapOf(owner == Keynames.SERVICE_TEMPLATE ? full(Keynames.WORKFLOW) : ANYTHING);
            case "steps" -> mapOf(full(Keynames.WORKFLOW_STEP));
            default ->
                Stream.of(Family.values())
                        .filter(family ->
                                owner == Keynames.FILE && family.section().equals(key))
                        .findFirst()
                        .map(family -> mapOf(full(family.keynames())))
                        .orElse(ANYTHING);
        };
    }

    /** It says nothing of what is not a map, and so allows a short notation. */
    private Object keysOf(Keynames construct) {
        String name =
                (grammar == Grammar.SIMPLE ? "1." : "2.") + construct.name().toLowerCase(Locale.ROOT);
        if (definitions.putIfAbsent(name, ANYTHING) == null) {
            Map<String, Object> keys = new TreeMap<>();
            construct.keys(grammar).forEach(key -> keys.put(key, under(construct, key)));
            // Before Simple Profile 1.3, operations stood beside the keynames.
            boolean open = grammar == Grammar.SIMPLE
                    && (construct == Keynames.INTERFACE || construct == Keynames.INTERFACE_TYPE);
            definitions.put(
                    name,
                    object("properties", keys, "additionalProperties", open ? keysOf(Keynames.OPERATION) : false));
        }
        return Map.of("$ref", "#/definitions/" + name);
    }

    private Object full(Keynames construct) {
        return typed("object", "allOf", List.of(keysOf(construct)));
    }

    /** Offers the keys, and objects to nothing. */
    private Object hinted(Keynames construct) {
        return Map.of("anyOf", List.of(keysOf(construct), ANYTHING));
    }

    private Object definitionOrValue(Keynames construct) {
        return new TreeMap<>(Map.of(
                "if", Map.of("required", List.of("type")), "then", keysOf(construct), "else", hinted(construct)));
    }

    /** A map, or a list of maps with one entry each. */
    private static Object named(Object each) {
        return object("additionalProperties", each, "items", mapOf(each));
    }

    private static Object mapOf(Object each) {
        return typed("object", "additionalProperties", each);
    }

    private static Object listOf(Object each) {
        return typed("array", "items", each);
    }

    private static Object typed(String type) {
        return Map.of("type", List.of(type, "null"));
    }

    private static Object typed(String type, String key, Object value) {
        return object("type", List.of(type, "null"), key, value);
    }

    /** Sorted, so that the schema is the same each time. */
    private static Object object(String key, Object value, String otherKey, Object otherValue) {
        return new TreeMap<>(Map.of(key, value, otherKey, otherValue));
    }
}
