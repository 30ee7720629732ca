package dev.tutti.itest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Tests of commands that need no fleet. */
abstract class OfflineTest {
    static final String SIMPLE = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
    static final Path EXAMPLES = Command.CHECKOUT.resolve("examples");

    @TempDir
    Path folder;

    Command.Result tutti(Object... arguments) {
        return Command.tutti(folder.resolve("home"), arguments).result();
    }

    Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
