package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** Nodes that stand for many. */
class CompositionTest extends FleetTest {
    private static final String STORE = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            imports: [../parts.yaml]
            topology_template:
              inputs: {setting: {type: string}}
              substitution_mappings:
                node_type: Part
                properties: {setting: [setting]}
                attributes: {address: [url]}
                capabilities: {endpoint: [front, endpoint]}
                requirements: {peer: [disk, peer]}
                interfaces: {Care: {redo: again}}
              node_templates:
                front: {type: Part}
                disk: {type: Part, properties: {setting: {get_input: setting}}}
              groups:
                c: {type: AgentGroupDefinition, members: [disk]}
              workflows:
                again: {steps: {only: {target: disk, activities: [call_operation: Standard.configure]}}}
              outputs:
                url: {value: {concat: ["tcp://", {get_attribute: [front, address]}]}}
            """;

    private static final String WORKERS = """
            tosca_definitions_version: tosca_2_0
            imports: [{profile: "dev.tutti:1.0"}, parts.yaml]
            service_template:
              inputs: {n: {type: integer}}
              node_templates:
                worker: {type: Part, count: {$get_input: n}, properties: {setting: {$concat: [shard, $node_index]}}}
              groups:
                a: {type: AgentGroupDefinition, members: [worker]}
            """;

    @Test
    void aSubstitutedNodeSpansAgentsAndPassesValuesBothWays() {
        app.file("store/store.yaml", STORE)
                .node("log", "a")
                .node(
                        "store",
                        "b",
                        "directives: [substitute]",
                        "requirements: [peer: log]",
                        "properties: {setting: {get_attribute: [log, address]}}")
                .client("web", "a", "store");
        app.deploy().ok();
        assertThat(app.events())
                .containsSubsequence("log start", "store.disk configure log:1", "store.disk start", "web create v1")
                .contains("web configure tcp://store.front:1");
        assertThat(app.operationsOf("store")).isEmpty();
        assertThat(app.status().get("nodes").column("name", "agent"))
                .containsAllEntriesOf(Map.of("store.front", "b@dev", "store.disk", "c@dev"));

        app.forgetEvents().run("invoke", "store", "Care.redo").ok();
        assertThat(app.operations()).containsExactly("store.disk configure");

        app.run("undeploy", "--yes").ok();
        assertThat(app.operations()).containsSubsequence("web delete", "store.disk stop", "log stop");
    }

    @Test
    void scalingTouchesOnlyTheNodesThatComeOrGo() {
        app.file("workers.yaml", WORKERS);
        scaleTo(1);
        assertThat(app.events()).containsExactly("worker create v1", "worker configure shard0", "worker start");
        scaleTo(3);
        assertThat(app.events()).hasSize(6).contains("worker.1 configure shard1", "worker.2 configure shard2");
        scaleTo(2);
        assertThat(app.operations()).containsExactly("worker.2 stop", "worker.2 delete");
    }

    private void scaleTo(int count) {
        app.forgetEvents();
        FLEET.tutti("deploy", app.model.resolve("workers.yaml"), "--name", app.id, "--input", "n=" + count, "--yes")
                .ok();
    }
}
