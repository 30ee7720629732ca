package dev.tutti.tosca;

import static dev.tutti.tosca.Models.SIMPLE;
import static dev.tutti.tosca.Models.TOSCA_2;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of name, misspelt. */
class SuggestionsTest {
    @TempDir
    Path folder;

    private void assertSuggests(String model, String meant) throws IOException {
        assertThat(new Models(folder).problems(model))
                .anyMatch(problem -> problem.endsWith("did you mean " + meant + "?"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: Root, requirements: [dependency: sever]                              | server
            type: Root, requirements: [dependancy: server]                             | dependency
            type: Compute, capabilities: {hots: {}}                                    | host
            type: SoftwareComponent, properties: {component_versoin: 1.0.0}            | component_version
            type: DBMS, properties: {root_password: {get_input: nmae}}                 | name
            type: Compuet                                                              | tosca.nodes.Compute
            type: Root, interfaces: {Standart: {create: a.sh}}                         | Standard
            type: Root, interfaces: {Standard: {craete: a.sh}}                         | create
            type: Compute, capabilities: {host: {properties: {mem_size: 1 GiBs}}}      | GiB
            type: SoftwareComponent, properties: {admin_credential: {tokne: a}}        | token
            """)
    void inANodeTemplate(String node, String meant) throws IOException {
        assertSuggests(
                SIMPLE
                        + "topology_template: {inputs: {name: {type: string}}, node_templates: {server: {type: Compute}, n: {"
                        + node + "}}}",
                meant);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            data_types: {A: {derived_from: strnig}}                                    | string
            `imports: [{url: lib.yaml, namespace: lib}]\\nnode_types: {A: {derived_from: "lib:Prat"}}` | lib:Part
            imports: [profile: "exmaple:1.0"]                                          | example:1.0
            repositories: {store: lib}\\nimports: [{url: a.yaml, repository: stroe}]   | store
            service_template: {node_templates: {}, outputs: {o: {value: {$concta: [a]}}}} | $concat
            """, quoteCharacter = '`')
    void inAFile(String text, String meant) throws IOException {
        new Models(folder).write("lib.yaml", TOSCA_2 + "node_types: {Part: {}}");
        assertSuggests(TOSCA_2 + text.replace("\\n", "\n"), meant);
    }
}
