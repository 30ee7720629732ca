package dev.tutti.client.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.model.AgentNames;
import dev.tutti.client.model.Source;
import dev.tutti.planner.split.Gauge;
import dev.tutti.planner.split.Placement;
import dev.tutti.planner.split.Split;
import dev.tutti.protocol.document.Report;
import dev.tutti.tosca.Inputs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeValueTest {
    private static final String WANTED = "{\"user\": \"charts\", \"token\": \"hunter2\"}";
    private static final String ACTUAL = "{\"user\": \"other\", \"token\": \"swordfish\"}";

    @TempDir
    Path folder;

    private static Account reporting(Map<String, String> values) {
        Map<String, Report.Fact> facts = new HashMap<>();
        values.forEach((name, json) -> facts.put(name, new Report.Fact(1, json)));
        return new Account(1, Map.of(), null, facts);
    }

    private static void assertShowsAllButTheTokens(NodeValue value) {
        assertThat(value.toString()).contains("charts", "other").doesNotContain("hunter2", "swordfish");
        assertThat(value.differs()).isTrue();
    }

    @Test
    void theOwnerSeesNoTokenInWhatIsWantedOrWhatIsSo() throws Exception {
        Files.writeString(folder.resolve("grant.sh"), "");
        Path model = Files.writeString(folder.resolve("service.yaml"), """
                tosca_definitions_version: tosca_simple_yaml_1_3
                node_types:
                  Account:
                    properties: {login: {type: tosca.datatypes.Credential}}
                    attributes: {login: {type: tosca.datatypes.Credential}}
                    interfaces:
                      Standard: {operations: {create: {implementation: grant.sh, outputs: {LOGIN: [SELF, login]}}}}
                topology_template:
                  node_templates:
                    feed: {type: Account, properties: {login: %s}}
                """.formatted(WANTED));
        try (Source source = Source.read(model, List.of(), Inputs.NONE)) {
            Gauge gauge = Split.of(
                            source.topology(), new Placement.Agents("a", new AgentNames("dev")), source.digests())
                    .gauges()
                    .get("a")
                    .get(0);
            assertShowsAllButTheTokens(NodeValue.of(gauge, reporting(Map.of(gauge.signal(), ACTUAL))));
        }
    }

    @Test
    void norDoesTheHostWhichPassesOverWhatItCannotRead() {
        Account account = reporting(Map.of(
                Report.GAUGE + "login",
                "[\"feed\", \"login\", " + WANTED + "]",
                "login",
                ACTUAL,
                Report.GAUGE + "short",
                "[1]",
                Report.GAUGE + "broken",
                "[{"));
        assertThat(NodeValue.toldBy(account)).singleElement().satisfies(NodeValueTest::assertShowsAllButTheTokens);
    }
}
