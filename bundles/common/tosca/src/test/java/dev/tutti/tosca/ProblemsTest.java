package dev.tutti.tosca;

import static dev.tutti.tosca.Models.SIMPLE;
import static dev.tutti.tosca.Models.TOSCA_2;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.InvalidModelException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProblemsTest {
    private Models models;

    @BeforeEach
    void makeAFolder(@TempDir Path folder) {
        models = new Models(folder);
    }

    @Test
    void allProblemsComeInOneRunAndNoneCausesAnother() throws Exception {
        assertThat(models.problems(SIMPLE + """
                topology_template:
                  node_templates:
                    a:
                      type: Nope
                    b:
                      type: Database
                      properties:
                        name: {get_property: [a, name]}
                        port: eighty
                      requirements:
                        - host: a
                """))
                .containsExactly(
                        "model.yaml:5:13: unknown node type Nope; define it under node_types, or import the file or profile that does",
                        "model.yaml:10:15: property port must be an integer, but is \"eighty\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            copy: other                                          | there is no template other to copy
            propertys: {}                                        | unknown key propertys in a node template
            type: DBMS                                           | duplicate key type
            requirements: [host: nobody]                         | there is no node template nobody
            requirements: [host: n]                              | needs a tosca.nodes.Compute
            requirements: [hots: n]                              | has no requirement hots; did you mean host?
            interfaces: {Standard: {craete: a.sh}}               | has no operation craete
            interfaces: {Standart: {create: a.sh}}               | no interface Standart
            interfaces: {Standard: {create: ../a.sh}}            | outside the model's folder
            interfaces: {Standard: {stop: {outputs: {a: [SELF, b]}}}} | node n has no attribute b
            artifacts: {a: {file: a, repository: r}}             | there is no repository r
            properties: {root_password: 1.10}                    | but is ***; put it in quotes
            properties: {admin_credential: {user: u}}            | lacks the required property token
            properties: {port: {get_property: [SELF, port]}}     | depend on each other: n.port -> n.port
            properties: {port: {get_property: [SELF, state]}}    | so use get_attribute
            properties: {port: {get_property: [HOST, port]}}     | no host of node n
            properties: {port: {get_property: [TARGET, port]}}   | only in a relationship
            properties: {port: {concat: [1, 2]}}                 | must be an integer
            properties: {port: {get_input: port}}                | the model has no input port
            properties: {port: *nowhere}                         | no anchor &nowhere
            properties: {port: !!binary 12}                      | the YAML tag !!binary
            properties: {port: [}                                | not valid YAML
            capabilities: {host: {properties: {cpu_frequency: 99 MHz}}} | must meet greater_or_equal: 0.1 GHz
            capabilities: {host: {properties: {mem_size: 4 GHz}}} | must be a size
            """)
    void aMistakeInANodeIsNamedAtItsLine(String entry, String message) throws Exception {
        assertThat(models.problems(
                        SIMPLE + "topology_template:\n  node_templates:\n    n:\n      type: DBMS\n      " + entry))
                .singleElement()
                .asString()
                .startsWith("model.yaml:6:")
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            service_template: {node_templates: {}, substitution_mappings: {}} | node_type is missing
            service_template: {node_templates: {}, outputs: {o: $HOME}}       | if it is text, write $$HOME
            imports: ["https://example.invalid/types.yaml"]                   | nothing is fetched here
            dsl_definitions: {a: &a 1, b: 2}                                  | b has no anchor
            data_types: {A: {derived_from: scalar, units: {m: 1, metre: 1}}}  | canonical_unit must name
            imports: [profile: nowhere]                                       | unknown profile nowhere
            node_types: {A: {derived_from: B}, B: {derived_from: A}}          | derives from itself: A -> B -> A
            node_types: {A: {derived_from: tosca.nodes.Root}}                 | unknown node type tosca.nodes.Root
            data_types: {A: {properties: {a: {type: A, default: {}}}}}        | too many defaults
            data_types: {A: {properties: {a: {type: boolean, default: True}}}} | must be true or false
            data_types: {A: {derived_from: scalar, units: {m: 2}}}            | whose multiplier is 1
            group_types: {A: {properties: {a: {type: string, value: x}}}, B: {derived_from: A, properties: {a: y}}} | has a fixed value
            """)
    void aMistakeInATosca2FileIsNamed(String section, String message) throws Exception {
        assertThat(models.problems(TOSCA_2 + section))
                .singleElement()
                .asString()
                .startsWith("model.yaml:2:")
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            version   | {$greater_than: [$value, "1.9"]}                   | "1.10"               | 1.9.0.beta
            timestamp | {$less_than: [$value, "2030-01-01T00:00:00Z"]}     | 2030-01-01T00:30:00+01:00 | 2029-12-31T23:30:00-01:00
            Length    | {$valid_values: [$value, [0.3 m]]}                 | 300 mm               | 3 mm
            list      | {$or: [$equal: [$length: [$value], 0], $equal: [$value: [0], 1]]} | []    | [2]
            """)
    void aValidationClauseComparesAsItsTypeDoes(String type, String clause, String good, String bad) throws Exception {
        String model = TOSCA_2 + """
                data_types:
                  Length: {derived_from: scalar, units: {m: 1}, prefixes: {"": 1, m: 0.001}}
                service_template:
                  node_templates: {}
                  inputs:
                    x:
                """ + "      type: " + type + "\n      validation: " + clause + "\n      default: ";
        assertThat(models.read(model + good).inputs()).containsKey("x");
        assertThat(models.problems(model + bad)).singleElement().asString().contains("must meet the validation clause");
    }

    @Test
    void yamlThatWouldExhaustTheMachineIsRefused() throws Exception {
        StringBuilder bomb = new StringBuilder(SIMPLE + "dsl_definitions:\n  a0: &a0 [x]\n");
        for (int i = 1; i < 40; i++) {
            bomb.append("  a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThat(models.problems(bomb.toString())).singleElement().asString().contains("aliases expand");
        assertThat(models.problems(SIMPLE + "metadata: " + "[".repeat(100_000)))
                .singleElement()
                .asString()
                .contains("nested more than");
    }

    @Test
    void aDamagedModelIsReadOrRefusedButNeverThrowsAnythingElse() throws Exception {
        List<String> models =
                List.of(Models.shop(), new String(TemplateWriter.write(this.models.read(Models.shop())), UTF_8));
        String[] words = {
            "",
            "~",
            "[]",
            "{}",
            "[[]]",
            "-1",
            "1e999",
            "SELF",
            "HOST",
            "ALL",
            "$value",
            "{a: b}",
            "app",
            "db",
            "host",
            "type",
            "Root",
            "list",
            "scalar",
            "\"\\U99999999\"",
            "\0"
        };
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 600; round++) {
            String model = models.get(round % 2);
            var spots = Pattern.compile("[\\w.$/]+|\\[[^\\[\\]]*]|\\{[^{}]*}")
                    .matcher(model)
                    .results()
                    .toList();
            var spot = spots.get(random.nextInt(spots.size()));
            try {
                this.models.read(model.substring(0, spot.start())
                        + words[random.nextInt(words.length)]
                        + model.substring(spot.end()));
            } catch (InvalidModelException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(300, 599);
    }
}
