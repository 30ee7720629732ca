package dev.tutti.agent.tenant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.api.process.Tool;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The system's own short commands, run as the agent. */
final class Commands {
    private Commands() {}

    /** Both streams are in {@code out}. A program that is not installed exits with 127, as in a shell. */
    static Tool.Exit run(String... words) throws InterruptedException {
        try {
            Process process = new ProcessBuilder(words)
                    .redirectInput(new File("/dev/null"))
                    .redirectErrorStream(true)
                    .start();
            try (InputStream out = process.getInputStream()) {
                String text = new String(out.readNBytes(4096), UTF_8).strip();
                out.transferTo(OutputStream.nullOutputStream());
                return new Tool.Exit(process.waitFor(), text, "");
            }
        } catch (IOException e) {
            return new Tool.Exit(127, String.valueOf(e.getMessage()), "");
        }
    }
}
