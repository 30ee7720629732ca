package dev.tutti.tosca;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Topology;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountsTest extends GraphTest {
    private static final String SCALED = service(
            """
            db: {type: Server, count: {$get_input: n}, properties: {port: {$sum: [5000, $node_index]}}}
            app: {type: Client, properties: {note: {$get_property: [db, ALL, port]}}, requirements: [uses: {node: db, count: {$get_input: n}}]}
            """,
            "inputs: {n: {type: integer}}",
            "groups: {team: {type: Team, members: [db], attributes: {size: 1}}}",
            "policies: [rule: {type: Rule, targets: [db]}]");

    @Test
    void groupsPoliciesRequirementsAndPathsFollowACountThatRenamesNoNode() throws Exception {
        assertThat(models.read(SCALED, input("n", 1)).nodes()).containsOnlyKeys("db", "app");
        Topology three = models.read(SCALED, input("n", 3));
        assertThat(three.groups().get("team").members()).containsExactly("db", "db.1", "db.2");
        assertThat(three.policies().get(0).targets()).containsExactly("db", "db.1", "db.2");
        assertThat(edges(three)).containsExactly("app>db", "app>db.1", "app>db.2");
        assertThat(property(three, "app", "note")).matches("\\[5000, ?5001, ?5002]");
    }

    @Test
    void aPolicyGoesWithItsLastTarget() throws Exception {
        Topology none = models.read(SCALED, input("n", 0));
        assertThat(none.nodes()).containsOnlyKeys("app");
        assertThat(none.policies()).isEmpty();
    }

    @Test
    void aCountWithNoValueYetIsValid() throws Exception {
        assertThat(obstacles(SCALED)).isNotEmpty().allMatch(each -> each.contains("not known before anything runs"));
    }

    @Test
    void indexesPairNodesAndRelationships() throws Exception {
        Topology topology = runnable(service("""
                left: {type: Client, count: {$get_property: [right, port]}, requirements: [uses: [right, {$remainder: [$node_index, 2]}]]}
                right: {type: Server, count: 2, properties: {port: 3}}
                all:
                  type: Client
                  properties: {note: [$get_property: [SELF, RELATIONSHIP, uses, 1, weight], $get_property: [right, 1, CAPABILITY, service, RELATIONSHIP, 0, SOURCE, zone]]}
                  requirements: [uses: {node: [right, $relationship_index], count: 2, relationship: {properties: {weight: {$product: [7, $relationship_index]}}}}]
                """));
        assertThat(edges(topology))
                .containsExactly("left>right", "left.1>right.1", "left.2>right", "all>right", "all>right.1");
        assertThat(property(topology, "all", "note")).matches("\\[7, ?\"east\"]");
    }

    @Test
    void aCopyOverridesItsOriginalByName() throws Exception {
        Topology topology = runnable(service(
                """
                a: {type: Server}
                b: {type: Server, properties: {zone: west, port: 1}, requirements: [uses: a]}
                c: {copy: b, properties: {port: 2}}
                d: {copy: b, requirements: [uses: {node: c, relationship: second}]}
                """, "relationship_templates: {first: {type: Uses, properties: {weight: 5}}, second: {copy: first}}"));
        assertThat(List.of(property(topology, "c", "zone"), property(topology, "c", "port")))
                .containsExactly("west", "2");
        assertThat(edges(topology)).containsExactly("b>a", "c>a", "d>c");
        assertThat(value(
                        topology,
                        topology.relationship("second")
                                .values()
                                .properties()
                                .get("weight")
                                .value()))
                .isEqualTo("5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a: {type: Server, count: -1}                                    | must be an integer, 0 or more
            a: {type: Server, count: 9223372036854775807}                   | more than 500,000 nodes
            a: {type: Server, count: 0, properties: {port: x}}              | must be an integer
            {a: {type: Server, count: 2}, a.1: {type: Server}}              | another node that is called a.1
            {a: {type: Server}, b: {copy: a}, c: {copy: b}}                 | b is itself a copy
            a: {type: Server, directives: [invent]}                         | unknown directive invent
            a: {type: Server, properties: {port: $relationship_index}}      | only in a relationship
            a: {type: Server, properties: {port: {$get_property: [a, 1, port]}}} | nothing at index 1
            """)
    void aMistakeIsNamed(String nodes, String message) throws Exception {
        assertThat(models.problems(service(nodes))).singleElement().asString().contains(message);
    }
}
