package dev.tutti.itest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;

/** The floor under {@code tutti validate}: a process that composes a file with the same library, and no more. */
final class ComposeOnly {
    private ComposeOnly() {}

    public static void main(String[] file) throws IOException {
        LoadSettings settings =
                LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build();
        System.out.println(new Compose(settings)
                .composeString(Files.readString(Path.of(file[0])))
                .orElseThrow()
                .getNodeType());
    }
}
