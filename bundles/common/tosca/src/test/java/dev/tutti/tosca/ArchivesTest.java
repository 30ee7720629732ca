package dev.tutti.tosca;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest {
    private static final String SERVICE = Models.SIMPLE + "topology_template: {node_templates: {n: {type: Root}}}\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"--format=ustar", "--format=pax --gzip", "--format=gnu --gzip"})
    void aTarballIsReadWithItsLongNames(String options) throws Exception {
        String entry = "d".repeat(80) + "/" + "e".repeat(80) + ".yaml";
        new Models(folder).write("model/" + entry, SERVICE);
        new Models(folder).write("model/TOSCA.meta", "CSAR-Version: 2.0\nEntry-Definitions:\n " + entry + "\n");

        assertThat(Models.read(tar(options + " model"), Inputs.NONE).nodes()).containsOnlyKeys("n");
    }

    @Test
    void aTarballThatLeadsOutOrIsCutShortIsRefused() throws Exception {
        Models models = new Models(folder);
        Files.createSymbolicLink(folder.resolve("link.yaml"), models.write("service.yaml", SERVICE));

        assertThat(models.problems(tar("link.yaml"), Inputs.NONE))
                .singleElement()
                .asString()
                .contains("no plain file");
        assertThat(models.problems(tar("-P --transform=s,^,../, service.yaml"), Inputs.NONE))
                .singleElement()
                .asString()
                .contains("outside its root");
        Path cut = tar("service.yaml");
        Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 530));
        assertThat(models.problems(cut, Inputs.NONE)).singleElement().asString().contains("cut short");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CSAR-Version: 3.0                       | unknown CSAR-Version 3.0
            Entry-Definitions: ../service.yaml      | Entry-Definitions must name a file inside
            Other-Definitions: service.yaml "a b"   | correct a b
            Entry-Definitions service.yaml          | is not 'Name: value'
            """)
    void aMistakeInTheMetaFileIsNamedAtItsLine(String line, String message) throws Exception {
        Models models = new Models(folder);
        models.write("service.yaml", SERVICE);
        models.write("TOSCA.meta", "Created-By: us\n");
        assertThat(Models.read(folder, Inputs.NONE).nodes()).containsOnlyKeys("n");

        models.write("TOSCA.meta", "Created-By: us\n" + line);
        assertThat(models.problems(folder, Inputs.NONE))
                .singleElement()
                .asString()
                .startsWith("TOSCA.meta:2:")
                .contains(message);
    }

    private Path tar(String arguments) throws Exception {
        Process tar = new ProcessBuilder(("tar -cf model.tar " + arguments).split(" "))
                .directory(folder.toFile())
                .start();
        assertThat(tar.waitFor()).isZero();
        return folder.resolve("model.tar");
    }
}
