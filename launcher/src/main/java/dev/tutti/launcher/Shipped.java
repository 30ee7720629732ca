package dev.tutti.launcher;

import static java.util.Objects.requireNonNull;

import dev.tutti.launcher.host.Claim;
import dev.tutti.launcher.host.Headers;
import dev.tutti.launcher.host.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bundles that a runtime comes with, by symbolic name and in the order in which they start.
 *
 * @param plugins those that can be swapped while the others run
 */
record Shipped(Map<String, Path> core, Map<String, Path> plugins) {
    static Shipped in(Path runtime) throws LaunchException, IOException {
        var shipped = new Shipped(jarsIn(runtime.resolve("bundles")), jarsIn(runtime.resolve("plugins")));
        if (shipped.core.isEmpty()) {
            throw new LaunchException("there are no bundles in " + runtime.resolve("bundles"));
        }
        return shipped;
    }

    @Nullable
    Path jarOf(String name) {
        return core.containsKey(name) ? core.get(name) : plugins.get(name);
    }

    /** The jar that is to run under a name, if any: a claim's in the store, unless the runtime's own is newer. */
    @Nullable
    Path jarOf(String name, Selection selection, Path store) {
        Claim claim = selection.winners().get(name);
        return claim == null || outranks(claim) ? jarOf(name) : store.resolve(claim.jar());
    }

    /** All the jars that are to run, by name and in the order in which they start. */
    Map<String, Path> lineUp(Selection selection, Path store) {
        Map<String, Path> jars = new LinkedHashMap<>(core);
        jars.putAll(plugins);
        for (String name : selection.winners().keySet()) {
            jars.put(name, requireNonNull(jarOf(name, selection, store)));
        }
        return jars;
    }

    private boolean outranks(Claim claim) {
        Path own = jarOf(claim.name());
        try {
            return own != null && Headers.of(own).version().compareTo(claim.version()) > 0;
        } catch (IOException replacedSinceTheStart) {
            return false;
        }
    }

    private static Map<String, Path> jarsIn(Path folder) throws LaunchException, IOException {
        Map<String, Path> jars = new LinkedHashMap<>();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                        .sorted()
                        .toList()) {
                    jars.put(nameOf(jar), jar);
                }
            }
        }
        return jars;
    }

    private static String nameOf(Path file) throws LaunchException {
        try {
            return Headers.of(file).name();
        } catch (IOException e) {
            throw new LaunchException("the bundle " + file.getFileName() + " cannot be installed: " + e.getMessage());
        }
    }
}
