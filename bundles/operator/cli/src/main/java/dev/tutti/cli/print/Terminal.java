package dev.tutti.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.tutti.tosca.model.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Where results and notes go.
 *
 * @param isInteractive whether a person is watching {@code err}
 */
public record Terminal(PrintWriter out, PrintWriter err, boolean isInteractive) {
    public static Terminal ofProcess() {
        boolean capable = !System.getenv().getOrDefault("TERM", "dumb").equals("dumb");
        return new Terminal(
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                capable && isTerminal(2));
    }

    /** Java 17 can tell only whether standard input and output are both terminals. */
    static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException closed) {
            return false;
        }
    }

    public Terminal allToErr() {
        return new Terminal(err, err, isInteractive);
    }

    public void print(List<String> lines) {
        lines.forEach(line -> out.print(harmless(line) + "\n"));
        out.flush();
    }

    public void json(Object value) throws IOException {
        out.println(JSON.std
                .with(JSON.Feature.WRITE_NULL_PROPERTIES, JSON.Feature.PRETTY_PRINT_OUTPUT)
                .asString(value));
    }

    public void note(String line) {
        err.println(harmless(line));
    }

    public void warn(List<Problem> warnings) {
        if (!warnings.isEmpty()) {
            note(Diagnostics.warnings(warnings));
        }
    }

    /** With nobody to ask, the answer is no. */
    public boolean asksAndAgrees(String question) throws IOException {
        if (!isTerminal(0)) {
            return false;
        }
        err.print(question + " [y/N] ");
        err.flush();
        String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    /** Text from models and logs stays text: it cannot move the cursor, or retitle the window. */
    static String harmless(String text) {
        if (text.chars().allMatch(each -> each >= ' ' && each <= '~')) {
            return text;
        }
        return text.replaceAll("\\e\\[[0-9;]*m", "").replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }
}
