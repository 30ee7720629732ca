package dev.tutti.simulation;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One version of a random model. A part waits only for those before it, so there is no cycle of waits. */
record Edition(int number, Edition parent, List<Part> parts) {
    static final String BAD = "bad";

    private static final String TYPES = """
            tosca_definitions_version: tosca_2_0
            capability_types: {Node: {}}
            interface_types:
              Standard: {operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}}
              Configure: {operations: {add_target: {}, remove_target: {}, add_source: {}, remove_source: {}}}
              Health: {operations: {check: {}}}
            relationship_types:
              Plain: {}
              tosca.relationships.HostedOn: {derived_from: Plain}
              Linked:
                derived_from: Plain
                interfaces:
                  Configure:
                    type: Configure
                    operations: {add_target: op.sh, remove_target: op.sh, add_source: op.sh, remove_source: op.sh}
            group_types: {AgentGroupDefinition: {}}
            policy_types: {tutti.policies.Update: {properties: {renamed_from: {type: string}}}}
            node_types:
              Part:
                attributes: {address: {type: string}}
                capabilities: {feature: Node}
                requirements: [needs: {capability: Node, relationship: Plain}]
                interfaces: {Standard: {type: Standard}}
              Other: {derived_from: Part}
              Checked: {derived_from: Part, interfaces: {Health: {type: Health, operations: {check: op.sh}}}}
            service_template:
              inputs: {edition: {type: integer}}
            """;

    Part named(String name) {
        return parts.stream()
                .filter(part -> part.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Or null. */
    Part who(String who) {
        return parts.stream().filter(part -> part.who().equals(who)).findFirst().orElse(null);
    }

    String yaml() {
        var text = new StringBuilder(TYPES).append("  node_templates:\n");
        parts.forEach(part -> text.append(template(part)));
        text.append("  groups:\n");
        parts.stream()
                .collect(Collectors.groupingBy(
                        Part::agent, TreeMap::new, Collectors.mapping(Part::name, Collectors.toList())))
                .forEach((agent, names) ->
                        text.append("    " + agent + ": {type: AgentGroupDefinition, members: " + names + "}\n"));
        return text + "  policies: "
                + parts.stream()
                        .filter(part -> part.formerName() != null)
                        .map(part ->
                                "was-%s: {type: tutti.policies.Update, targets: [%s], properties: {renamed_from: %s}}"
                                        .formatted(part.formerName(), part.name(), part.formerName()))
                        .toList();
    }

    private static String template(Part part) {
        Map<String, String> needs = new TreeMap<>(part.needs());
        if (part.host() != null) {
            needs.put(part.host(), "tosca.relationships.HostedOn");
        }
        List<String> requirements = needs.entrySet().stream()
                .map(need -> "needs: {node: " + need.getKey() + ", relationship: " + need.getValue() + "}")
                .toList();
        String peer = part.reads() == null ? "" : ", PEER: {$get_attribute: [" + part.reads() + ", address]}";
        return """
                    %s:
                      type: %s
                      requirements: %s
                      interfaces:
                        Standard:
                          operations:
                            create: {implementation: op.sh, inputs: {VALUE: %s}}
                            configure: {implementation: op.sh, inputs: {VALUE: %s%s}}
                            start: {implementation: op.sh, outputs: {address: [SELF, address]}}
                            stop: op.sh
                            delete: op.sh
                """.formatted(part.name(), part.type(), requirements, part.image(), part.setting(), peer);
    }
}
