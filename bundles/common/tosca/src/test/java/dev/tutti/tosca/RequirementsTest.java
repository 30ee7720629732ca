package dev.tutti.tosca;

import static dev.tutti.tosca.Models.SIMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Workflow;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequirementsTest extends GraphTest {
    private static final String SERVERS = """
            west: {type: Server, properties: {zone: west}, capabilities: {service: {properties: {slots: 1, memory: 900 MB}}}}
            east: {type: Server, count: 2, capabilities: {service: {properties: {slots: 2, memory: 10 GB}}}}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: Client, requirements: [uses: {}]                                   | west
            type: Client, requirements: [loose: east]                                | east
            type: Client, requirements: [uses: {node: Server, count: 2}]             | west east
            type: Client, requirements: [uses: {}, uses: west]                       | east west
            type: Client, requirements: [uses: {count: 9, optional: true}]           | west east east.1
            type: Pair                                                               | east east.1
            type: Client, requirements: [uses: {allocation: {memory: 2 GB}}]         | east
            type: Client, count: 4, requirements: [uses: {allocation: {slots: 1}}]   | west east east east.1
            type: Client, requirements: [uses: {node_filter: {$equal: [$get_property: [SELF, TARGET, zone], $get_property: [SELF, SOURCE, zone]]}}] | east
            type: Client, requirements: [uses: {node_filter: {$greater_than: [$get_property: [SELF, CAPABILITY, memory], 950 MB]}}] | east
            type: Client, count: 2, requirements: [uses: {allocation: {slots: 1}, node_filter: {$equal: [$available_allocation: [SELF, CAPABILITY, slots], 2]}}] | east east.1
            """)
    void theFirstNodesThatFitAreTaken(String client, String targets) throws Exception {
        assertThat(edges(runnable(service(SERVERS + "c: {" + client + "}"))))
                .map(edge -> edge.substring(edge.indexOf('>') + 1))
                .containsExactly(targets.split(" ", -1));
    }

    @Test
    void mandatoryRequirementsAreServedBeforeOptionalOnes() throws Exception {
        Topology topology = runnable(service(SERVERS + """
                a:
                  type: Client
                  properties: {note: {$get_property: [SELF, RELATIONSHIP, uses, ALL, weight]}}
                  requirements: [uses: {node: west, optional: true, allocation: {slots: 1}}]
                b: {type: Client, requirements: [uses: {allocation: {slots: 1}}]}
                """));
        assertThat(edges(topology)).containsExactly("b>west");
        assertThat(property(topology, "a", "note")).isEqualTo("[]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            requirements: [uses: {count: 4}]                                  | only 3 of 4 nodes fit
            requirements: [uses: [east, {$length: [[a, b]]}]]                 | east has no node of index 2
            directives: [select, create]                                      | no directive after select is tried
            requirements: [uses: {node: west, allocation: {slots: 2}}]        | too little left
            requirements: [uses: {node: Cluster, directives: [internal]}]     | no node fits
            requirements: [uses: {node: west, node_filter: {$equal: [$get_property: [SELF, TARGET, zone], x]}}] | does not pass its node_filter
            requirements: [uses: {node_filter: {$equal: [$get_attribute: [SELF, TARGET, address], x]}}]         | cannot be told before anything runs
            properties: {zone: {$get_property: [SELF, RELATIONSHIP, uses, TARGET, zone]}}                       | this path needs a relationship
            """)
    void whatNothingFulfilsIsValidAndCannotRun(String client, String message) throws Exception {
        assertThat(obstacles(service(SERVERS + "c: {type: Client, " + client + "}")))
                .singleElement()
                .asString()
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: Pair, requirements: [uses: east]                             | needs at least 2
            type: Pair, requirements: [uses: {count: 3}]                       | allows at most 2
            type: Client, requirements: [uses: {allocation: {cores: 1}}]       | has no property cores
            type: Client, requirements: [uses: {allocation: {slots: many}}]    | must be an integer
            type: Client, requirements: [uses: {directives: [near]}]           | unknown directive near
            type: Client, requirements: [uses: [east]]                         | a name and an index
            type: Client, requirements: [uses: [east, 2]]                      | east has no node of index 2
            type: Client, requirements: [uses: [west, 1]]                      | west has no node of index 1
            type: Client, properties: {zone: {$get_property: [east, 2, zone]}} | finds nothing at index 2
            type: Client, properties: {note: [a], zone: {$get_property: [SELF, note, 1]}} | c.note has no entry 1
            """)
    void aMistakeIsNamed(String client, String message) throws Exception {
        assertThat(models.problems(service(SERVERS + "c: {" + client + "}")))
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void anIndexThatAnotherInputWouldBringInRangeIsValid() throws Exception {
        String model = service(
                "s: {type: Server, count: {$get_input: n}}\nc: {type: Client, requirements: [uses: [s, 1]]}",
                "inputs: {n: {type: integer, default: 1}}");

        assertThat(obstacles(model)).singleElement().asString().contains("s has no node of index 1");
        assertThat(edges(models.read(model, input("n", 2)))).containsExactly("c>s.1");
    }

    @Test
    void aTypeThatTheModelLacksIsSelectedByTheRequirementsFilter() throws Exception {
        Topology topology = runnable(
                service(
                        "c: {type: Client, requirements: [uses: {node: Cluster, node_filter: {$equal: [$get_property: [SELF, TARGET, zone], west]}}]}"));
        assertThat(edges(topology)).containsExactly("c>c.uses.target");
        assertThat(reads(topology.node("c.uses.target").selector())).containsExactly("c.uses.target.zone");
    }

    @Test
    void aSelectedNodeNeedsNoValuesAndRunsNothing() throws Exception {
        Topology topology = runnable(SIMPLE + """
                topology_template:
                  node_templates:
                    any: {type: Database, directives: [selectable], interfaces: {Standard: {create: a.sh}}}
                    big:
                      type: Compute
                      directives: [select]
                      node_filter: {capabilities: [host: {properties: [num_cpus: {in_range: [2, 4]}]}]}
                """);
        assertThat(topology.node("any").selector()).isEqualTo(Workflow.ALWAYS);
        assertThat(topology.node("any").interfaces()).isEmpty();
        assertThat(reads(topology.node("big").selector())).containsOnly("big.host.num_cpus");
    }

    @Test
    void theSimpleProfileFiltersByCapabilityAndFollowsHostsAndRepeatedRequirements() throws Exception {
        Topology topology = runnable(SIMPLE + """
                topology_template:
                  inputs: {wanted: {type: string, default: debian}, os: {default: {get_input: wanted}}}
                  node_templates:
                    small: {type: Compute, capabilities: {host: {properties: {mem_size: 900 MB}}, os: {properties: {distribution: debian}}}}
                    big: {type: Compute, capabilities: {host: {properties: {mem_size: 10 GB, num_cpus: 8}}, os: {properties: {distribution: debian}}}}
                    web:
                      type: WebServer
                      requirements:
                        - host:
                            node_filter:
                              capabilities:
                                - host: {properties: [mem_size: {greater_or_equal: 2 GB}]}
                                - tosca.capabilities.OperatingSystem: {properties: [distribution: {equal: {get_input: os}}]}
                    app:
                      type: WebApplication
                      requirements: [host: web, dependency: web, dependency: small]
                      interfaces:
                        Standard:
                          create:
                            implementation: a.sh
                            inputs:
                              OS: {get_property: [HOST, os, distribution]}
                              CPUS: {get_property: [web, host, num_cpus]}
                              FIRST: {get_attribute: [SELF, dependency, tosca_name]}
                              SECOND: {get_attribute: [SELF, dependency, 1, tosca_name]}
                              THAT_HAS_IT: {get_attribute: [SELF, dependency, private_address]}
                              ALL: {join: [{get_nodes_of_type: Compute}, ","]}
                """);
        var inputs = topology.node("app")
                .interfaces()
                .get("Standard")
                .operations()
                .get("create")
                .inputs();
        assertThat(List.of("OS", "CPUS", "FIRST", "SECOND", "ALL"))
                .map(name -> value(topology, inputs.get(name)))
                .containsExactly("debian", "8", "web", "small", "small,big");
        assertThat(reads(inputs.get("THAT_HAS_IT"))).containsExactly("small.private_address");
    }

    @Test
    @Timeout(60)
    void manyRequirementsDoNotCostTheirNumberTimesThatOfTheCandidates() throws Exception {
        Topology topology = models.read(service("""
                right: {type: Server, count: 10000, properties: {port: $node_index}, capabilities: {service: {properties: {slots: 1}}}}
                packed: {type: Client, count: 10000, requirements: [uses: {allocation: {slots: 1}}]}
                paired: {type: Client, count: 10000, requirements: [uses: {node_filter: {$equal: [$get_property: [SELF, TARGET, port], $node_index]}}]}
                """));
        assertThat(edges(topology)).hasSize(20000).contains("packed.9999>right.9999", "paired.9999>right.9999");
    }

    @Test
    void aCountAtTheEndOfALongChainOfPropertiesNeedsNoDeepStack() throws Exception {
        String chain = IntStream.range(0, 5000)
                .mapToObj(i ->
                        "n%d: {type: Server, properties: {port: {$get_property: [n%d, port]}}}\n".formatted(i, i + 1))
                .collect(Collectors.joining());
        assertThat(models.read(
                                service(
                                        chain
                                                + "n5000: {type: Server, properties: {port: 2}}\nc: {type: Client, count: {$get_property: [n0, port]}}"))
                        .nodes())
                .containsKey("c.1");
    }
}
