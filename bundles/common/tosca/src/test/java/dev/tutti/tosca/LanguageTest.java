package dev.tutti.tosca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of types, values and functions, outside the graph. */
class LanguageTest {
    private static final String TYPES = Models.TOSCA_2 + """
            data_types:
              Length: {derived_from: scalar, units: {m: 1}, prefixes: {"": 1, m: 0.001, k: 1000}}
              Bitrate: {derived_from: scalar, units: {bps: 1, Bps: 8}, prefixes: {"": 1, k: 1000}}
              Count: {derived_from: scalar, data_type: integer, units: {piece: 1, dozen: 12}}
            functions:
              root:
                signatures:
                  - {arguments: [{type: integer, validation: {$greater_or_equal: [$value, 0]}}], result: float}
                  - {arguments: [string], optional_arguments: [boolean], variadic: true, result: string}
            artifact_types: {Jar: {properties: {id: {type: string}}}}
            node_types:
              Box:
                properties:
                  width: {type: Length, default: 900 mm}
                  eggs: {type: Count, default: 2 dozen}
                  release: {type: version, default: "1.10"}
                  made: {type: timestamp, default: "2030-01-01T00:30:00+01:00"}
                  seal: {type: bytes, default: AAECAw==}
                  table: {type: map, entry_schema: integer, default: {a: 1, b: 2}}
                  key: {type: string, default: b}
                  least: {type: integer, default: 1}
                  most: {type: integer, default: 5, validation: {$greater_or_equal: [$value, $get_property: [SELF, least]]}}
                  digit: {type: integer, required: false, validation: {$less_than: [$value, 10]}}
                  nothing: {type: nil, required: false}
            """;

    private Models models;

    @BeforeEach
    void makeAFolder(@TempDir Path folder) {
        models = new Models(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $less_than: [@width, 1 m]                         | true
            $equal: [@width, 0.9 m]                           | true
            $valid_values: [@width, [1 km, 0.0009 km]]        | true
            $sum: [@width, 0.2 m, 1 km]                       | "1001.1 m"
            $equal: [$difference: [@width, 0.6 m], 300 mm]    | true
            $product: [@width, 2.5]                           | "2.25 m"
            $quotient: [@eggs, 5]                             | "4 piece"
            $remainder: [@eggs, 7]                            | "3 piece"
            $greater_than: [@release, "1.9"]                  | true
            $equal: [@release, 1.10.0]                        | true
            $less_than: [@made, "2030-01-01T00:00:00Z"]       | true
            $length: [@seal]                                  | 4
            $greater_than: [10 GB, 9 MB]                      | true
            $get_property: [box, table, @key]                 | 2
            {$concat: [x, @key]}: 1, {$concat$2: [x, y]}: 2   | {"xb": 1, "xy": 2}
            $or: [$equal: [@least, 1], $quotient: [@least, 0]] | true
            """)
    void aFunctionKeepsItsMeaningOnTheWayToAnAgent(String function, String result) throws Exception {
        Topology written =
                models.read(TYPES + "service_template: {node_templates: {box: {type: Box}}, outputs: {o: {value: {"
                        + function.replaceAll("@(\\w+)", "{\\$get_property: [box, $1]}") + "}}}}");
        Topology read = models.read(new String(TemplateWriter.write(written), UTF_8));

        assertThat(read.outputs()
                        .get("o")
                        .value()
                        .reduce(each ->
                                read.parameter(((Reference.Read) each).slot()).value()))
                .isEqualTo(Value.fromJson(result));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            properties: {least: 6}                                      | the default of most is 5, but must meet
            properties: {most: 12, digit: {$get_property: [SELF, most]}} | property digit is 12, but must meet
            properties: {key: {$get_property: [SELF, least]}}           | reads a value of type integer
            properties: {width: {$sum: [1 m, 1 dozen]}}                 | one of the units m, mm, km
            properties: {width: {$sum: [1 m, 1]}}                       | needs a number with a unit
            properties: {width: 1m}                                     | must be a number with a unit
            properties: {seal: abcde}                                   | Base64
            properties: {digit: null}                                   | cannot be null
            properties: {nothing: ~}                                    | must be written as null
            properties: {table: {1: 1}}                                 | must be a string; put 1 in quotes
            properties: {table: {{$concat: [a]}: 1, a: 2}}              | the key a twice
            properties: {table: {$a: 1, b: 2}}                          | must be the only key
            properties: {key: {$root: [-1]}}                            | fit no signature of $root
            properties: {key: {$root: [a, true, 1]}}                    | fit no signature of $root
            properties: {key: {$root: [4]}}                             | gives float, but string is needed
            properties: {key: {$rot: [4]}}                              | unknown function $rot
            artifacts: {a: {file: a.jar}}                               | type is missing
            artifacts: {a: {type: Jar, file: a.jar}}                    | the required property id of artifact a
            """)
    void aWrongValueIsNamed(String entry, String message) throws Exception {
        assertThat(models.problems(TYPES + "service_template: {node_templates: {box: {type: Box, " + entry + "}}}"))
                .singleElement()
                .asString()
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            group_types: {A: {members: [N]}, B: {derived_from: A, members: [M]}}                    | M widens the members of A
            data_types: {A: {derived_from: list}}                                                   | needs an entry_schema
            data_types: {A: {derived_from: string, entry_schema: string}}                           | only a list or map
            data_types: {A: {derived_from: map, key_schema: integer, entry_schema: string}}         | the keys of a map are strings
            data_types: {A: {derived_from: string, version: 1.10}}                                  | put 1.10 in quotes
            interface_types: {I: {notifications: {n: n.sh}}}                                        | cannot implement
            interface_types: {I: {operations: {o: {outputs: {a: [SELF, a]}}}}}                      | cannot map an output
            functions: {f: {signatures: [{result: Nope}]}}                                          | unknown data type Nope
            functions: {f: {signatures: [{implementation: {primary: {type: Nope, file: f}}}]}}      | unknown artifact type Nope
            service_template: {node_templates: {}, inputs: }                                        | inputs is empty
            service_template: {node_templates: {}, inputs: {a: {default: {$get_input: a}}}}         | depends on itself
            repositories: {r: https://h/}; imports: [{url: "https://h/a.yaml", repository: r}]      | remove the scheme
            functions: {f: {signatures: [{result: float}]}}; service_template: {node_templates: {}, functions: {f: {signatures: [{result: string}]}}} | only the implementation
            policy_types: {A: {triggers: {t: {event: e}}}, B: {derived_from: A, triggers: {t: {event: f}}}} | cannot be changed
            """)
    void aWrongDefinitionIsNamed(String sections, String message) throws Exception {
        assertThat(models.problems(Models.TOSCA_2 + "node_types: {N: {}, M: {}}\n" + sections.replace("; ", "\n")))
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void aGroupHasTheNodesOfTheGroupsInIt() throws Exception {
        Topology topology = models.read(Models.SIMPLE + """
                topology_template:
                  node_templates: {a: {type: Root}, b: {type: Root}, c: {type: Root}}
                  groups: {outer: {type: Root, members: [a, inner]}, inner: {type: Root, members: [b, outer]}}
                """);

        assertThat(topology.groups().get("outer").members()).containsExactly("a", "b");
    }

    @Test
    void aCallThatFitsItsSignatureIsValidButCannotRun() throws Exception {
        String model = TYPES
                + "service_template: {node_templates: {box: {type: Box, properties: {key: {$root: [a, true, false]}}}}}";

        assertThat(models.read(model).nodes()).containsKey("box");
        assertThat(models.refusals(model)).singleElement().asString().contains("$root cannot be run");
    }

    @Test
    void theTypeThatIsWantedGivesLiteralsTheirUnitsAndADefaultMayReadAnInput() throws Exception {
        Topology topology = models.read(TYPES + """
                service_template:
                  node_templates: {}
                  inputs:
                    twice: {type: Length, default: {$product: [$get_input: once, 2]}}
                    once: {type: Length, default: {$sum: [1 km, 5 m]}}
                """);

        assertThat(topology.inputs().values())
                .extracting(Parameter::value)
                .containsExactly(new Value.Text("2010 m"), new Value.Text("1005 m"));
    }

    @Test
    void aSimpleProfileConditionComparesAsItsAttributesTypeDoes() throws Exception {
        Topology topology = models.read(Models.SIMPLE + """
                node_types: {Disk: {attributes: {free: {type: scalar-unit.size}, label: {get_attribute: [SELF, tosca_name]}}}}
                topology_template:
                  node_templates: {disk: {type: Disk}, other: {type: Root}}
                  outputs: {disks: {value: {get_nodes_of_type: Disk}}}
                  workflows:
                    tidy: {preconditions: [{target: disk, condition: [free: [less_than: 1 GB]]}]}
                """);
        Expression test = models.read(new String(TemplateWriter.write(topology), UTF_8))
                .workflows()
                .get("tidy")
                .precondition();

        assertThat(test.reduce(free -> new Value.Text("900 mb"))).isEqualTo(new Value.Bool(true));
        assertThat(test.reduce(free -> new Value.Text("1 GiB"))).isEqualTo(new Value.Bool(false));
        assertThat(topology.outputs().get("disks").value()).isEqualTo(Value.fromJson("[\"disk\"]"));
    }
}
