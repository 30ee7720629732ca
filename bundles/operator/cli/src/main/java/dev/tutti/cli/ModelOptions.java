package dev.tutti.cli;

import dev.tutti.client.RefusedException;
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
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A model and its inputs, as several commands take them. */
final class ModelOptions {
    private static final String STRATEGY = "reduced-proxy";
    private static final List<String> LATER_STRATEGIES =
            List.of("full", "proxy-replacement", "separated", "separated-network");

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

    List<Path> profilePath() {
        return Stream.concat(profileFolders.stream(), ((Tutti) spec.root().userObject()).pluginFolders().stream())
                .toList();
    }

    Inputs inputs(Map<String, Value> earlier, boolean complete) {
        return new Inputs(inputs, inputsFile, earlier, complete);
    }

    /** How a model is split. */
    static final class Splitting {
        @Option(names = "--agent", paramLabel = "NAME", description = "The agent for the nodes that are in no group.")
        @Nullable
        String agent;

        @Option(
                names = "--strategy",
                paramLabel = "S",
                description = "What an agent gets of other agents' nodes: " + STRATEGY + ".")
        String strategy = STRATEGY;

        void check(CommandLine command) throws RefusedException {
            if (LATER_STRATEGIES.contains(strategy)) {
                throw new RefusedException("the strategy '" + strategy + "' is not supported yet; use " + STRATEGY);
            } else if (!strategy.equals(STRATEGY)) {
                throw new ParameterException(command, "there is no strategy '" + strategy + "'; use " + STRATEGY);
            }
        }
    }
}
