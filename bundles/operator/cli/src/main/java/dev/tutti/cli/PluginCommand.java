package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.model.AgentNames;
import dev.tutti.client.plugin.InstalledPlugin;
import dev.tutti.client.plugin.PluginJar;
import dev.tutti.client.plugin.PluginModel;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.session.TimeIsUpException;
import dev.tutti.client.summary.Shapes;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plugin",
        description = "Install, list and remove the bundles that agents run operations with.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {PluginCommand.Install.class, PluginCommand.Listing.class, PluginCommand.Remove.class},
        footer = "%nExample:%n  tutti plugin install target/valve.jar --to pumps")
final class PluginCommand {
    private PluginCommand() {}

    private static String agentNamed(String typed, Operator operator) throws RefusedException {
        if (typed.contains("/")) {
            throw new RefusedException("all instances of an agent run the same plugins; name the agent, as in "
                    + typed.replaceFirst("/[^@]*", ""));
        }
        return new AgentNames(operator.session().self().address().organisation()).apply(typed);
    }

    private static List<InstalledPlugin> installed(Operator operator, @Nullable String only)
            throws IOException, InterruptedException {
        var audience = new Audience(only, false);
        List<Inventory.Item> items = Inventory.of(operator.roster()).stream()
                .filter(item -> audience.includes(
                        item.instance().address(), item.instance().name()))
                .toList();
        if (items.isEmpty() && only != null) {
            throw new RefusedException("there is no agent " + only + "; `tutti agents` lists them");
        }
        return items.stream()
                .flatMap(item -> InstalledPlugin.of(item.instance(), item.online(), item.facts()).stream())
                .toList();
    }

    @Command(
            name = "install",
            description = "Install a bundle, or swap it for another version. An agent that is offline gets it later.",
            footer = {"  tutti plugin install target/valve.jar --to pumps", "  tutti plugin install twins --to boiler"})
    static final class Install extends Revising {
        @Parameters(
                paramLabel = "JAR",
                description = "An OSGi bundle, or the name of one that comes with Tutti: twins.")
        Path given;

        @Option(names = "--to", paramLabel = "AGENT", required = true, description = "The agent.")
        String agent;

        @Mixin
        RolloutOptions rollout;

        @Override
        public Integer call() throws IOException, InterruptedException, InvalidModelException {
            Path jar = tutti().home
                    .optionalPlugin(given.toString())
                    .filter(any -> !Files.isRegularFile(given))
                    .orElse(given);
            PluginJar plugin = PluginJar.read(jar);
            plugin.checkTypes(jar, tutti().pluginFolders());
            try (Operator operator = dial()) {
                var model = new PluginModel(plugin.name(), agentNamed(agent, operator));
                Deployment deployment = operator.deployment(model.deployment());
                try {
                    int code = conclude(deployment, model.install(jar, rollout.policies(), deployment));
                    if (code == Tutti.DONE) {
                        plugin.keep(jar, tutti().home);
                        if (!noWait) {
                            checkAtWork(plugin, model, operator);
                        }
                    }
                    return code;
                } catch (TimeIsUpException e) {
                    plugin.keep(jar, tutti().home);
                    throw e;
                }
            }
        }

        /** One that an agent has left out since it started is installed again, which no revision would do. */
        private void checkAtWork(PluginJar plugin, PluginModel model, Operator operator)
                throws IOException, InterruptedException {
            for (InstalledPlugin found : model.onOnlineInstances(operator)) {
                if (found.trouble() != null) {
                    model.installAgain(found.instance(), operator);
                } else if (found.version() != null && plugin.isOlderThan(found.version())) {
                    terminal()
                            .note(found.instance() + " keeps version " + found.version()
                                    + ", which a deployment or its runtime carries: the highest version wins.");
                }
            }
        }
    }

    @Command(
            name = "list",
            description = "List the plugins that each instance runs.",
            footer = "  tutti plugin list pumps")
    static final class Listing extends Action {
        @Parameters(paramLabel = "AGENT", arity = "0..1", description = "An agent or an instance. Default: all.")
        @Nullable
        String agent;

        @Override
        public Integer call() throws IOException, InterruptedException {
            try (Operator operator = dial()) {
                List<Map<String, @Nullable Object>> rows = installed(operator, agent).stream()
                        .map(plugin -> Shapes.object(
                                "agent",
                                plugin.instance().address().toString(),
                                "instance",
                                plugin.instance().name(),
                                "name",
                                plugin.name(),
                                "version",
                                plugin.version(),
                                "online",
                                plugin.online(),
                                "trouble",
                                plugin.trouble()))
                        .toList();
                return print(
                        () -> rows,
                        () -> Texts.table(rows, "agent", "instance", "name", "version", "online", "trouble"));
            }
        }
    }

    @Command(
            name = "remove",
            description =
                    "Undo an install. A bundle that took the place of one of the runtime's gives way to that again.",
            footer = "  tutti plugin remove com.example.valve --from pumps")
    static final class Remove extends Revising {
        @Parameters(
                paramLabel = "NAME",
                description = "The bundle's symbolic name, as `plugin list` shows it, or twins.")
        String given;

        @Option(names = "--from", paramLabel = "AGENT", required = true, description = "The agent.")
        String agent;

        @Override
        public Integer call() throws IOException, InterruptedException, InvalidModelException {
            Optional<Path> shipped = tutti().home.optionalPlugin(given);
            String name = shipped.isPresent() ? PluginJar.read(shipped.get()).name() : given;
            try (Operator operator = dial()) {
                var model = new PluginModel(name, agentNamed(agent, operator));
                if (!operator.deploymentIds().contains(model.deployment())) {
                    boolean runs = installed(operator, model.agent()).stream()
                            .anyMatch(plugin -> plugin.name().equals(name));
                    throw new RefusedException(
                            runs
                                    ? name + " came to " + agent
                                            + " with its runtime or with a model, not by `plugin install`"
                                    : agent + " has no plugin " + name + "; `tutti plugin list` shows their names");
                }
                Deployment deployment = operator.deployment(model.deployment());
                return conclude(deployment, deployment.undeploy(false, any -> true));
            }
        }
    }
}
