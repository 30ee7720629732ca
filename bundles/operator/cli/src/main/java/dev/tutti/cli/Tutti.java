package dev.tutti.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.cli.print.Diagnostics;
import dev.tutti.cli.print.Terminal;
import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.model.Published;
import dev.tutti.client.session.TimeIsUpException;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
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
        COMMANDS.forEach(line::addSubcommand);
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
                .setParameterExceptionHandler((wrong, any) -> explainUsage(wrong, terminal))
                .setExecutionExceptionHandler((failure, command, any) -> explain(failure, terminal))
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

    /** Reading a command's annotations takes time, so the first word decides which are read. */
    private static void addCommands(CommandLine line, String first) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getSimpleName().equalsIgnoreCase(first + "Command"))
                .toList();
        if (List.of("--help", "-h", "--version").contains(first)) {
            COMMANDS.forEach(command -> line.addSubcommand(outlineOf(command)));
        } else {
            (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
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

    private static int explainUsage(ParameterException wrong, Terminal terminal) {
        CommandSpec command = wrong.getCommandLine().getCommandSpec();
        if (command.subcommands().isEmpty() || wrong instanceof CommandLine.UnmatchedArgumentException) {
            terminal.note("tutti: " + wrong.getMessage());
            CommandLine.UnmatchedArgumentException.printSuggestions(wrong, terminal.err());
            terminal.note("See `" + command.qualifiedName() + " --help`.");
        } else {
            wrong.getCommandLine().usage(terminal.err());
        }
        return WRONG_USAGE;
    }

    private static int explain(Exception failure, Terminal terminal) {
        Throwable cause =
                failure instanceof UncheckedIOException wrapped ? requireNonNull(wrapped.getCause()) : failure;
        if (cause instanceof InvalidModelException invalid) {
            terminal.note(Diagnostics.errors(invalid.problems()));
        } else if (cause instanceof NoSuchFileException missing) {
            terminal.note("tutti: " + missing.getFile() + ": "
                    + Objects.requireNonNullElse(missing.getReason(), "no such file or folder"));
        } else if (cause instanceof AccessDeniedException denied) {
            terminal.note("tutti: " + denied.getFile() + ": permission denied");
        } else if (cause instanceof FileAlreadyExistsException taken) {
            terminal.note("tutti: " + taken.getFile() + ": a file is in the way");
        } else if (cause instanceof IOException
                || cause instanceof IllegalArgumentException
                || cause instanceof EvaluationException) {
            terminal.note("tutti: " + cause.getMessage());
        } else {
            terminal.note("tutti: a fault in Tutti itself: " + cause
                    + Stream.of(cause.getStackTrace())
                            .limit(1)
                            .map(frame -> ", in " + frame)
                            .collect(joining()));
        }
        return cause instanceof TimeIsUpException ? TIMED_OUT : FAILED;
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
