package dev.tutti.cli;

import dev.tutti.cli.print.Terminal;
import dev.tutti.cli.print.Texts;
import dev.tutti.client.deployment.Conductor;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Nodes;
import dev.tutti.client.summary.Shapes;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "workflow",
        description = "Run one of the model's workflows, each step on the agents that hold its node.",
        footer = "  tutti workflow app backup --input label=nightly")
final class WorkflowCommand extends Requesting {

    @Parameters(index = "1", paramLabel = "NAME", description = "The workflow.")
    String name;

    @Option(
            names = "--input",
            paramLabel = "KEY=VALUE",
            description = "An input of the workflow. Lists and maps are JSON.")
    Map<String, String> inputs = new LinkedHashMap<>();

    @Override
    int request(Deployment deployment, Nodes nodes) throws IOException, InterruptedException {
        return conduct(this, nodes, deployment, name, inputs);
    }

    static int conduct(Action command, Nodes nodes, Deployment deployment, String workflow, Map<String, String> inputs)
            throws IOException, InterruptedException {
        Terminal terminal = command.terminal();
        Conductor.Result result = new Conductor(
                        nodes, deployment.model(), (step, how) -> terminal.note(step + ": " + how))
                .run(workflow, inputs);
        Map<String, @Nullable Object> outputs = new LinkedHashMap<>();
        result.outputs().forEach((output, value) -> outputs.put(output, value.plain()));
        command.print(
                () -> Shapes.object("workflow", workflow, "failure", result.failure(), "outputs", outputs),
                () -> Texts.outputs(result.outputs()));
        if (result.failure() != null) {
            terminal.note("tutti: workflow " + workflow + " has failed: " + result.failure());
        }
        return result.failure() == null ? Tutti.DONE : Tutti.FAILED;
    }
}
