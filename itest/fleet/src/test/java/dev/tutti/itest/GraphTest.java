package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GraphTest extends OfflineTest {
    private Path model;

    @BeforeEach
    void writeAModelWithAwkwardNames() throws IOException {
        model = write("app.yaml", SIMPLE + """
                topology_template:
                  node_templates:
                    end: {type: Compute}
                    '"]<b>&\\N': {type: SoftwareComponent, requirements: [host: end, dependency: _web_app_]}
                    _web_app_: {type: Root}
                  groups:
                    edge: {type: AgentGroupDefinition, members: [end]}
                """);
    }

    @Test
    void mermaidShowsEachAgentsNodesAndNamesStayText() {
        assertThat(tutti("graph", model).ok().out()).isEqualTo("""
                flowchart BT
                  subgraph a1["edge"]
                    n0["end<br>tosca.nodes.Compute"]
                    n1["#34;#93;#60;b#62;#38;#92;N<br>tosca.nodes.SoftwareComponent"]
                  end
                  n2["#95;web_app#95;<br>tosca.nodes.Root"]
                  n1 -->|"host"| n0
                  n1 -.->|"dependency"| n2
                """);
    }

    @Test
    void dotShowsTheSame() {
        assertThat(tutti("graph", model, "--format", "dot").ok().out())
                .startsWith("digraph {")
                .endsWith("""
                          subgraph cluster_1 {
                            label="edge"
                            n0 [label="end\\ntosca.nodes.Compute"]
                            n1 [label="\\"]<b>&amp;\\\\N\\ntosca.nodes.SoftwareComponent"]
                          }
                          n2 [label="_web_app_\\ntosca.nodes.Root"]
                          n1 -> n0 [label="host"]
                          n1 -> n2 [label="dependency", style=dashed]
                        }
                        """);
    }

    @Test
    void nodesInNoGroupGoToTheAgentThatIsGiven() {
        assertThat(tutti("graph", model, "--agent", "rest", "--json")
                        .ok()
                        .json()
                        .get("nodes")
                        .column("name", "agent"))
                .containsEntry("end", "edge")
                .containsEntry("_web_app_", "rest");
    }
}
