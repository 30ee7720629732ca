package dev.tutti.cli;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Source;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "split",
        description = "Write the subgraph that each agent would get. It needs no fleet.",
        footer = "  tutti split service.yaml --out parts")
final class SplitCommand extends Action {
    @Mixin
    ModelOptions model;

    @Mixin
    ModelOptions.Splitting splitting;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            required = true,
            description = "Gets a file <group>.csar for each group.")
    Path out;

    @Override
    public Integer call() throws IOException, InvalidModelException {
        splitting.check(spec.commandLine());
        try (Source source = Source.read(model.path, model.profilePath(), model.inputs(Map.of(), false))) {
            Map<String, Path> files = source.split(agents(splitting.agent), out);
            if (files.isEmpty()) {
                throw new RefusedException(
                        "no node has an agent; put them in groups of type AgentGroupDefinition, or pass --agent");
            }
            Map<String, String> written = new LinkedHashMap<>();
            files.forEach((group, file) -> written.put(group, file.toString()));
            return print(() -> written, () -> List.copyOf(written.values()));
        }
    }
}
