package dev.tutti.cli;

import dev.tutti.cli.print.ComparisonText;
import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Comparison;
import dev.tutti.client.model.Source;
import dev.tutti.client.summary.Shapes;
import dev.tutti.planner.split.Strategy;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "split",
        description = "Write the subgraph that each agent would get. It needs no fleet.",
        footer = {"  tutti split service.yaml --out parts", "  tutti split service.yaml --compare"})
final class SplitCommand extends Action {
    @Mixin
    ModelOptions model;

    @Mixin
    ModelOptions.Splitting splitting;

    @Option(names = "--out", paramLabel = "DIR", description = "Gets a file <group>.csar for each group.")
    @Nullable
    Path out;

    @Option(
            names = "--compare",
            description = "Write nothing, and show each strategy's bytes, foreign values and messages for each agent.")
    boolean compare;

    @Override
    public Integer call() throws IOException, InvalidModelException {
        if (compare ? (out != null || splitting.strategy != null) : out == null) {
            throw new ParameterException(
                    spec.commandLine(), "pass either --out, with a --strategy if you like, or --compare");
        }
        try (Source source =
                Source.read(model.path, model.profilePath(), tutti().published(), model.inputs(Map.of(), false))) {
            return out == null ? compare(source) : write(source, out);
        }
    }

    private int compare(Source source) throws IOException, InvalidModelException {
        List<Comparison> all = Comparison.of(source, agents(splitting.agent));
        if (all.stream().allMatch(each -> each.costs().isEmpty())) {
            throw noAgent();
        }
        return print(() -> all.stream().map(Shapes::of).toList(), () -> ComparisonText.of(all));
    }

    private int write(Source source, Path folder) throws IOException, InvalidModelException {
        Strategy strategy = Objects.requireNonNullElse(splitting.strategy, Strategy.DEFAULT);
        Map<String, String> written = new LinkedHashMap<>();
        source.split(agents(splitting.agent), strategy, folder)
                .forEach((group, file) -> written.put(group, file.toString()));
        if (written.isEmpty()) {
            throw noAgent();
        }
        return print(() -> written, () -> List.copyOf(written.values()));
    }

    private static RefusedException noAgent() {
        return new RefusedException(
                "no node has an agent; put them in groups of type AgentGroupDefinition, or pass --agent");
    }
}
