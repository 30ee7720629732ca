package dev.tutti.cli;

import dev.tutti.client.deployment.Invocation;
import dev.tutti.client.deployment.Nodes;
import dev.tutti.client.summary.Shapes;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command that asks something of each instance that holds a node. */
abstract class NodeRequest extends Requesting {

    @Parameters(index = "1", paramLabel = "NODE", description = "The node.")
    String node;

    int ask(Nodes nodes, String kind, String member, Map<String, String> typed)
            throws IOException, InterruptedException {
        Map<String, Value> values = new LinkedHashMap<>();
        typed.forEach((name, text) -> values.put(name, new Value.Text(text)));
        List<Invocation> runs = nodes.ask(kind, node, member, values);
        print(
                () -> runs.stream().map(NodeRequest::shape).toList(),
                () -> runs.stream().flatMap(run -> lines(run, runs.size() > 1)).toList());
        List<Invocation> failed =
                runs.stream().filter(run -> run.failure() != null).toList();
        for (Invocation run : failed) {
            terminal().note("tutti: " + member + " of " + node + " on " + run.instance() + ": " + run.failure());
            run.log().lines().forEach(line -> terminal().note("  | " + line));
        }
        return failed.isEmpty() ? Tutti.DONE : Tutti.FAILED;
    }

    private static Map<String, @Nullable Object> shape(Invocation run) {
        return Shapes.object(
                "agent",
                run.instance().address().toString(),
                "instance",
                run.instance().name(),
                "outputs",
                run.outputs(),
                "failure",
                run.failure());
    }

    private static Stream<String> lines(Invocation run, boolean amongSeveral) {
        return Stream.concat(
                amongSeveral && run.failure() == null ? Stream.of("== " + run.instance()) : Stream.empty(),
                run.outputs().entrySet().stream().map(output -> output.getKey() + ": " + output.getValue()));
    }
}
