package dev.tutti.tosca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Topology;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksumTest {
    private static final String SUM = "0123456789abcdef".repeat(4);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void urlsAndChecksumsAreReadAndComeBackAsTheyWereWritten(boolean tosca2) throws Exception {
        Topology topology = new Models(folder)
                .read((tosca2 ? Models.TOSCA_2 + "service" : Models.SIMPLE + "topology")
                        + """
                _template:
                  node_templates:
                    n:
                      type: N
                      artifacts:
                        far: {type: A, file: 'https://me:pw@host:8443/a/my%%20app.bin?v=1/2', checksum: %s, checksum_algorithm: SHA-256}
                        near: {type: A, file: near.bin, checksum: %s, checksum_algorithm: sha256}
                node_types: {N: {}}
                artifact_types: {A: {}}
                """.formatted(SUM.toUpperCase(Locale.ROOT), "1".repeat(64)));

        assertThat(topology.node("n").artifacts().values())
                .extracting(Artifact::file, Artifact::url, Artifact::checksum)
                .containsExactly(
                        tuple(SUM + "/my app.bin", "https://me:pw@host:8443/a/my%20app.bin?v=1/2", SUM),
                        tuple("near.bin", null, "1".repeat(64)));
        Topology again = new Models(folder).read(new String(TemplateWriter.write(topology), UTF_8));
        assertThat(Models.canonical(again)).isEqualTo(Models.canonical(topology));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'https://h/a?hunter2'                                                   | 5  | needs a checksum; give it
            {file: 'http://h/a?hunter2', checksum: SUM, checksum_algorithm: SHA-256} | 12 | must begin with https://
            {file: 'https://h/', checksum: SUM, checksum_algorithm: SHA-256}        | 12 | names no file
            {file: 'https://h/a/%2e%2e', checksum: SUM, checksum_algorithm: SHA-256} | 12 | names no file
            {file: 'https:///a', checksum: SUM, checksum_algorithm: SHA-256}        | 12 | names no server
            {file: 'https://h/hunter2 b', checksum: SUM, checksum_algorithm: SHA-256} | 12 | not a valid URL
            {checksum_algorithm: MD5, file: 'https://h/a', checksum: abc}           | 26 | must be SHA-256
            {checksum: abc, file: 'https://h/a', checksum_algorithm: SHA-256}       | 16 | 64 hexadecimal digits
            {checksum: SUM, file: a}                                                | 6  | add checksum_algorithm: SHA-256
            {checksum_algorithm: SHA-256, file: 'https://h/a'}                      | 41 | needs a checksum
            """)
    void aMistakeIsNamedWhereItIsWithNoSecret(String definition, int column, String message) throws Exception {
        String model = Models.SIMPLE + "topology_template:\n node_templates:\n  n:\n   type: Root\n   artifacts: {\n"
                + "    a:\n    " + definition.replace("SUM", SUM) + "}";
        assertThat(new Models(folder).refusals(model))
                .singleElement()
                .asString()
                .startsWith("model.yaml:8:" + column + ":")
                .contains(message)
                .doesNotContain("hunter2");
    }
}
