package dev.tutti.tosca.internal.grammar;

import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Grammar;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The keys that each construct may have, with its sections in TOSCA 2.0 and in Simple Profile 1.3. A key that starts
 * with {@code 1:} or {@code 2:} belongs to that grammar alone.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum Keynames {
    /** 6.1; 3.10.1. */
    FILE("tosca_definitions_version dsl_definitions repositories imports artifact_types data_types capability_types "
            + "interface_types relationship_types node_types group_types policy_types 1:topology_template 1:namespace "
            + "1:template_name 1:template_author 1:template_version 2:service_template 2:profile 2:functions"),
    /** 6.8.1; 3.6.8. */
    IMPORT("repository 1:file 1:namespace_prefix 1:namespace_uri 2:url 2:profile 2:namespace"),
    /** 6.5; 3.6.6. */
    REPOSITORY("url 1:credential"),
    /** 10.4. */
    FUNCTION("signatures"),
    /** 10.4. */
    SIGNATURE("arguments optional_arguments variadic result implementation"),
    /** 12.1; 3.7.4. */
    ARTIFACT_TYPE("derived_from version mime_type file_ext properties"),
    /** 9.2; 3.7.6. */
    DATA_TYPE("derived_from version properties key_schema entry_schema 1:constraints 2:validation"),
    /** 9.1.2.2. */
    SCALAR_TYPE("derived_from version 1:constraints 2:validation 2:data_type 2:units 2:canonical_unit 2:prefixes"),
    /** 8.1; 3.7.7. */
    CAPABILITY_TYPE("derived_from version properties attributes 1:valid_source_types 2:valid_source_node_types "
            + "2:valid_relationship_types"),
    /** 11.1; 3.7.5. */
    INTERFACE_TYPE("derived_from version inputs operations notifications"),
    /** 7.3; 3.7.10. */
    RELATIONSHIP_TYPE("derived_from version properties attributes interfaces 1:valid_target_types 1:workflows "
            + "2:valid_capability_types 2:valid_target_node_types 2:valid_source_node_types"),
    /** 7.1; 3.7.9. */
    NODE_TYPE("derived_from version properties attributes capabilities requirements interfaces artifacts 1:workflows"),
    /** 16.1; 3.7.11. */
    GROUP_TYPE("derived_from version properties attributes members 1:interfaces 1:capabilities 1:requirements"),
    /** 16.3; 3.7.12. */
    POLICY_TYPE("derived_from version properties targets triggers"),
    /** 9.3; 3.6.9. */
    SCHEMA("type key_schema entry_schema 1:constraints 2:validation"),
    /** 9.3; 3.6.10. */
    PROPERTY("type required default value key_schema entry_schema status 1:constraints 1:external-schema 2:validation"),
    /** 9.5; 3.6.12. */
    ATTRIBUTE("type default key_schema entry_schema status 1:required 1:constraints 2:validation"),
    /** 9.7; 3.6.14. */
    PARAMETER("type required default value mapping key_schema entry_schema status 1:constraints 2:validation"),
    /** 8.2; 3.7.2. */
    CAPABILITY_DEFINITION("type properties attributes 1:valid_source_types 1:occurrences 2:valid_source_node_types "
            + "2:valid_relationship_types"),
    /** 8.4; 3.7.3. */
    REQUIREMENT_DEFINITION("capability node relationship node_filter 1:occurrences 2:count_range"),
    /** 8.4, 8.5.1; 3.7.3, 3.8.2. */
    RELATIONSHIP("type properties attributes interfaces"),
    /** 11.2, 11.3; 3.6.20. */
    INTERFACE("type inputs operations notifications"),
    /** 11.4 to 11.7; 3.6.17, 3.6.19. A notification has the same. */
    OPERATION("implementation inputs outputs"),

    /** 11.8; 3.6.16. */
    IMPLEMENTATION("primary dependencies timeout 1:operation_host"),
    /** 12.2; 3.6.7. */
    ARTIFACT("type file artifact_version repository checksum checksum_algorithm properties version 1:deploy_path"),
    /** 6.9.1; 3.9.1. */
    SERVICE_TEMPLATE(
            "2:functions inputs outputs node_templates relationship_templates groups policies substitution_mappings workflows"),
    /** 7.2; 3.8.3. */
    NODE_TEMPLATE(
            "type properties attributes requirements capabilities interfaces artifacts directives node_filter copy 2:count"),
    /** 7.4; 3.8.4. */
    RELATIONSHIP_TEMPLATE("type properties attributes interfaces copy"),
    /** 8.3; 3.8.1. */
    CAPABILITY_ASSIGNMENT("properties attributes 1:occurrences 2:directives"),
    /** 8.5.1; 3.8.2. */
    REQUIREMENT_ASSIGNMENT(
            "node capability relationship node_filter 1:occurrences 2:count 2:allocation 2:directives 2:optional"),
    /** 3.6.5 of 1.3. */
    NODE_FILTER("properties capabilities"),
    /** 3.6.5.2 of 1.3. */
    CAPABILITY_FILTER("properties"),
    /** 15.1; 3.8.13. */
    SUBSTITUTION_MAPPING("node_type substitution_filter properties attributes capabilities requirements interfaces"),
    /** 3.8.10 and 3.8.11 of 1.3. */
    LONG_MAPPING("mapping properties attributes"),
    /** 13.2; 3.8.7. */
    WORKFLOW("inputs steps implementation outputs 1:preconditions 2:precondition"),
    /** 3.6.26 of 1.3. */
    PRECONDITION("target target_relationship condition"),
    /** 13.2.2; 3.6.27. */
    WORKFLOW_STEP("target target_relationship filter activities on_success on_failure 1:operation_host"),
    /** 13.2.3.3; 3.6.23.3. */
    OPERATION_CALL("operation inputs"),
    /** 13.2.3.1, 13.2.3.4; 3.6.23.1, 3.6.23.4. */
    WORKFLOW_CALL("workflow inputs"),
    /** 16.5; 3.6.22. */
    TRIGGER("event condition action 1:event_type 1:schedule 1:target_filter 1:period 1:evaluations 1:method"),
    /** 3.6.21 of 1.3. */
    EVENT_FILTER("node requirement capability"),
    /** 16.2; 3.8.5. */
    GROUP("type properties members attributes 1:interfaces"),
    /** 16.4; 3.8.6. */
    POLICY("type properties targets triggers");

    private final Set<String> simple = new LinkedHashSet<>();
    private final Set<String> tosca2 = new LinkedHashSet<>();

    Keynames(String keys) {
        for (String key : (keys + " description metadata").split(" ", -1)) {
            String name = key.substring(key.indexOf(':') + 1);
            if (!key.startsWith("2:")) {
                simple.add(name);
            }
            if (!key.startsWith("1:")) {
                tosca2.add(name);
            }
        }
    }

    List<String> keys(Grammar grammar) {
        return List.copyOf(table(grammar));
    }

    private Set<String> table(Grammar grammar) {
        return grammar == Grammar.TOSCA_2 ? tosca2 : simple;
    }

    /** Whether this is a map with no key that is foreign to the construct. */
    public boolean fits(Element element) {
        return element.isMap() && element.entries().stream().allMatch(this::knows);
    }

    public boolean knows(Element entry) {
        return table(entry.source().grammar()).contains(entry.name());
    }

    /** Checks the long notation. The caller reads a scalar as the short one. */
    public void checkIfLong(Element element) {
        if (!element.isScalar()) {
            check(element);
        }
    }

    public void check(Element element) {
        element.entries().forEach(this::checkEntry);
    }

    public void checkEntry(Element entry) {
        if (knows(entry)) {
            CommonKeys.check(entry);
        } else {
            entry.key()
                    .problem("unknown key " + entry.name() + " in " + label() + "; "
                            + Problems.choices(entry.name(), keys(entry.source().grammar())));
        }
    }

    private String label() {
        return ("AEIO".indexOf(name().charAt(0)) < 0 ? "a " : "an ")
                + name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
