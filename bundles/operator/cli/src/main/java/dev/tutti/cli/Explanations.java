package dev.tutti.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.cli.print.Diagnostics;
import dev.tutti.cli.print.Terminal;
import dev.tutti.client.session.TimeIsUpException;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Puts a failure into words, and gives the exit code. As lambdas, these would keep picocli out of the class archive. */
record Explanations(Terminal terminal)
        implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
    @Override
    public int handleParseException(ParameterException wrong, String[] arguments) {
        CommandSpec command = wrong.getCommandLine().getCommandSpec();
        if (command.subcommands().isEmpty() || wrong instanceof CommandLine.UnmatchedArgumentException) {
            terminal.note("tutti: " + wrong.getMessage());
            CommandLine.UnmatchedArgumentException.printSuggestions(wrong, terminal.err());
            terminal.note("See `" + command.qualifiedName() + " --help`.");
        } else {
            wrong.getCommandLine().usage(terminal.err());
        }
        return Tutti.WRONG_USAGE;
    }

    @Override
    public int handleExecutionException(Exception failure, CommandLine command, CommandLine.ParseResult parsed) {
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
        return cause instanceof TimeIsUpException ? Tutti.TIMED_OUT : Tutti.FAILED;
    }
}
