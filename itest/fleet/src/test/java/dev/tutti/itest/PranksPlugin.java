package dev.tutti.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds a bundle with Gogo commands of its own, against the agent's runtime. */
final class PranksPlugin {
    private static final String MANIFEST = """
            Bundle-ManifestVersion: 2
            Bundle-SymbolicName: pranks
            Bundle-Activator: pranks.Pranks
            Import-Package: org.osgi.framework,org.apache.felix.service.command
            """;

    private PranksPlugin() {}

    static Path build(Path runtime, Path folder) throws IOException {
        Path source = folder.resolve("Pranks.java");
        try (InputStream text = PranksPlugin.class.getResourceAsStream("Pranks.java.txt")) {
            Files.copy(text, source);
        }
        String jars = Stream.concat(
                        Disk.list(runtime.resolve("lib")).stream(), Disk.list(runtime.resolve("bundles")).stream())
                .map(Path::toString)
                .collect(joining(":"));
        Path jar = folder.resolve("pranks.jar");
        run("javac", "-encoding", "UTF-8", "-proc:none", "-cp", jars, "-d", folder, source);
        run("jar", "cfm", jar, Files.writeString(folder.resolve("manifest"), MANIFEST), "-C", folder, "pranks");
        return jar;
    }

    private static void run(String tool, Object... arguments) {
        String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
                .isZero();
    }
}
