package dev.tutti.cli;

import dev.tutti.cli.print.Shapes;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Invocation;
import dev.tutti.client.session.Requester;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "invoke",
        description = "Run one operation of a node, on each instance that holds it, and print its outputs.",
        footer = "  tutti invoke app database Backup.take --input label=nightly")
final class InvokeCommand extends Reading {
    @Parameters(index = "0", paramLabel = "ID", description = "The deployment.")
    String id;

    @Parameters(index = "1", paramLabel = "NODE", description = "The node.")
    String node;

    @Parameters(index = "2", paramLabel = "INTERFACE.OPERATION", description = "As the node's type names it.")
    String operation;

    @Option(
            names = "--input",
            paramLabel = "KEY=VALUE",
            description = "An input of the operation, as text. It wins over the model's.")
    Map<String, String> inputs = new LinkedHashMap<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            Requester requester = operator.requester();
            List<Invocation> runs =
                    Invocation.run(requester, operator.deployment(id).status(audience()), node, operation, inputs);
            print(
                    () -> runs.stream().map(InvokeCommand::shape).toList(),
                    () -> runs.stream()
                            .flatMap(run -> lines(run, runs.size() > 1))
                            .toList());
            List<Invocation> failed =
                    runs.stream().filter(run -> run.failure() != null).toList();
            for (Invocation run : failed) {
                terminal().note("tutti: " + operation + " of " + node + " on " + run.instance() + ": " + run.failure());
                run.log().lines().forEach(line -> terminal().note("  | " + line));
            }
            return failed.isEmpty() ? Tutti.DONE : Tutti.FAILED;
        }
    }

    private static Map<String, @Nullable Object> shape(Invocation run) {
        return Shapes.object(
                "agent", run.instance().address().toString(),
                "instance", run.instance().name(),
                "outputs", run.outputs(),
                "failure", run.failure());
    }

    private static Stream<String> lines(Invocation run, boolean amongSeveral) {
        return Stream.concat(
                amongSeveral && run.failure() == null ? Stream.of("== " + run.instance()) : Stream.empty(),
                run.outputs().entrySet().stream().map(output -> output.getKey() + ": " + output.getValue()));
    }
}
