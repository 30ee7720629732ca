package dev.tutti.cli;

import dev.tutti.client.job.Submission;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code run} and {@code job submit} are told of a job. */
final class JobOptions {
    @Parameters(index = "0", paramLabel = "AGENT", description = "The agent; or one instance, such as store/2.")
    String agent;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "After --, the program and its arguments. No shell reads them; use sh -c for one.")
    List<String> command = new ArrayList<>();

    @Option(
            names = "--selector",
            paramLabel = "FILTER",
            description = "Only the instances whose facts match this LDAP filter.")
    String selector = "";

    @Option(names = "--put", paramLabel = "FILE", description = "A file or folder to put in the job's folder first.")
    List<Path> put = new ArrayList<>();

    @Option(names = "--get", paramLabel = "PATH", description = "A file or folder in the job's folder to send back.")
    List<String> get = new ArrayList<>();

    @Option(names = "--env", paramLabel = "NAME=VALUE", description = "A variable for the command.")
    Map<String, String> environment = new TreeMap<>();

    @Option(
            names = "--secret",
            paramLabel = "NAME=SECRET",
            description = "A variable with one of the gateway's secrets.")
    Map<String, String> secrets = new TreeMap<>();

    @Option(
            names = "--max-time",
            paramLabel = "TIME",
            converter = Span.class,
            description = "End it after this long, such as 90s or 2h. Default: 1h.")
    Duration timeout = Duration.ofHours(1);

    @Option(
            names = "--expires",
            paramLabel = "TIME",
            converter = Span.class,
            description = "No instance starts it later than this. Default: 10m for run, 1d for submit.")
    @Nullable
    Duration expiry;

    Submission submission(Duration usualExpiry) {
        return new Submission(
                agent,
                selector,
                command,
                environment,
                secrets,
                put,
                get,
                timeout,
                Objects.requireNonNullElse(expiry, usualExpiry));
    }
}
