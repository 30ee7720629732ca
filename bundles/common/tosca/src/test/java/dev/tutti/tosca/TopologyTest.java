package dev.tutti.tosca;

import static dev.tutti.tosca.Models.SIMPLE;
import static dev.tutti.tosca.Models.TOSCA_2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
    private Models models;
    private Topology shop;

    @BeforeEach
    void readTheShop(@TempDir Path folder) throws Exception {
        models = new Models(folder);
        shop = models.read(Models.shop());
    }

    @Test
    void aShortNameGivesTheFullLineage() {
        assertThat(shop.node("server").type())
                .isEqualTo(Type.of("tosca.nodes.Compute", "tosca.nodes.Abstract.Compute", "tosca.nodes.Root"));
        assertThat(shop.node("server").values().attributes().get("tosca_id").value())
                .isEqualTo(new Value.Text("server"));
    }

    @ParameterizedTest
    @CsvSource({
        "own, app.port", "throughHost, server.os.distribution", "throughRequirement, db.port",
        "throughCapability, db.database_endpoint.protocol", "secondOfOneName, db.name",
                "ofRelationship, link.credential",
        "twoHostsUp, server.private_address", "reflected, app.port", "output, db.Standard.create.id"
    })
    void everyWayToAValueEndsInASlotThatExists(String input, String slot) {
        Reference.Read read =
                (Reference.Read) operation("app", "create").inputs().get(input);
        assertThat(read.slot()).hasToString(slot);
        assertThat(shop.parameter(read.slot())).isNotNull();
    }

    @Test
    void aPropertyReadAsAnAttributeStartsAsThatProperty() {
        Parameter port = shop.node("app").values().attributes().get("port");
        assertThat(port.kind()).isEqualTo(Kind.INTEGER);
        assertThat(((Reference.Read) port.value()).slot())
                .isEqualTo(new Slot(Slot.Owner.NODE, "app", "", false, "port"));
    }

    @Test
    void readingAnOperationsOutputMapsIt() {
        assertThat(operation("db", "create").outputs())
                .containsExactly(Map.entry("id", new Slot(Slot.Owner.NODE, "db", "", true, "Standard.create.id")));
    }

    @Test
    void relationshipsAreNamedForTheirTemplateOrRequirement() {
        assertThat(shop.relationships())
                .containsOnlyKeys("dbms.host", "db.host", "app.host", "link", "app.dependency", "app.dependency.2");
        Relationship link = shop.relationship("link");
        assertThat(link.capability()).isEqualTo("database_endpoint");
        assertThat(link.values().properties().get("credential").value())
                .isEqualTo(Value.fromJson("{\"token_type\":\"password\",\"token\":\"$ecret\"}"));
        assertThat(link.interfaces()
                        .get("Configure")
                        .operations()
                        .get("add_source")
                        .inputs()
                        .values())
                .extracting(each -> ((Reference.Read) each).slot().toString())
                .containsExactly("app.port", "db.name");
    }

    @Test
    void anOperationGathersWhatItsTypeAndTemplateSay() {
        Operation start = operation("app", "start");
        assertThat(start.primary().file()).isEqualTo("bin/run.py");
        assertThat(start.primary().type().name()).isEqualTo("tosca.artifacts.Implementation.Python");
        assertThat(start.timeout()).hasSeconds(30);
        assertThat(start.inputs())
                .containsEntry("mode", new Value.Text("fast"))
                .containsEntry("level", new Value.Whole(2));
        assertThat(start.dependencies())
                .singleElement()
                .extracting(Artifact::type)
                .isNull();
        assertThat(shop.node("app").interfaces().get("Standard").operations()).containsOnlyKeys("create", "start");
    }

    @Test
    void toscaPathsCrossRelationshipsInBothDirections() throws Exception {
        Topology topology = models.read(TOSCA_2 + """
                imports: [profile: "example:1.0"]
                service_template:
                  node_templates:
                    a: {type: Compute, requirements: [dependency: b, dependency: c]}
                    b: {type: Compute}
                    c: {type: Compute}
                  outputs:
                    all: {value: {$get_attribute: [a, RELATIONSHIP, dependency, ALL, TARGET, tosca_name]}}
                    back: {value: {$get_property: [c, CAPABILITY, feature, RELATIONSHIP, SOURCE, CAPABILITY, os, type]}}
                    mapped: [b, public_address]
                """);
        assertThat(topology.outputs().values().stream().flatMap(output -> output.value().references().stream()))
                .extracting(each -> ((Reference.Read) each).slot().toString())
                .containsExactly("b.tosca_name", "c.tosca_name", "a.os.type", "b.public_address");
    }

    @Test
    @Timeout(60)
    void aLongChainOfHostsAndPropertiesNeedsNoDeepStack() throws Exception {
        StringBuilder model = new StringBuilder(SIMPLE + """
                node_types:
                  Layer:
                    properties: {below: {type: string}, address: {type: string}}
                    capabilities: {host: Container}
                    requirements: [host: {capability: Container, relationship: HostedOn}]
                topology_template:
                  node_templates:
                """);
        int length = 20_000;
        for (int i = 0; i < length; i++) {
            model.append(
                    "    n%d: {type: Layer, requirements: [host: n%d], properties: {below: {get_property: [SELF, host, %s]}, address: {get_attribute: [HOST, public_address]}}}\n"
                            .formatted(i, i + 1, i + 1 < length ? "below" : "name"));
        }
        Topology chain = models.read(model + "    n" + length + ": {type: Compute}\n");
        Reference.Read address = (Reference.Read)
                chain.node("n0").values().properties().get("address").value();
        assertThat(address.slot().entity()).isEqualTo("n" + length);
    }

    private Operation operation(String node, String name) {
        return shop.node(node).interfaces().get("Standard").operations().get(name);
    }
}
