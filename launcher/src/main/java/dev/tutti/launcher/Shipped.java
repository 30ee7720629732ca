package dev.tutti.launcher;

import dev.tutti.launcher.host.Claim;
import dev.tutti.launcher.host.Headers;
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

    /** Whether the runtime's own bundle of that name has a higher version. */
    boolean outranks(Claim claim) {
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
