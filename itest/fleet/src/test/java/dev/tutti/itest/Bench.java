package dev.tutti.itest;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder in which a test types shell commands, as someone who builds images would. */
record Bench(Path folder) {
    static final Path SCRIPTS = Command.CHECKOUT.resolve("itest/fleet/src/test/resources/dev/tutti/itest");
    static final Path PACKAGE = Command.CHECKOUT.resolve("runtime-assembly/package");

    /** Returns what the script prints. It must succeed. */
    String sh(String script, Object... arguments) {
        return begin(script, arguments).result().ok().out();
    }

    Command begin(String script, Object... arguments) {
        Stream<String> shell =
                Stream.of("bash", "-euo", "pipefail", "-c", "PATH=$PATH:/usr/sbin:/sbin\n" + script, "-");
        return new Command(
                folder,
                Stream.concat(shell, Stream.of(arguments).map(String::valueOf)).toList());
    }

    /** The tar.gz of one target, and next to it the rest. */
    Path packaged(Object... arguments) {
        List<String> made = sh("'" + PACKAGE + "' --out \"$PWD/packages\" \"$@\"", arguments)
                .lines()
                .toList();
        return Path.of(made.get(0));
    }

    Path path(String name) {
        return folder.resolve(name);
    }
}
