package dev.tutti.tosca;

import static dev.tutti.tosca.Models.SIMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Topology;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubstitutionTest extends GraphTest {
    private static final String TOP =
            service("""
            log: {type: Server}
            db:
              type: Cluster
              directives: [substitute]
              properties: {port: 2, zone: {$get_attribute: [log, address]}}
              capabilities: {service: {properties: {slots: 7}}}
              requirements: [uses: log]
            app: {type: Client, requirements: [uses: db]}
            """, "workflows: {night: {steps: {s: {target: db, activities: [call_operation: Care.backup]}}}}");

    private static final String CLUSTER = service("""
            front: {type: Server, properties: {zone: {$get_input: zone}, port: {$get_input: slots}}}
            back: {type: Server, count: {$get_input: size}, interfaces: {Care: {operations: {backup: backup.sh}}}}
            """, """
            inputs: {size: {type: integer}, zone: {type: string}, slots: {type: integer}}
            outputs: {address: {value: {$get_attribute: [front, address]}}}
            policies: [rule: {type: Rule}]
            workflows:
              save: {steps: {s: {target: front, activities: [inline: each]}}}
              each: {steps: {s: {target: back, activities: [call_operation: Care.backup]}}}
            substitution_mappings:
              node_type: Cluster
              properties: {port: size, zone: zone, [CAPABILITY, service, slots]: slots}
              attributes: {address: address, [CAPABILITY, service, url]: address}
              capabilities: {service: [front, service]}
              requirements: [uses: [back, uses]]
              interfaces: {Care: {backup: save}}
            """);

    private static String forCluster(String nodes, String mappings) {
        return service(nodes, "substitution_mappings: {node_type: Cluster, " + mappings + "}");
    }

    @Test
    void oneNodeBecomesAServiceOfMany() throws Exception {
        models.write("parts/cluster.yaml", CLUSTER.replace("types.yaml", "../types.yaml"));
        Topology topology = runnable(TOP);
        assertThat(edges(topology))
                .containsExactlyInAnyOrder(
                        "db>log",
                        "app>db.front",
                        "app>db",
                        "db.back>log",
                        "db.back.1>log",
                        "db>db.front",
                        "db>db.back",
                        "db>db.back.1");
        assertThat(property(topology, "db.front", "port")).isEqualTo("7");
        assertThat(reads(topology.node("db.front")
                        .values()
                        .properties()
                        .get("zone")
                        .value()))
                .containsExactly("db.zone");
        assertThat(reads(
                        topology.node("db").values().attributes().get("address").value()))
                .containsExactly("db.front.address");
        assertThat(reads(topology.node("db")
                        .capabilities()
                        .get("service")
                        .values()
                        .attributes()
                        .get("url")
                        .value()))
                .containsExactly("db.front.address");
        assertThat(topology.node("db.back")
                        .interfaces()
                        .get("Care")
                        .operations()
                        .get("backup")
                        .primary()
                        .file())
                .isEqualTo("parts/backup.sh");
        assertThat(topology.policies().get(0).targets()).containsExactly("db.front", "db.back", "db.back.1");
        assertThat(topology.workflows().get("night").inlined()).containsExactly("db.Care.backup");
        assertThat(topology.workflows().get("db.Care.backup").inlined()).containsExactly("db.each");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            create | a: {target: db, activities: [call_operation: Standard.create, set_state: created, call_operation: Standard.start]} |
            create | a: {target: db, activities: [delegate: deploy], on_success: [b]}, b: {target: app, activities: [delegate: deploy]} |
            delete | a: {target: app, activities: [delegate: undeploy], on_success: [b]}, b: {target: db, activities: [call_operation: Standard.stop]} |
            create | a: {target: app, activities: [delegate: deploy], on_success: [b]}, b: {target: db, activities: [delegate: deploy]} | the order after its step a
            create | a: {target: db, activities: [call_operation: Standard.start, call_operation: Standard.create]} | its step a
            create | a: {target: db, activities: [call_operation: {operation: Standard.create, inputs: {X: 1}}]} | its step a
            start  | a: {target: db, activities: [call_operation: Standard.stop]} | its step a
            start  | a: {target: db, filter: [state: [equal: initial]], activities: [delegate: deploy]} | its step a
            stop   | a: {target: db, activities: [call_operation: Care.backup]} | its step a
            """)
    void aMappedLifecycleOperationCannotRunIfAnyOfItsWorkflowWouldBeLost(String operation, String steps, String lost)
            throws Exception {
        models.write("inner.yaml", SIMPLE + """
                interface_types: {Care: {operations: {backup: {}}}}
                node_types:
                  Part: {interfaces: {Standard: {create: a.sh, start: a.sh, stop: a.sh}, Care: {type: Care, backup: a.sh}}}
                topology_template:
                  substitution_mappings: {node_type: Compute, interfaces: {Standard: {%s: flow}}}
                  node_templates: {db: {type: Part}, app: {type: Part, requirements: [dependency: db]}}
                  workflows: {flow: {steps: {%s}}}
                """.formatted(operation, steps));

        List<String> refusals = models.refusals(
                SIMPLE + "topology_template: {node_templates: {n: {type: Compute, directives: [substitute]}}}");

        if (lost == null) {
            assertThat(refusals).isEmpty();
        } else {
            assertThat(refusals)
                    .singleElement()
                    .asString()
                    .startsWith("inner.yaml:6:")
                    .contains(lost + " would be lost");
        }
    }

    @Test
    void anOperationsInputIsHeldToTheConstraintsOfItsWorkflow() throws Exception {
        models.write(
                "cluster.yaml",
                CLUSTER.replace(
                        "save: {",
                        "save: {inputs: {copies: {type: integer, validation: {$less_than: [$value, 3]}}}, "));
        String top = TOP.replace(
                "directives:",
                "interfaces: {Care: {operations: {backup: {inputs: {copies: COPIES}}}}}\n      directives:");

        assertThat(runnable(top.replace("COPIES", "2"))
                        .workflows()
                        .get("db.Care.backup")
                        .validations())
                .containsOnlyKeys("copies");
        assertThat(obstacles(top.replace("COPIES", "3")))
                .singleElement()
                .asString()
                .contains("input copies of Care.backup");
    }

    @Test
    void aFilterPicksAmongTemplatesWhichMayNest() throws Exception {
        models.write("any.yaml", forCluster("leaf: {type: Server}", "capabilities: {service: [leaf, service]}"));
        models.write(
                "west.yaml",
                forCluster(
                        "half: {type: Cluster, directives: [substitute]}",
                        "capabilities: {service: [half, service]}, substitution_filter: {$equal: [$get_property: [SELF, zone], west]}"));
        Topology topology = runnable(service("""
                first: {type: Server}
                db: {type: Cluster, directives: [substitute], properties: {zone: west}, requirements: [uses: first]}
                app: {type: Client, requirements: [uses: db]}
                """));
        assertThat(topology.nodes()).containsOnlyKeys("first", "db", "app", "db.half", "db.half.leaf");
        assertThat(edges(topology)).contains("app>db.half.leaf", "app>db", "db.half.leaf>first");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            uses: [a, uses]                                  | db.a>s db.a>s.1 db.a>s.2
            uses: [a, uses], [uses, UNBOUNDED]: [b, uses]    | db.a>s db.b>s.1 db.b>s.2
            [uses, 1]: [[a, uses], [b, loose]]               | db.a>s db.b>s
            [uses, 2]: [a, uses], uses: any                  | db.a>s db.a>s.1 db.c>s.2
            """)
    void targetsAreHandedOutInOrder(String mappings, String expected) throws Exception {
        models.write(
                "cluster.yaml",
                forCluster(
                        "a: {type: Client}\nb: {type: Client}\nc: {type: Client, requirements: [uses: any]}\nany: {type: Server, directives: [select]}",
                        "requirements: [" + mappings + "]"));
        Topology topology = runnable(
                service(
                        "s: {type: Server, count: 3}\ndb: {type: Cluster, directives: [substitute], requirements: [uses: {node: s, count: 3}]}"));
        assertThat(topology.relationships().values())
                .filteredOn(each -> !each.requirement().startsWith("substitution")
                        && each.source().startsWith("db.")
                        && !each.target().equals("db.any"))
                .map(each -> each.source() + ">" + each.target())
                .containsExactly(expected.split(" ", -1));
    }

    @Test
    void withNoTemplateItIsValidAndCannotRunUnlessItMayBeCreated() throws Exception {
        assertThat(obstacles(TOP)).singleElement().asString().contains("no template fits");
        assertThat(obstacles(TOP.replace("[substitute]", "[substitute, create]")))
                .isEmpty();
    }

    @Test
    void aMistakeInATemplateMakesInvalidOnlyTheModelThatItBelongsTo() throws Exception {
        models.write("cluster.yaml", forCluster("a: {type: Nope}", ""));
        assertThat(obstacles(TOP)).singleElement().asString().contains("unknown node type Nope");
        Path importing = models.write("model.yaml", TOP.replace("[types.yaml]", "[types.yaml, cluster.yaml]"));
        assertThat(models.problems(importing, Inputs.NONE))
                .singleElement()
                .asString()
                .startsWith("cluster.yaml:5");
    }

    @Test
    void aTemplateOnTheProfilePathIsFoundWithItsFiles() throws Exception {
        models.write("cluster.yaml", CLUSTER);
        models.write("app/types.yaml", Models.TOSCA_2 + TYPES);
        try (Model model = new ModelReader(List.of(), List.of(models.folder()))
                .read(models.write("app/top.yaml", TOP), Inputs.NONE)) {
            String file = model.topology()
                    .node("db.back")
                    .interfaces()
                    .get("Care")
                    .operations()
                    .get("backup")
                    .primary()
                    .file();
            assertThat(model.rootOf(file).resolve(model.pathOf(file)))
                    .isEqualTo(models.folder().resolve("backup.sh"));
        }
    }

    @Test
    void nestingHasALimit() throws Exception {
        models.write(
                "cluster.yaml",
                forCluster("a: {type: Cluster, directives: [substitute]}", "substitution_filter: true"));
        assertThat(obstacles(TOP)).singleElement().asString().contains("nested more than 16 deep");
    }

    @Test
    void beforeVersion13AnImportedTemplateNeedsNoDirectiveAndMapsByName() throws Exception {
        String version = SIMPLE.replace("1_3", "1_0");
        models.write("db.yaml", version + """
                topology_template:
                  inputs: {name: {type: string}}
                  substitution_mappings: {node_type: tosca.nodes.Database, capabilities: {feature: [real, feature]}}
                  node_templates:
                    real: {type: Database, properties: {name: {get_input: name}}}
                """);
        String top = "topology_template: {node_templates: {db: {type: Database, properties: {name: shop}}}}";
        assertThat(property(runnable(version + "imports: [db.yaml]\n" + top), "db.real", "name"))
                .isEqualTo("shop");
        assertThat(runnable(version + top).nodes()).containsOnlyKeys("db");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            port: size,                   | prot: size,                  | has no property prot
            port: size,                   | ''                           | no property is mapped to the required input size
            size: {type: integer}         | size: {type: list}           | give them the same type
            {address: address,            | {address: adress,            | nothing among the outputs called adress
            [front, service]              | [front, servant]             | has no capability servant
            [back, uses]                  | [bag, uses]                  | there is no node template bag
            [back, uses]                  | back                         | back is not selectable
            {backup: save}                | {backup: safe}               | there is no workflow safe
            {backup: save}                | {restore: save}              | has no operation restore
            [CAPABILITY, service, slots]  | [CAPABILITY, slots]          | leads to no value
            """)
    void aMistakeInAMappingIsNamed(String right, String wrong, String message) throws Exception {
        assertThat(models.problems(CLUSTER.replace(right, wrong)))
                .singleElement()
                .asString()
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource({"deploy, db, app, false", "deploy, app, db, true", "undeploy, app, db, false", "undeploy, db, app, true"
    })
    void aTemplatesOwnDeployWorkflowCannotRunIfItsOrderWouldBeLost(
            String name, String first, String second, boolean lost) throws Exception {
        models.write("inner.yaml", SIMPLE + """
                topology_template:
                  substitution_mappings: {node_type: Compute}
                  node_templates: {db: {type: tosca.nodes.Root}, app: {type: tosca.nodes.Root, requirements: [dependency: db]}}
                  workflows:
                    %1$s:
                      steps:
                        a: {target: %2$s, activities: [delegate: %1$s], on_success: [b]}
                        b: {target: %3$s, activities: [delegate: %1$s]}
                """.formatted(name, first, second));

        assertThat(models.refusals(
                        SIMPLE + "topology_template: {node_templates: {n: {type: Compute, directives: [substitute]}}}"))
                .hasSize(lost ? 1 : 0)
                .allSatisfy(refusal -> assertThat(refusal)
                        .startsWith("inner.yaml:6:")
                        .contains("the order after its step a would be lost", "rename the workflow"));
    }
}
