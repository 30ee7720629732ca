package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.model.Packaging;
import dev.tutti.client.summary.Shapes;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "package",
        description = "Pack a model, its imports and its artifacts as a CSAR. Inputs are not packed.",
        footer = "  tutti package service.yaml --out app.csar")
final class PackageCommand extends Action {
    @Mixin
    ModelOptions model;

    @Option(names = "--out", paramLabel = "FILE", required = true, description = "The archive to write.")
    Path out;

    @Override
    public Integer call() throws IOException, InvalidModelException {
        SortedSet<String> entries = new Packaging(
                        model.profilePath(), tutti().published(), model.inputs(Map.of(), false))
                .pack(model.path, out);
        return print(
                () -> Shapes.object("file", out.toString(), "entries", entries),
                () -> List.of(out + " has " + Texts.count(entries.size(), "file")));
    }
}
