package dev.tutti.planner.split;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VisibilityTest {
    private static final String TYPES = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            interface_types:
              Admin: {derived_from: tosca.interfaces.Root, operations: {poke: {}, mend: {}}, notifications: {alarm: {}}}
            policy_types:
              Reacting: {derived_from: tosca.policies.Root, properties: {remark: {type: string, default: UNSHOWN}}}
            node_types:
              Service: {derived_from: tosca.nodes.Root, properties: {value: {type: string, default: UNSHOWN}}}
              Part:
                derived_from: tosca.nodes.Root
                properties: {value: {type: string, default: plain}}
                attributes: {made: {type: string}, copy: {type: string, required: false}}
                capabilities: {endpoint: tosca.capabilities.Endpoint}
                interfaces:
                  Standard:
                    create: {implementation: part.sh, outputs: {made: [SELF, made]}, inputs: {IN: {type: string, value: {get_property: [SELF, value]}}}}
                  Admin: {type: Admin, operations: {poke: part.sh}, notifications: {alarm: {implementation: part.sh}}}
            topology_template:
            """;
    private static final String MODEL = TYPES + """
              node_templates:
                vault: {type: Part, properties: {value: UNSHOWN}, capabilities: {endpoint: {properties: {url_path: UNSHOWN}}}}
                cloud: {type: Service}
                relay: {type: Part, properties: {value: {concat: [at, {get_property: [vault, value]}]}}}
                mine: {type: Part, requirements: [dependency: vault]}
                guest: {type: Part, interfaces: {Admin: {mend: part.sh}}, properties: {value: %s}}
              groups:
                a: {type: AgentGroupDefinition, members: [mine]}
                b@east: {type: AgentGroupDefinition, members: [vault, relay]}
                c@west: {type: AgentGroupDefinition, members: [guest]}
            """;
    private static final String SHOW =
            "policies: [show: {type: tutti.policies.Visibility, targets: [%s], properties: {values: [%s], to: [%s]}}]";

    @TempDir
    Path folder;

    private Topology model(String guestsValue, String rest) throws IOException, InvalidModelException {
        return Rehearsal.read(folder, MODEL.formatted(guestsValue) + rest.indent(2));
    }

    private String problems(String guestsValue, String rest) throws IOException, InvalidModelException {
        return StrategiesTest.problems(model(guestsValue, rest), Strategy.DEFAULT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {get_property: [vault, value]}                  | vault | value             | west   |
            {get_property: [vault, value]}                  | vault | value             | c@west |
            {get_property: [vault, endpoint, url_path]}     | vault | url_path          | west   |
            {get_property: [vault, value]}                  | vault | value             | a      | c@west may not read vault.value, a
            {get_property: [vault, endpoint, url_path]}     | vault | value             | west   | values: [endpoint.url_path], to: [west]
            {get_attribute: [vault, made]}                  | vault | value             | west   | values: [made], to: [west]
            {get_property: [relay, value]}                  | relay | value             | west   | relay.value, which is made of vault.value
            {get_property: [cloud, value]}                  | vault | value             | west   | targets: [cloud]
            {token: [{get_property: [vault, value]}, x, 9]} | relay | value             | west   | may not read vault.value
            plain                                           | vault | valeu             | west   | has a value 'valeu'
            plain                                           | vault | value             | wets   | 'wets' is no organisation or agent of this deployment, which has east, home, west
            """)
    void aReadNeedsAPolicyThatNamesTheValueAndTheReader(
            String value, String target, String values, String to, String problem) throws Exception {
        String problems = problems(value, SHOW.formatted(target, values, to));

        if (problem == null) {
            assertThat(problems).isEmpty();
        } else {
            assertThat(problems)
                    .contains(problem)
                    .matches(".*model.yaml:\\d+:\\d+: .*")
                    .doesNotContain("UNSHOWN");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            outputs: {o: {value: {get_attribute: [vault, made]}}}  | the operators who deploy this may not read vault.made
            outputs: {o: {value: {get_property: [relay, value]}}}  | made of vault.value
            workflows: {w: {steps: {s: {target: mine, activities: [call_operation: {operation: Admin.poke, inputs: {X: {get_property: [vault, value]}}}]}}}}  | a may not read vault.value
            workflows: {w: {steps: {s: {target: vault, activities: [call_operation: {operation: Admin.poke, inputs: {X: {get_attribute: [vault, made]}}}]}}}} | cannot ask another organisation for vault.made
            workflows: {w: {steps: {s: {target: vault, filter: [made: [equal: x]], activities: [call_operation: Admin.poke]}}}}                               | cannot ask another organisation for vault.made
            policies: [p: {type: Reacting, targets: [guest], triggers: {t: {event: Admin.alarm, action: [call_operation: {operation: Admin.poke, inputs: {X: {get_property: [vault, value]}}}]}}}] | c@west may not read vault.value
            """)
    void outputsWorkflowsAndTriggersAreReadersToo(String section, String problem) throws Exception {
        assertThat(problems("plain", section)).contains(problem);
    }

    @Test
    void anEventOfAnotherOrganisationNeedsAPolicyAndBringsNothingElseAlong() throws Exception {
        String reacting = """
                policies:
                  - p:
                      type: Reacting
                      targets: [guest]
                      triggers: {t: {event: Admin.alarm, target_filter: {node: vault}, action: [call_operation: Admin.mend]}}
                """;
        String problem = problems("plain", reacting);
        assertThat(problem).contains("c@west may not read vault.events.p.t");

        var fleet = new Rehearsal(folder);
        fleet.deploy(
                model("plain", reacting + "  - q: " + problem.substring(problem.indexOf("{type"))),
                Strategy.SEPARATED_NETWORK);

        assertThat(fleet.receivedBy("c@west")).contains("events.p.t").doesNotContain("UNSHOWN", "vault");
    }

    @Test
    void aStrategyThatCopiesAPropertyReadsIt() throws Exception {
        Topology model = model("plain", "");

        assertThat(StrategiesTest.problems(model, Strategy.SEPARATED)).isEmpty();
        assertThat(StrategiesTest.problems(model, Strategy.PROXY_REPLACEMENT))
                .contains("proxy-replacement would give a what", "vault.value")
                .hasLineCount(1);
        assertThat(StrategiesTest.problems(model, Strategy.FULL))
                .contains("give c@west what", "cloud.value", "relay.value");
    }

    @Test
    void aValueThatIsNeededBeforeAnythingRunsCannotComeByMessage() throws Exception {
        String text =
                MODEL.replace("{value: %s}", "{value: plain}, attributes: {made: {get_property: [vault, value]}}");
        Topology model = Rehearsal.read(
                folder, text + SHOW.formatted("vault", "value", "west").indent(2));

        assertThat(StrategiesTest.problems(model, Strategy.DEFAULT)).isEmpty();
        assertThat(StrategiesTest.problems(model, Strategy.SEPARATED_NETWORK))
                .contains("has to be known before anything runs");
    }

    @Test
    void aWorkflowCannotCallARelationshipAtATargetThatIsNotToldItsName() throws Exception {
        String text = MODEL.formatted("plain")
                        .replace(
                                "dependency: vault",
                                "dependency: {node: vault, relationship: {interfaces: {Configure: {add_source: part.sh}}}}")
                + "  workflows: {w: {steps: {s: {target: mine, target_relationship: dependency, activities: [call_operation: Configure.add_source]}}}}";
        Topology model = Rehearsal.read(folder, text);

        assertThat(StrategiesTest.problems(model, Strategy.DEFAULT)).isEmpty();
        assertThat(StrategiesTest.problems(model, Strategy.SEPARATED)).contains("does not tell of 'mine.dependency'");
    }

    @Test
    void thePartsOfASubstitutedNodeAreShownThroughIt() throws Exception {
        Files.writeString(folder.resolve("inner.yaml"), TYPES + """
                  substitution_mappings: {node_type: Part, attributes: {copy: [result]}}
                  node_templates: {core: {type: Service}}
                  outputs: {result: {value: {get_property: [core, value]}}}
                """);
        String text = MODEL.formatted("{get_attribute: [whole, copy]}")
                .replace("cloud: {type: Service}", "whole: {type: Part, directives: [substitute]}")
                .replace("[vault, relay]", "[vault, relay, whole]");

        assertThat(StrategiesTest.problems(Rehearsal.read(folder, text), Strategy.DEFAULT))
                .contains("targets: [whole], properties: {values: [core.value]");
        assertThat(StrategiesTest.problems(
                        Rehearsal.read(
                                folder,
                                text
                                        + SHOW.formatted("whole", "copy, core.value", "west")
                                                .indent(2)),
                        Strategy.DEFAULT))
                .isEmpty();
    }
}
