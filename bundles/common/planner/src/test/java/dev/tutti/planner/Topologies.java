package dev.tutti.planner;

import dev.tutti.planner.split.Placement;
import dev.tutti.planner.split.Split;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Small models whose nodes have an operation and a notification. */
public final class Topologies {
    private static final String HEAD = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            interface_types:
              Care: {operations: {cool: {}}, notifications: {reading: {}}}
            node_types:
              Tended:
                attributes: {degrees: {type: integer}}
                interfaces:
                  Care:
                    type: Care
                    operations: {cool: cool.sh}
                    notifications: {reading: {outputs: {degrees: [SELF, degrees]}}}
            topology_template:
            """;

    private Topologies() {}

    /** Takes the sections of a topology template. */
    public static Topology of(Path folder, String sections) throws IOException, InvalidModelException {
        return read(Files.writeString(folder.resolve("model.yaml"), HEAD + sections.indent(2)));
    }

    public static Topology read(Path file) throws IOException, InvalidModelException {
        try (Model model = new ModelReader(List.of(TuttiTypes.PROFILE), List.of()).read(file, Inputs.NONE)) {
            return model.topology();
        }
    }

    public static Split split(Topology model) throws InvalidModelException {
        return Split.of(model, new Placement.Agents(null, name -> name), Map.of("cool.sh", "0123456789"));
    }
}
