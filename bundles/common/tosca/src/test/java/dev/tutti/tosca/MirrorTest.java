package dev.tutti.tosca;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Value;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorTest {
    private static final String MODEL = Models.TOSCA_2 + """
            interface_types:
              Line: {notifications: {news: {}}}
            data_types:
              Percent:
                derived_from: integer
                metadata: {unit: "%"}
                validation: {$and: [{$less_or_equal: [0, $value]}, {$less_or_equal: [$value, 100]}]}
            node_types:
              Base:
                metadata: {mirrored_by: Line.news}
                properties: {address: {type: string, required: false}}
                interfaces: {Line: {type: Line, notifications: {news: news.sh}}}
              Valve:
                derived_from: Base
                properties:
                  opening: {type: Percent, default: 5, validation: {$less_or_equal: [$value, 90]}}
                attributes:
                  jammed: {type: boolean, default: false}
                  MORE
            service_template:
              node_templates:
                valve: {type: Valve}
            """;

    @TempDir
    Path folder;

    @Test
    void aDerivedTypesValuesAreDescribedToTheNotificationAndUnsetUntilItReportsThem() throws Exception {
        Node valve = new Models(folder).read(MODEL.replace("MORE", "")).node("valve");
        Operation news = valve.interfaces().get("Line").operations().get("news");

        assertThat(news.inputs().get("values")).isEqualTo(Value.fromJson("""
                {"jammed": {"type": "boolean", "writable": false},
                 "opening": {"type": "integer", "writable": true, "unit": "%", "min": 0, "max": 90}}"""));
        assertThat(news.outputs()).containsOnlyKeys("opening", "jammed");
        assertThat(valve.values().attributes().get("opening").value()).isEqualTo(Value.NULL);
        assertThat(valve.values().attributes().get("jammed").value()).isEqualTo(Value.NULL);
    }

    @Test
    void aConstraintThatNoGatewayWouldEnforceStandsInTheWayOfADeployment() throws Exception {
        String serial = "serial: {type: string, validation: {$matches: [$value, '^x']}}";
        try (Model model = Models.READER.read(
                new Models(folder).write("model.yaml", MODEL.replace("MORE", serial)), Inputs.NONE)) {
            assertThat(model.obstacles())
                    .singleElement()
                    .asString()
                    .contains("model.yaml:20:7", "hold serial to a range");
        }
    }
}
