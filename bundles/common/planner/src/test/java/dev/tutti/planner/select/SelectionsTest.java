package dev.tutti.planner.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.planner.Topologies;
import dev.tutti.planner.split.Split;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SelectionsTest {
    @TempDir
    Path folder;

    /** Binds a model while another deployment runs one node of this type, on the agent a. */
    private Topology bind(String offered, String model) throws Exception {
        Topology provider = Topologies.of(folder, "node_templates: {theirs: {type: " + offered + "}}");
        var offer = new Offer(
                "provider",
                "a",
                "theirs",
                provider.node("theirs"),
                Units.ofAll(provider).expansion());
        return Selections.bind(Topologies.of(folder, model), List.of(offer), Map.of());
    }

    @Test
    void aSelectedComputesAddressComesFromItsGateway() throws Exception {
        Split split = Topologies.split(bind("Compute", """
                node_templates:
                  box: {type: Compute, directives: [select]}
                  user:
                    type: Root
                    interfaces: {Standard: {start: {implementation: cool.sh, inputs: {AT: {get_attribute: [box, private_address]}}}}}
                groups: {b: {type: AgentGroupDefinition, members: [user]}}
                """));

        var address = new Slot(Slot.Owner.NODE, "box", "", true, "private_address");
        assertThat(split.subgraphs().get("b").terms().exchanges().get("a").reads())
                .containsExactly(address);
    }

    @Test
    void aTriggerOnASelectedNodesEventsIsRefused() {
        assertThatThrownBy(() -> bind("Tended", """
                node_templates: {boiler: {type: Tended, directives: [select]}, fan: {type: Tended}}
                policies:
                  - cooling:
                      type: tosca.policies.Root
                      targets: [boiler, fan]
                      triggers: {hot: {event: Care.reading, action: [call_operation: Care.cool]}}
                """))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContaining("the events of 'boiler' stay in its own deployment");
    }
}
