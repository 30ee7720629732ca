package dev.tutti.tosca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagesTest {
    private static final String MODEL = Models.SIMPLE + """
            repositories: {r: %s}
            topology_template:
              inputs: {password: {type: string, default: secret}}
              node_templates:
                n:
                  type: tosca.nodes.Container.Application.Docker
                  artifacts:
                    image: {type: tosca.artifacts.Deployment.Image.Container.Docker, %s}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://registry.hub.docker.com/ | mysql                  | docker.io/mysql
            https://example.com:5000/team/   | app:1.10               | example.com:5000/team/app:1.10
            https://example.com/v2/          | a/b@sha256:0123abcd    | example.com/a/b@sha256:0123abcd
            example.com                      | example.com/app        | example.com/app
            https://registry                 | app                    | registry:443/app
            """)
    void anImageIsNamedAfterItsRepository(String url, String file, String name) throws Exception {
        Topology topology = new Models(folder).read(MODEL.formatted(url, "file: '" + file + "', repository: r"));

        assertThat(create(topology).primary().file()).isEqualTo(name);
    }

    @Test
    void aCredentialIsAnInputAndComesBackAsItWasWritten() throws Exception {
        Topology topology = new Models(folder)
                .read(MODEL.formatted(
                        "{url: example.com, credential: {user: me, token: {get_input: password}}}",
                        "file: app, repository: r"));

        assertThat(create(topology).inputs().get(Artifact.CREDENTIAL))
                .isEqualTo(Value.fromJson("{\"user\": \"me\", \"token\": \"secret\", \"token_type\": \"password\"}"));
        Topology again = new Models(folder).read(new String(TemplateWriter.write(topology), UTF_8));
        assertThat(Models.canonical(again)).isEqualTo(Models.canonical(topology));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            example.com                              | file: app, repository: s | there is no repository s
            https://me:secret@example.com            | file: app, repository: r | this is not a registry's URL
            {url: example.com, credential: {user: u}} | file: app, repository: r | lacks the required property token
            example.com                              | file: --privileged       | this is not the name of an image
            example.com                              | file: app, checksum: ab, checksum_algorithm: MD5  | an image takes no checksum
            """)
    void aMistakeIsNamedAndNoSecretIsShown(String repository, String artifact, String problem) throws Exception {
        assertThat(new Models(folder).refusals(MODEL.formatted(repository, artifact)))
                .singleElement()
                .asString()
                .contains(problem)
                .doesNotContain("secret");
    }

    private static Operation create(Topology topology) {
        return topology.node("n").interfaces().get("Standard").operations().get("create");
    }
}
