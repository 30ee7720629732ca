package dev.tutti.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.tutti.console.doctor.Doctor;
import dev.tutti.console.doctor.Finding;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code tutti-agent doctor}. */
public final class DoctorCommand {
    private static final String USAGE = """
            Usage: tutti-agent doctor [AGENT_DIR] [--json]

            Tests all that the agent in AGENT_DIR needs, and says how to mend what fails. The agent need not be running
            or enrolled, and is not disturbed. Run it as the agent's user. It exits with 1 if a check fails.

              AGENT_DIR   Default: $TUTTI_AGENT_DIR, or else /var/lib/tutti.
              --json      Print the findings as JSON.

            Example: sudo tutti-agent doctor
            """;
    private static final String INDENT = " ".repeat(29);

    private DoctorCommand() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(arguments));
        if (words.contains("--help") || words.contains("-h")) {
            System.out.print(USAGE);
            return;
        }
        boolean json = words.removeIf("--json"::equals);
        String folder = words.isEmpty() || words.get(0).startsWith("-")
                ? System.getenv().getOrDefault("TUTTI_AGENT_DIR", Doctor.SERVICE_FOLDER.toString())
                : words.remove(0);
        if (!words.isEmpty()) {
            System.err.println(
                    "tutti-agent: '" + words.get(0) + "' is not expected here\nSee `tutti-agent doctor --help`.");
            System.exit(2);
        }
        var out = new PrintWriter(System.out, true, UTF_8);
        List<Finding> findings = Doctor.examine(Path.of(folder).toAbsolutePath().normalize(), finding -> {
            if (!json) {
                out.println(textOf(finding));
            }
        });
        long failures = findings.stream().filter(Finding::isFailure).count();
        if (json) {
            Map<String, Object> result = new LinkedHashMap<>();
            result.put("ok", failures == 0);
            result.put("checks", findings.stream().map(DoctorCommand::shapeOf).toList());
            out.println(JSON.std.asString(result));
        } else {
            out.println(
                    failures == 0
                            ? "No check failed."
                            : failures + (failures == 1 ? " check" : " checks") + " failed.");
        }
        System.exit(failures == 0 ? 0 : 1);
    }

    private static String textOf(Finding finding) {
        String text = finding.text() + (finding.mend().isEmpty() ? "" : "\nTo mend it, " + finding.mend() + ".");
        return "%-8s %-19s %s".formatted(finding.result(), finding.check(), text.replace("\n", "\n" + INDENT));
    }

    private static Map<String, String> shapeOf(Finding finding) {
        Map<String, String> shape = new LinkedHashMap<>();
        shape.put("check", finding.check());
        shape.put("result", finding.result().toString());
        shape.put("text", finding.text());
        shape.put("mend", finding.mend());
        return shape;
    }
}
