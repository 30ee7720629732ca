package dev.tutti.itest;

import java.util.List;
import java.util.stream.Stream;

/** Runs {@code ./tutti} with more variables, which the agents that it starts inherit. */
record Site(LocalFleet fleet, List<String> variables) {
    Site(LocalFleet fleet, String... variables) {
        this(fleet, List.of(variables));
    }

    Command.Result tutti(Object... arguments) {
        Stream<String> cleared = Stream.of("env", "https_proxy=", "HTTPS_PROXY=", "no_proxy=", "NO_PROXY=");
        Stream<Object> command = Stream.concat(Stream.of(Command.CHECKOUT.resolve("tutti")), Stream.of(arguments));
        List<String> line = Stream.concat(Stream.concat(cleared, variables.stream()), command.map(String::valueOf))
                .toList();
        return new Command(fleet.home(), line).result();
    }

    void restart(String agent) {
        fleet.dev("stop", agent);
        tutti("dev", "start", agent).ok();
    }
}
