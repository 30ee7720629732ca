package dev.tutti.tosca;

import static dev.tutti.tosca.Models.SIMPLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give the same result as clean ones, or a message that names the cause. */
class SavedFilesTest {
    private static final String SERVICE = SIMPLE + """
            imports: [lib/types.yaml]
            topology_template:
              inputs:
                country: {type: string, default: no}
                town: {type: string, default: Tromsø}
              node_templates:
                a: &usual {type: Part}
                b: {<<: *usual, requirements: [dependency: a]}
            """;
    private static final String TYPES = SIMPLE + "node_types: {Part: {derived_from: Root}}\n";

    private Models models;
    private Topology clean;

    @BeforeEach
    void readTheCleanOne(@TempDir Path folder) throws Exception {
        models = new Models(folder.resolve("My Models (2)"));
        models.write("lib/types.yaml", TYPES);
        clean = models.read(SERVICE);
    }

    private void assertReadsAsClean(Path model) throws Exception {
        assertThat(Models.canonical(Models.read(model, Inputs.NONE))).isEqualTo(Models.canonical(clean));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void anyUnicodeIsReadWithOrWithoutAMarkAndFoundInItsFolder(String encoding) throws Exception {
        models.write("inputs.yaml", "town: Oslo\n");
        for (String text : new String[] {SERVICE, "\uFEFF" + SERVICE.replace("\n", "\r\n")}) {
            Files.writeString(models.folder().resolve("model.yaml"), text, Charset.forName(encoding));
            assertReadsAsClean(models.folder());
        }
    }

    @Test
    void lineEndsTabsBetweenWordsAndDocumentMarksChangeNothing() throws Exception {
        assertReadsAsClean(models.write("model.yaml", SERVICE.replace("\n", "\r")));
        assertReadsAsClean(
                models.write("model.yaml", SERVICE.replace(": ", ":\t").replace("\n", "\t\n")));
        assertReadsAsClean(models.write("model.yaml", "%YAML 1.2\n---\n" + SERVICE + "...\n---\n# the end\n"));
    }

    @Test
    void aCharacterOfTwoHalvesMayLieAcrossTheParsersBuffers() throws Exception {
        for (String shift : new String[] {"#", "# "}) {
            assertReadsAsClean(models.write("model.yaml", SERVICE + shift + "😀".repeat(200_000)));
        }
    }

    @Test
    void noIsTextAndANumberIsNotTakenForText() throws Exception {
        assertThat(clean.inputs().get("country").value()).isEqualTo(new Value.Text("no"));
        assertThat(models.problems(SERVICE.replace("default: no", "default: 1.10")))
                .singleElement()
                .asString()
                .startsWith("model.yaml:5:38:")
                .contains("quotes");
    }

    @Test
    void latin1IsNamedAtItsFirstCharacter() throws Exception {
        Path file = Files.writeString(models.folder().resolve("model.yaml"), SERVICE, ISO_8859_1);
        assertThat(models.problems(file, Inputs.NONE))
                .singleElement()
                .asString()
                .startsWith("model.yaml:6:40:")
                .contains("Latin-1", "save it as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `    town`      | `\ttown`            | 6:1  | indented with a tab
            `    town`      | `\u00A0\u00A0\u00A0\u00A0town` | 6:1 | no-break spaces
            `    town`      | `   town`           | 6:4  | does not line up
            Tromsø          | "Tromsø             | 6:35 | quote is never closed
            Tromsø          | "C:\\Users"         | 6:40 | backslash
            Tromsø          | @home               | 6:35 | put it in quotes
            `Tromsø}`       | Tromsø              | 7:17 | the bracket on line 6
            `  node_templates:` | `  note: see: this` | 7:12 | quote a value that holds ': '
            """)
    void aSlipInTheYamlIsNamed(String right, String wrong, String place, String cause) throws Exception {
        assertThat(models.problems(SERVICE.replace(right, wrong)))
                .anySatisfy(problem -> assertThat(problem)
                        .startsWith("model.yaml:" + place + ":")
                        .contains(cause));
    }

    @Test
    void whatComesAlongFromAWebPageIsNamed() throws Exception {
        assertThat(models.problems("```yaml\n" + SERVICE + "```").get(0)).contains(":1:1:", "Markdown");
        assertThat(models.problems(SERVICE.replace("imports: ", "imports:\u00A0"))
                        .get(0))
                .contains("no-break space");
    }

    @Test
    void mistakesInTheYamlHideNoOthers() throws Exception {
        assertThat(models.problems(
                        SERVICE.replace("*usual", "*usaul") + "    a: {}\n    c: !Ref {type: Part}\n---\nx: 1"))
                .satisfiesExactly(
                        problem -> assertThat(problem).contains(":9:", "type is missing"),
                        problem -> assertThat(problem).contains(":9:", "no anchor &usaul", "did you mean usual?"),
                        problem -> assertThat(problem).contains(":10:", "duplicate key a, first on line 8"),
                        problem -> assertThat(problem).contains(":11:", "tag !Ref"),
                        problem -> assertThat(problem).contains(":12:", "a second YAML document"));
    }

    @Test
    void zipsFromMacOsAndWindowsAreRead() throws Exception {
        Path zip = models.folder().resolve("app.zip");
        assertReadsAsClean(Files.write(
                zip,
                Zip.of(
                        UTF_8,
                        "my app/service.yaml",
                        SERVICE,
                        "my app/lib/types.yaml",
                        TYPES,
                        "my app/.DS_Store",
                        "",
                        "__MACOSX/my app/._service.yaml",
                        "\0\5")));
        assertReadsAsClean(Files.write(
                zip, Zip.of(UTF_8, "app\\lib\\", "", "app\\service.yaml", SERVICE, "app\\lib\\types.yaml", TYPES)));
        assertReadsAsClean(Files.write(
                zip, Zip.of(Charset.forName("IBM437"), "Küche/service.yaml", SERVICE, "Küche/lib/types.yaml", TYPES)));
    }
}
