package dev.tutti.cli;

import dev.tutti.cli.print.Drawing;
import dev.tutti.client.model.Diagram;
import dev.tutti.client.model.Source;
import dev.tutti.client.summary.Shapes;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "graph",
        description = "Draw a model's topology by agent. It needs no fleet, inputs or artifact files.",
        footer = "  tutti graph service.yaml --format dot | dot -Tsvg >service.svg")
final class GraphCommand extends Action {
    @Mixin
    ModelOptions model;

    @Option(names = "--format", paramLabel = "FORMAT", description = "mermaid, the default, or dot.")
    Drawing format = Drawing.MERMAID;

    @Option(names = "--agent", paramLabel = "NAME", description = "The agent for the nodes that are in no group.")
    @Nullable
    String agent;

    @Override
    public Integer call() throws IOException, InvalidModelException {
        try (Model valid =
                Source.validate(model.path, model.profilePath(), tutti().published(), model.inputs(Map.of(), false))) {
            Diagram diagram = Diagram.of(valid, agents(agent));
            terminal().warn(diagram.warnings());
            return print(() -> Shapes.of(diagram), () -> format.of(diagram));
        }
    }
}
