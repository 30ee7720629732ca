package dev.tutti.client.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.TemplateWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a model's imports and files come from. */
class SourceTest {
    private static final String HEADER = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

    @TempDir
    Path folder;

    private final Map<String, String> served = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private String url;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("localhost"), 0), 0);
        url = "http://localhost:" + server.getAddress().getPort();
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            requests.add(path + " " + exchange.getRequestHeaders().getFirst("Authorization"));
            String body = served.getOrDefault(path, "missing");
            if (body.startsWith("-> ")) {
                exchange.getResponseHeaders().add("Location", body.substring(3));
            }
            exchange.sendResponseHeaders(body.startsWith("-> ") ? 302 : body.equals("missing") ? 404 : 200, 0);
            if (!body.equals("never")) {
                exchange.getResponseBody().write(body.getBytes(UTF_8));
                exchange.close();
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void anImportIsFetchedOnceWithItsCredentialAndBringsItsNeighbours() throws Exception {
        served.put("/repo/types.yaml", "-> /v2/types.yaml");
        served.put("/v2/types.yaml", HEADER + "imports: [base.yaml]\nnode_types: {Far: {derived_from: Base}}");
        served.put("/v2/base.yaml", HEADER + "node_types: {Base: {}}");
        Path model = write("service.yaml", HEADER + """
                repositories: {r: {url: "%s/repo", credential: {user: a, token: b}}}
                imports: [{file: types.yaml, repository: r}]
                topology_template: {node_templates: {n: {type: Far}}}
                """.formatted(url));

        try (Source source = Source.read(model, List.of(), Inputs.NONE)) {
            assertThat(source.topology().node("n").type().lineage()).startsWith("Far", "Base");
            assertThat(new String(TemplateWriter.write(source.topology()), UTF_8))
                    .doesNotContain("localhost");
        }
        assertThat(requests)
                .containsExactly("/repo/types.yaml Basic YTpi", "/v2/types.yaml Basic YTpi", "/v2/base.yaml null");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            missing                            | the server answered 404
            never                              | it took more than 1 s
            LARGE                              | it is larger than 1 MiB
            -> /types.yaml                     | redirected more than 5 times
            -> file:LOCAL                      | redirected away from HTTPS
            imports: ["file:LOCAL"]            | only from its own server
            imports: [LOCAL]                   | the server answered 404
            """)
    void aFetchHasLimitsAndReachesNoLocalFile(String answer, String message) throws Exception {
        String body = answer.replace("LARGE", "#".repeat(2 << 20))
                .replace("LOCAL", write("local.yaml", HEADER).toString());
        served.put("/types.yaml", body.startsWith("imports") ? HEADER + body : body);
        Path model = write("service.yaml", HEADER + "imports: ['" + url + "/types.yaml?hunter2']");
        var fetcher = new WebFetcher(Duration.ofSeconds(body.equals("never") ? 1 : 30), 1 << 20);

        assertThatThrownBy(() -> Source.validate(model, List.of(), Published.NONE, Inputs.NONE, fetcher))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void artifactsComeFromProfilesRepositoriesAndTheRoot() throws Exception {
        write("profiles/p.yaml", """
                tosca_definitions_version: tosca_2_0
                profile: p
                node_types: {Far: {artifacts: {far: far.txt}}}
                """);
        write("model/types/near.yaml", HEADER + """
                repositories: {shelf: "file:../shelf"}
                node_types:
                  Near:
                    artifacts:
                      rooted: /a.txt
                      guessed: b.txt
                      shelved: {file: c.txt, repository: shelf, checksum_algorithm: MD5, checksum: 9dd4e461268c8034f5c8564e155c67a6}
                """);
        write("model/service.yaml", """
                tosca_definitions_version: tosca_2_0
                imports: [profile: p, types/near.yaml]
                service_template: {node_templates: {far: {type: Far}, near: {type: Near}}}
                """);
        for (String file : List.of("profiles/far.txt", "model/a.txt", "model/b.txt", "model/shelf/c.txt")) {
            write(file, "x");
        }
        List<Path> profiles = List.of(folder.resolve("profiles"));
        Path packed = folder.resolve("packed.csar");

        try (Source source = Source.read(folder.resolve("model"), profiles, Inputs.NONE);
                OutputStream out = Files.newOutputStream(packed)) {
            source.writeCsar(source.topology(), out);
        }
        try (Source again = Source.read(packed, List.of(), Inputs.NONE)) {
            assertThat(again.digests()).containsOnlyKeys(".profiles/1/far.txt", "a.txt", "b.txt", "shelf/c.txt");
        }
        write("model/shelf/c.txt", "y");
        assertThatThrownBy(() -> Source.read(folder.resolve("model"), profiles, Inputs.NONE))
                .hasMessageContaining("does not match");
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }
}
