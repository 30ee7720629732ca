package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A balancer on edge, in front of the autoscaled instances of web. */
@Tag("fleet")
class ReplicasTest {
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            imports: [parts.yaml]
            topology_template:
              node_templates:
                site:
                  type: Part
                  interfaces: {Standard: {start: {implementation: serve.sh, outputs: {address: [SELF, address]}}}}
                  requirements:
                    - peer:
                        node: db
                        relationship:
                          type: ConnectsTo
                          interfaces:
                            Configure:
                              add_source: &each {implementation: tell.sh, inputs: {V: {get_attribute: [SOURCE, address]}}}
                              remove_source: *each
                db: {type: Part}
                balancer:
                  type: Part
                  requirements:
                    - peer:
                        node: site
                        relationship:
                          type: ConnectsTo
                          interfaces:
                            Configure:
                              add_target: &all {implementation: tell.sh, inputs: {V_FILE: {get_attribute: [TARGET, ALL, address]}}}
                              remove_target: *all
              groups:
                web: {type: AgentGroupDefinition, members: [site], properties: {retire_after: 8}}
                edge: {type: AgentGroupDefinition, members: [db, balancer]}
              outputs:
                sites: {value: {get_attribute: [site, ALL, address]}}
            """;
    private static final String TELL = """
            echo "$TUTTI_NODE ${TUTTI_OPERATION%% *}" $(cat "$TUTTI_ADDED" "$TUTTI_REMOVED") of $(cat "$TUTTI_PRESENT") \\
              "${V-$(cat "$V_FILE")}" >> STAGE/events
            """;

    @Test
    @Tag("slow")
    void peersAndOperatorsSeeInstancesComeWithNoOperatorAndGoWhenSilentOrRetired(@TempDir Path folder)
            throws IOException {
        try (var fleet = new LocalFleet("edge,web")) {
            App app = new App(fleet, folder)
                    .file("service.yaml", MODEL)
                    .file("tell.sh", TELL)
                    .file("serve.sh", "echo address=w$TUTTI_INSTANCE > \"$TUTTI_OUTPUTS\"");
            Path model = app.model.resolve("service.yaml");
            fleet.tutti("deploy", model, "--name", app.id).ok();
            app.forgetEvents();

            fleet.dev("stop", "broker");
            fleet.dev("start", "broker");
            fleet.dev("add", "web");
            expect(
                    app,
                    "balancer add_target web/2@dev of web/1@dev web/2@dev [\"w1\",\"w2\"]",
                    "db add_source web/2@dev of web/1@dev web/2@dev w2");
            Await.until(
                    () -> assertThat(app.run("status").ok().out()).contains("web@dev: 2 instances: 2 at revision 1"));
            assertThat(app.run("outputs", "--json").ok().json().get("sites").value())
                    .isEqualTo(List.of("w1", "w2"));

            Path journal = fleet.folderOf("web/1").resolve("state/deployments/" + app.id + "@dev/journal");
            long written = Files.size(journal);
            fleet.kill("web/2");
            expect(
                    app,
                    "balancer remove_target web/2@dev of web/1@dev [\"w1\"]",
                    "db remove_source web/2@dev of web/1@dev w2");
            assertThat(journal).as("heartbeats are not written down").hasSize(written);
            Await.until(() -> assertThat(app.status().get("revisions").column("agent", "instances"))
                    .isEqualTo(Map.of("edge@dev", "1", "web@dev", "1")));

            // The broker still has web/2's report, and gives it to edge again.
            fleet.kill("edge");
            fleet.dev("start", "edge");
            fleet.tutti("wait", app.id, "--require-all").ok();
            assertThat(app.events()).isEmpty();

            fleet.dev("start", "web/2");
            expect(
                    app,
                    "balancer add_target web/2@dev of web/1@dev web/2@dev [\"w1\",\"w2\"]",
                    "db add_source web/2@dev of web/1@dev web/2@dev w2");

            fleet.tutti("agent", "retire", "web/1").ok();
            expect(
                    app,
                    "balancer remove_target web/1@dev of web/2@dev [\"w2\"]",
                    "db remove_source web/1@dev of web/2@dev w1");
        }
    }

    /** All that runs on edge, so its nodes have not been started again. */
    private static void expect(App app, String... events) {
        Await.until(() -> assertThat(app.events().stream().filter(event -> !event.startsWith("site ")))
                .containsExactlyInAnyOrder(events));
        app.forgetEvents();
    }
}
