package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mistakes in device models and in KubeEdge's files, which are found with no fleet. */
@Tag("fleet")
class DeviceDiagnosticsTest {
    private static final String TYPES = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              Room:
                derived_from: tutti.nodes.Device
                properties:
                  target: {type: float, required: false, constraints: [in_range: [5, 30]]}
                attributes:
                  temperature: {type: float}
            """;

    @TempDir
    Path folder;

    private Command.Result run(String text, String... command) throws IOException {
        Path file = Files.writeString(folder.resolve("m.yaml"), text);
        return Command.tutti(
                        folder,
                        Stream.concat(Stream.of(command), Stream.of(file)).toArray())
                .result();
    }

    @Test
    void aWantedValueIsHeldToItsTypeItsRangeAndItsAccess() throws IOException {
        assertThat(run(TYPES + """
                topology_template:
                  node_templates:
                    one: {type: Room, properties: {target: warm}}
                    two: {type: Room, properties: {target: 31}}
                    three: {type: Room, properties: {temperature: 20}}
                """, "validate").exits(1).err())
                .containsPattern("m.yaml:11:44: .*target.* must be a .*warm")
                .containsPattern("m.yaml:12:44: .*in_range: \\[5, 30]")
                .containsPattern("m.yaml:13:38: .*temperature.* read-only");
    }

    @Test
    void whatAGatewayOrAMapperWouldRefuseIsFoundInOneRun() throws IOException {
        assertThat(run(TYPES + """
                      air pressure: {type: float}
                      level: {type: integer, constraints: [greater_than: 5, less_or_equal: 5]}
                topology_template:
                  node_templates:
                    one: {type: Room, properties: {overrides: {"*": {target: 6}}}}
                    two: {type: Room, properties: {device_id: one}}
                    the third: {type: Room}
                  workflows:
                    heat:
                      steps:
                        up:
                          target: two
                          activities:
                            - call_operation: {operation: Twin.set, inputs: {target: 40, temperature: 1, targt: 6}}
                """, "validate").exits(1).err())
                .containsPattern("m.yaml:9:\\d+: no mapper can name the value 'air pressure'")
                .containsPattern("m.yaml:10:\\d+: nothing meets all the constraints of the value 'level'")
                .containsPattern("m.yaml:13:\\d+: only `tutti twin set` gives overrides")
                .containsPattern("m.yaml:14:\\d+: one and two both have the id one")
                .containsPattern("m.yaml:15:\\d+: 'the third' cannot be a device's id")
                .containsPattern("m.yaml:\\d+:\\d+: target of two must be at least 5 and at most 30, but is 40")
                .contains("temperature of two is read-only", "did you mean target?");
    }

    @Test
    void aRemarkOnAccessCannotContradictTheDeclaration() throws IOException {
        String model = TYPES.replace("required: false,", "required: false, metadata: {access: ReadOnly},");
        assertThat(run(model + "topology_template: {node_templates: {one: {type: Room}}}", "validate")
                        .err())
                .containsPattern("m.yaml:6:\\d+: .*target is a property, and so is read-write");
    }

    @Test
    void anImportThatFailsPrintsNothingAndNamesEachMistake() throws IOException {
        Command.Result result = run("""
                apiVersion: devices.kubeedge.io/v1beta1
                kind: DeviceModel
                metadata: {name: pump}
                spec: {properties: [{name: flow, type: FLAOT}, {name: on, type: BOOLEAN, accessMode: Write}]}
                ---
                apiVersion: devices.kubeedge.io/v1beta1
                kind: Device
                metadata: {name: pump-1}
                """, "twin", "import").exits(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err())
                .contains(
                        "m.yaml:4:40: unknown type flaot; did you mean float?", "m.yaml:4:86: unknown accessMode Write")
                .containsPattern("m.yaml:\\d+:\\d+: .*name is missing");
    }
}
