package dev.tutti.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DiagnosticsTest extends OfflineTest {
    private static final String NODES = SIMPLE + "topology_template:\n  node_templates:\n";

    private String problems(Object... arguments) {
        return tutti(arguments).exits(1).err().replace(folder + "/", "");
    }

    @Test
    void allProblemsComeInOneRunEachWithItsLineAndACaret() throws IOException {
        Path model = write("app.yaml", NODES + """
                    database: {type: Compute,\tpropertys: {}}
                    日本: {type: Root, requirements: [dependency: databsae]}
                    database: {type: Root}
                    e\u0301: {type: tosca.nodes.Compuet}
                """.replace("\n", "\r\n"));

        assertThat(problems("validate", model)).isEqualTo("""
                app.yaml:4:31: unknown key propertys in a node template; did you mean properties?
                    4 |     database: {type: Compute,    propertys: {}}
                      |                                  ^
                app.yaml:5:49: there is no node template databsae; did you mean database?
                    5 |     日本: {type: Root, requirements: [dependency: databsae]}
                      |                                                   ^
                app.yaml:6:5: duplicate key database, first on line 4; remove or rename one
                    6 |     database: {type: Root}
                      |     ^
                app.yaml:7:16: unknown node type tosca.nodes.Compuet; did you mean tosca.nodes.Compute?
                    7 |     e\u0301: {type: tosca.nodes.Compuet}
                      |               ^
                """);
    }

    @Test
    void aVeryLongLineInAnArchiveIsCutAroundTheCaret() throws IOException {
        Path zip = folder.resolve("app.csar");
        String padding = "description: " + "x".repeat(50_000);
        try (FileSystem archive = FileSystems.newFileSystem(zip, Map.of("create", "true"))) {
            Files.writeString(
                    archive.getPath("service.yaml"),
                    NODES + "    a: {type: Root, " + padding + ", colour: red, metadata: {" + padding + "}}");
        }

        List<String> lines = problems("validate", zip).lines().toList();

        assertThat(lines.get(0)).startsWith("app.csar/service.yaml:4:50036: unknown key colour");
        assertThat(lines.get(1)).startsWith("    4 | ...x").endsWith("x...").hasSizeLessThan(130);
        assertThat(lines.get(2).indexOf('^')).isEqualTo(lines.get(1).indexOf("colour"));
    }

    @Test
    void thePlannersProblemsAreQuotedToo() throws IOException {
        write("run.sh", "true\n");
        Path model = write("app.yaml", NODES + "    a: {type: Root, interfaces: {Standard: {create: run.sh}}}\n");

        assertThat(problems("split", model, "--out", folder)).contains("but no agent", "\n    4 |     a: {type: Root");
    }

    @Test
    void noSecretIsQuotedAndNoCharacterReachesTheTerminal() throws IOException {
        Path model = write("app.yaml", NODES + """
                    a: {type: Root, "x\\e]0;title\\a\\nforged.yaml:1:1": 1, metadata: {note: \u202Eturned}}
                    b: {type: Root, y: 1, metadata: {password: hunter2, at: "https://me:hunter2@host/a?key=hunter2"}}
                """);
        Path inputs = write("inputs.yaml", "unknown: hunter2\nstar: *hunter2\nbang: !hunter2\n");

        String text = problems("validate", model, "--inputs", inputs);

        assertThat(text)
                .contains(
                        "app.yaml:4:", "password: *******", "inputs.yaml:1:1:", "inputs.yaml:2:7:", "inputs.yaml:3:7:")
                .doesNotContain("hunter2", "\nforged", "\u001b", "\u0007", "\u202E");
    }

    @Test
    void thousandsOfMistakesAreAllToldAndTheFirstHundredQuoted() throws IOException {
        Path model = write(
                "app.yaml",
                NODES
                        + IntStream.range(0, 2000)
                                .mapToObj(n -> "    node%d: {type: Root, requirements: [dependency: ndoe%d]}\n"
                                        .formatted(n, n + 1000))
                                .collect(joining()));

        List<String> lines = problems("validate", model).lines().toList();

        assertThat(lines).hasSize(2000 + 2 * 100).anyMatch(line -> line.endsWith("ndoe1999; did you mean node1999?"));
    }

    @Test
    void whatIsValidButCannotBeDeployedIsAWarning() throws IOException {
        Path model = write("app.yaml", SIMPLE + """
                interface_types:
                  Door: {operations: {open: {}}, notifications: {open: {}}}
                """);

        Command.Result result = tutti("validate", model, "--json").ok();

        assertThat(result.err()).startsWith(model + ":3:50: warning: ").contains("    3 |   Door:");
        assertThat(result.json().text("valid")).isEqualTo("true");
        assertThat(result.json().get("warnings").column("line", "column")).isEqualTo(Map.of("3", "50"));
    }
}
