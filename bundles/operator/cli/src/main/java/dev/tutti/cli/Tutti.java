package dev.tutti.cli;

import static java.util.Objects.requireNonNull;

import dev.tutti.cli.print.Terminal;
import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.model.Published;
import dev.tutti.mqtt.PahoTransport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code tutti} command, with the options that all its subcommands share. */
@Command(
        name = "tutti",
        description = "Deploys one TOSCA application across agents, with no central orchestrator.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Tutti.Version.class,
        footer = {
            "%nExample:%n  tutti dev up --agents web,db%n  tutti deploy service.yaml --name app",
            "%nExit codes: 0 done, 1 invalid or failed, 2 wrong usage, 3 timed out."
        })
public final class Tutti {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int WRONG_USAGE = 2;
    static final int TIMED_OUT = 3;

    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            DevCommand.class,
            ValidateCommand.class,
            GraphCommand.class,
            SchemaCommand.class,
            PackageCommand.class,
            SplitCommand.class,
            PlanCommand.class,
            DeployCommand.class,
            WaitCommand.class,
            StatusCommand.class,
            OutputsCommand.class,
            LogsCommand.class,
            InvokeCommand.class,
            WorkflowCommand.class,
            NotifyCommand.class,
            TwinCommand.class,
            ShellCommand.class,
            RunCommand.class,
            JobCommand.class,
            HistoryCommand.class,
            AuditCommand.class,
            RetryCommand.class,
            RollbackCommand.class,
            RolloutCommand.class,
            UndeployCommand.class,
            PluginCommand.class,
            ApproveCommand.class,
            RejectCommand.class,
            EvictCommand.class,
            AllowCommand.class,
            PolicyCommand.class,
            CatalogueCommand.class,
            ServeCommand.class,
            AgentsCommand.class,
            AgentCommand.class,
            SecretCommand.class,
            OrgCommand.class,
            BrokerCommand.class);

    @Option(
            names = "--as",
            paramLabel = "ORG",
            scope = ScopeType.INHERIT,
            description = "Act for this organisation. Default: the first in $TUTTI_HOME.")
    @Nullable
    String as;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the result as JSON.")
    boolean json;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            scope = ScopeType.INHERIT,
            converter = Seconds.class,
            description = "Stop waiting after this long, with exit code 3.")
    @Nullable
    Duration timeout;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    final Home home;
    final Terminal terminal;

    private Tutti(Home home, Terminal terminal) {
        this.home = home;
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        Terminal terminal = Terminal.ofProcess();
        try {
            System.exit(run(Home.fromEnvironment(System.getenv()), terminal, arguments));
        } catch (OutOfMemoryError full) {
            terminal.note(
                    "tutti: this needs more than the " + (Runtime.getRuntime().maxMemory() >> 20)
                            + " MiB of memory that Java may use; allow more, as with TUTTI_CLI_JAVA_OPTS=-Xmx4g");
            System.exit(FAILED);
        }
    }

    static CommandLine withEveryCommand() {
        var line = new CommandLine(new Tutti(Home.fromEnvironment(System.getenv()), Terminal.ofProcess()));
        addCommands(line, "");
        return line;
    }

    static int run(Home home, Terminal terminal, String... arguments) {
        var line = new CommandLine(new Tutti(home, terminal));
        addCommands(line, arguments.length == 0 ? "--help" : arguments[0]);
        return line.setExpandAtFiles(false)
                // The default organisation is called dev, as a command is.
                .setAllowSubcommandsAsOptionParameters(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setParameterExceptionHandler(new Explanations(terminal))
                .setExecutionExceptionHandler(new Explanations(terminal))
                .execute(arguments);
    }

    List<Path> pluginFolders() {
        return home.pluginFolders();
    }

    /** It waits for the broker only for a profile that this machine has not used yet. */
    Published published() {
        return name -> {
            if (home.organisations().isEmpty()) {
                return Published.NONE.entryOf(name);
            }
            try (Operator operator = Operator.dial(home, as, new PahoTransport(), timeout)) {
                return operator.catalogue().entryOf(name);
            }
        };
    }

    /**
     * Reading a command's annotations takes time, so the first word decides which are read. A method reference to
     * picocli in this class would keep it out of the class archive.
     */
    private static void addCommands(CommandLine line, String first) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getSimpleName().equalsIgnoreCase(first + "Command"))
                .toList();
        boolean outlines = List.of("--help", "-h", "--version").contains(first);
        for (Class<?> command : named.isEmpty() ? COMMANDS : named) {
            line.addSubcommand(outlines ? outlineOf(command) : command);
        }
    }

    private static CommandSpec outlineOf(Class<?> command) {
        Command declared = requireNonNull(command.getAnnotation(Command.class));
        CommandSpec outline = CommandSpec.create().name(declared.name());
        outline.usageMessage().description(declared.description());
        return outline;
    }

    static Path installation() {
        return Path.of(System.getProperty("tutti.installation"));
    }

    static final class Seconds implements CommandLine.ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            if (!text.matches("\\d{1,9}(\\.\\d+)?")) {
                throw new CommandLine.TypeConversionException("'" + text + "' is not a number of seconds");
            }
            return Duration.ofMillis(Math.round(Double.parseDouble(text) * 1000));
        }
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"tutti " + Tutti.class.getPackage().getImplementationVersion()};
        }
    }
}
