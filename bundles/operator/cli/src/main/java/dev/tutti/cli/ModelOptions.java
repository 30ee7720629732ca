package dev.tutti.cli;

import static java.util.stream.Collectors.joining;

import dev.tutti.planner.split.Strategy;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A model and its inputs, as several commands take them. */
final class ModelOptions {
    @Parameters(index = "0", paramLabel = "MODEL", description = "A YAML file, a folder or a CSAR.")
    Path path;

    @Option(
            names = "--input",
            paramLabel = "KEY=VALUE",
            description = "An input of the model. Lists and maps are YAML or JSON.")
    Map<String, String> inputs = new LinkedHashMap<>();

    @Option(names = "--inputs", paramLabel = "FILE", description = "Inputs, as a YAML or JSON map.")
    @Nullable
    Path inputsFile;

    @Option(
            names = "--profile-path",
            paramLabel = "DIR",
            description = "Where to look for the profiles that the model imports, and for plugins that bring types.")
    List<Path> profileFolders = new ArrayList<>();

    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    Tutti tutti() {
        return (Tutti) spec.root().userObject();
    }

    List<Path> profilePath() {
        return Stream.concat(profileFolders.stream(), tutti().pluginFolders().stream())
                .toList();
    }

    Inputs inputs(Map<String, Value> earlier, boolean complete) {
        return new Inputs(inputs, inputsFile, earlier, complete);
    }

    /** Inputs that differ by gateway. */
    static final class ByInstance {
        @Option(
                names = "--instance-inputs",
                paramLabel = "FILE",
                description =
                        "Inputs that differ by gateway: CSV with a header such as instance,port and rows such as"
                                + " store/0142,8080, or YAML. Each gateway gets only its own. An instance or column that an update leaves out keeps its values.")
        @Nullable
        Path file;
    }

    /** How a model is split. */
    static final class Splitting {
        @Option(names = "--agent", paramLabel = "NAME", description = "The agent for the nodes that are in no group.")
        @Nullable
        String agent;

        @Option(
                names = "--strategy",
                paramLabel = "S",
                converter = StrategyWord.class,
                description =
                        "What an agent gets of other agents' nodes: full, proxy-replacement, reduced-proxy (the default),"
                                + " separated or separated-network. An update that leaves it out keeps it.")
        @Nullable
        Strategy strategy;
    }

    static final class StrategyWord implements CommandLine.ITypeConverter<Strategy> {
        @Override
        public Strategy convert(String word) {
            return Stream.of(Strategy.values())
                    .filter(each -> each.word().equals(word))
                    .findFirst()
                    .orElseThrow(() -> new CommandLine.TypeConversionException("there is no strategy '" + word
                            + "'; use one of "
                            + Stream.of(Strategy.values()).map(Strategy::word).collect(joining(", "))));
        }
    }
}
