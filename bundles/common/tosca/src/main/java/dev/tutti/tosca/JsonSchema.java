package dev.tutti.tosca;

import dev.tutti.tosca.internal.grammar.Outline;
import dev.tutti.tosca.internal.yaml.Grammar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A JSON Schema of TOSCA files for editors, in draft 7, which they all know. It checks keys and shapes, not names. */
public final class JsonSchema {
    private static final String VERSION = "tosca_definitions_version";

    private JsonSchema() {}

    /** As maps, lists, strings and booleans. */
    public static Map<String, Object> build() {
        Map<String, Object> definitions = new TreeMap<>();
        List<String> versions = Stream.concat(
                        Stream.of("tosca_2_0"),
                        Stream.of(3, 2, 1, 0)
                                .flatMap(minor -> Stream.of(
                                        "tosca_simple_yaml_1_" + minor,
                                        "http://docs.oasis-open.org/tosca/ns/simple/yaml/1." + minor)))
                .toList();
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("$schema", "http://json-schema.org/draft-07/schema#");
        schema.put("title", "TOSCA 2.0 and Simple Profile 1.0 to 1.3, as Tutti reads them");
        schema.put("type", "object");
        schema.put("required", List.of(VERSION));
        schema.put("properties", Map.of(VERSION, Map.of("enum", versions)));
        schema.put("if", Map.of("properties", Map.of(VERSION, Map.of("const", "tosca_2_0"))));
        schema.put("then", new Outline(Grammar.TOSCA_2, definitions).file());
        schema.put("else", new Outline(Grammar.SIMPLE, definitions).file());
        schema.put("definitions", definitions);
        return schema;
    }
}
