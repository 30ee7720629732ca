package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.model.Source;
import dev.tutti.client.summary.Shapes;
import dev.tutti.client.twin.DeviceChecks;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "validate",
        description = "Check a model's TOSCA. It needs no fleet, inputs or artifact files.",
        footer = "  tutti validate service.yaml")
final class ValidateCommand extends Action {
    @Mixin
    ModelOptions model;

    @Override
    public Integer call() throws IOException, InvalidModelException {
        try (Model valid =
                Source.validate(model.path, model.profilePath(), tutti().published(), model.inputs(Map.of(), false))) {
            if (valid.obstacles().isEmpty()) {
                DeviceChecks.check(valid.topology(), agents(null));
            }
            int nodes = valid.topology().nodes().size();
            terminal().warn(valid.obstacles());
            return print(
                    () -> Shapes.object(
                            "valid",
                            true,
                            "nodes",
                            nodes,
                            "problems",
                            List.of(),
                            "warnings",
                            valid.obstacles().stream().map(Shapes::of).toList()),
                    () -> List.of(model.path + " is valid: " + Texts.count(nodes, "node")
                            + (valid.obstacles().isEmpty() ? "" : ", but it cannot be deployed as it is")));
        } catch (InvalidModelException e) {
            print(
                    () -> Shapes.object(
                            "valid",
                            false,
                            "problems",
                            e.problems().stream().map(Shapes::of).toList(),
                            "warnings",
                            List.of()),
                    List::of);
            throw e;
        }
    }
}
