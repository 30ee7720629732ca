package dev.tutti.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The .deb's script, on a root that {@code tutti agent image} has written. */
class PreinstTest {
    private static final List<String> KEPT =
            List.of("etc/tutti/fleet.json", "opt/tutti/bin/tutti-agent", "var/lib/tutti/credentials.json");
    private static final List<String> REPLACED = List.of(
            "etc/systemd/system/multi-user.target.wants/tutti-agent.service",
            "etc/systemd/system/tutti-agent.service",
            "opt/tutti/bundles/old.jar",
            "opt/tutti/classes.jsa",
            "opt/tutti/console/old.jar",
            "opt/tutti/jre/bin/java",
            "opt/tutti/lib/old.jar",
            "opt/tutti/plugins/old.jar");

    @TempDir
    Path root;

    @Test
    void aFirstInstallClearsAnImagesRuntimeAndKeepsTheIdentity() throws Exception {
        List<String> all = Stream.concat(KEPT.stream(), REPLACED.stream()).toList();
        for (String file : all) {
            Files.createDirectories(root.resolve(file).getParent());
            Files.createFile(root.resolve(file));
        }

        assertThat(filesAfter("upgrade")).containsExactlyInAnyOrderElementsOf(all);
        assertThat(filesAfter("install")).containsExactlyInAnyOrderElementsOf(KEPT);
    }

    private List<String> filesAfter(String action) throws IOException, InterruptedException {
        var preinst = new ProcessBuilder("../runtime-assembly/packaging/agent/preinst", action);
        preinst.environment().put("DPKG_ROOT", root.toString());
        assertThat(preinst.start().waitFor()).isZero();
        try (Stream<Path> tree = Files.walk(root)) {
            return tree.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString())
                    .toList();
        }
    }
}
