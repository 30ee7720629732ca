package dev.tutti.tosca;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputsTest {
    private static final String MODEL = Models.SIMPLE + """
            topology_template:
              inputs:
                name: {type: string}
                port: {type: PortDef, default: 1}
                tags: {type: list, entry_schema: string, required: false}
                protocol: {required: false}
              node_templates:
                db:
                  type: Database
                  properties: {name: {concat: [db-, get_input: name]}, port: {get_input: port}}
                  capabilities: {database_endpoint: {properties: {protocol: {get_input: protocol}}}}
            """;

    private Models models;

    @BeforeEach
    void makeAFolder(@TempDir Path folder) {
        models = new Models(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"007", "no", "", "$(touch x); \"", "{get_input: port}", " a: [\n"})
    void aStringStaysAsItWasTyped(String text) throws Exception {
        Topology topology = models.read(MODEL, typed(Map.of("name", text)));
        assertThat(topology.node("db").values().properties().get("name").value())
                .isEqualTo(new Value.Text("db-" + text));
    }

    @Test
    void typedBeatsFileBeatsEarlierAndDefaultsAreNotGiven() throws Exception {
        Path file = models.write("inputs.json", "{\"name\": \"file\", \"protocol\": \"file\"}");
        Value old = new Value.Text("earlier");
        Inputs inputs = new Inputs(
                Map.of("name", "typed", "tags", "[a, '1']"),
                file,
                Map.of("name", old, "protocol", old, "gone", old),
                true);
        try (Model model = Models.READER.read(models.write("model.yaml", MODEL), inputs)) {
            assertThat(new Value.Entries(model.givenInputs()).json())
                    .isEqualTo("{\"name\":\"typed\",\"tags\":[\"a\",\"1\"],\"protocol\":\"file\"}");
        }
    }

    @Test
    void aNumberThatReachesAValueWithNoTypeFromElsewhereStaysThatNumber() throws Exception {
        Map<String, Value> earlier = Map.of(
                "whole", new Value.Whole(80),
                "part", new Value.Decimal(1.5),
                "list", new Value.Items(List.of(new Value.Whole(7))));
        Topology topology = models.read(Models.SIMPLE + """
                topology_template:
                  inputs: {whole: {required: true}, part: {required: true}, list: {type: list}}
                  node_templates: {a: {type: tosca.nodes.Root}}
                  outputs:
                    whole: {value: {get_input: whole}}
                    part: {value: {get_input: part}}
                    list: {value: {get_input: list}}
                """, new Inputs(Map.of(), null, earlier, true));
        earlier.forEach((name, value) ->
                assertThat(topology.outputs().get(name).value()).isEqualTo(value));
    }

    @Test
    void anInputWithNoValueStaysAReferenceUntilInputsAreComplete() throws Exception {
        Slot protocol = new Slot(Slot.Owner.CAPABILITY, "db", "database_endpoint", false, "protocol");
        assertThat(models.read(MODEL).parameter(protocol).value()).isInstanceOf(Reference.Input.class);
        assertThat(models.read(MODEL, typed(Map.of("name", "x")))
                        .parameter(protocol)
                        .value())
                .isEqualTo(new Value.Text("tcp"));
    }

    @Test
    void eachBadInputIsToldOnce() throws Exception {
        assertThat(models.problems(models.write("model.yaml", MODEL), typed(Map.of("port", "70000", "nmae", "x"))))
                .satisfiesExactly(
                        unknown -> assertThat(unknown).endsWith("no input nmae; did you mean name?"),
                        missing -> assertThat(missing).endsWith("pass --input name=..."),
                        invalid -> assertThat(invalid)
                                .contains("input port is 70000, but must meet in_range: [1, 65535]"));
    }

    private static Inputs typed(Map<String, String> values) {
        return new Inputs(values, null, Map.of(), true);
    }
}
