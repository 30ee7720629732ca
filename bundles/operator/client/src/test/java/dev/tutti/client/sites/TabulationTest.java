package dev.tutti.client.sites;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tutti.client.model.AgentNames;
import dev.tutti.client.model.Published;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Inventory;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.split.Placement;
import dev.tutti.protocol.content.Buckets;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TabulationTest {
    private static final DeploymentId ID = DeploymentId.parse("app", "shop");
    private static final String MODEL = """
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Till:
            derived_from: tosca.nodes.Root
            properties:
              port: {type: integer, constraints: [in_range: [1, 65535]]}
              rest: {type: list, required: false}
            interfaces:
              Standard:
                operations:
                  configure:
                    implementation: op.sh
                    inputs: {PORT: {type: integer, value: {get_property: [SELF, port]}}}
        topology_template:
          inputs:
            port: {type: integer}
            city: {type: string, default: nowhere}
            rate: {type: float, default: 1.0}
            open: {type: boolean, default: false}
            tags: {type: list, entry_schema: string, default: []}
          node_templates:
            till:
              type: Till
              properties:
                port: {get_input: port}
                rest: [{get_input: city}, {get_input: rate}, {get_input: open}, {get_input: tags}]
          groups:
            store: {type: AgentGroupDefinition, members: [till]}
        """;

    @TempDir
    Path folder;

    private String model = MODEL;
    private List<String> known = List.of("0142", "0143");
    private Tables former = Tables.NONE;

    private Tables read(String name, byte[] file) throws IOException, InvalidModelException {
        Files.writeString(folder.resolve("op.sh"), "true");
        Path path = Files.writeString(folder.resolve("service.yaml"), model);
        InputsFile sites = InputsFile.read(Files.write(folder.resolve(name), file));
        List<Inventory.Item> items = known.stream()
                .map(each -> new Inventory.Item(
                        new Instance(new Address("store", "shop"), each), true, Map.of("site", each), ""))
                .toList();
        try (Source source = Source.read(
                path, List.of(), Published.NONE, new Inputs(Map.of(), null, Map.of(), true), sites, former.given())) {
            return Tabulation.of(
                    source,
                    new Placement.Agents(null, new AgentNames("shop")),
                    new Tabulation.Basis(
                            ID, former, true, items, () -> UUID.randomUUID().toString()));
        }
    }

    private Tables csv(String text) throws IOException, InvalidModelException {
        return read("sites.csv", text.getBytes(UTF_8));
    }

    private List<String> problemsOf(String text) {
        return catchThrowableOfType(InvalidModelException.class, () -> csv(text))
                .getMessage()
                .replace(folder + "/", "")
                .lines()
                .toList();
    }

    @Test
    void aTableReadsTheSameHoweverItWasSaved() throws Exception {
        List<String> plain =
                csv("instance,port,city,rate,open,tags\nstore/0142,80,\"Köln, \"\"Dom\"\"\",1.5,true,\"[a, b]\"\nstore/0143,81,,2.125,false,\n")
                        .of("store")
                        .lines();
        assertThat(plain)
                .endsWith(
                        "instance 0142: {\"city\":\"Köln, \\\"Dom\\\"\",\"open\":true,\"port\":80,\"rate\":1.5,\"tags\":[\"a\",\"b\"]}",
                        "instance 0143: {\"open\":false,\"port\":81,\"rate\":2.125}");
        String excel =
                "Stores;;;;;;\r\n\r\nGateway;Port;City;Rate;Open;Tags;# note;;\r\n142; 80 ;\"Köln, \"\"Dom\"\"\";1,5;WAHR;[a, b];\"two\r\nlines\";;\r\n;;;;;;\r\n=\"0143\";81,00;;2,125;FALSE\r\n";
        for (byte[] saved : List.of(
                ("\uFEFF" + excel).getBytes(UTF_8),
                ("sep=;\r\n" + excel).getBytes(UTF_8),
                ("\uFEFF" + excel.replace(';', '\t')).getBytes(StandardCharsets.UTF_16LE))) {
            assertThat(read("sites.csv", saved).of("store").lines()).isEqualTo(plain);
        }
        String yaml =
                "0142: {port: 80, city: 'Köln, \"Dom\"', rate: 1.5, open: true, tags: [a, b]}\nstore/0143@shop: {port: 81, city: , rate: 2.125, open: false}";
        assertThat(read("sites.yaml", yaml.getBytes(UTF_8)).of("store").lines()).isEqualTo(plain);
        assertThatThrownBy(() -> read("sites.csv", excel.getBytes("windows-1252")))
                .hasMessageContaining("sites.csv:4:10: this is not UTF-8");
    }

    @Test
    void thousandsAreReadWhereTheyLeaveNoDoubt() throws Exception {
        for (String rate : List.of("1,200.5", "1.200,5", "1\u00A0200,5", "1'200.5")) {
            assertThat(csv("instance;port;rate\n0142;8 080;" + rate + "\n0143;1;")
                            .of("store")
                            .valuesOf("0142"))
                    .containsEntry("port", "8080")
                    .containsEntry("rate", "1200.5");
        }
        assertThat(problemsOf("instance;port\n0142;8.000\n0143;1"))
                .singleElement()
                .asString()
                .contains("must be an integer");
    }

    @Test
    void aFileThatGroupsThousandsWithACommaHasNoFractionAfterOne() {
        assertThat(problemsOf("instance;port;rate\n0142;1;1,200.5\n0143;1;1,500"))
                .singleElement()
                .asString()
                .startsWith("sites.csv:3:8: 1,500 may be a fraction or in the thousands");
    }

    @Test
    void aRowThatBeginsWithAHashIsLeftOutOnlyIfItIsSureToBeAComment() throws Exception {
        assertThat(csv("# all stores, by number\n#,instance,port\n1,0142,80\n# was 79, once\n2,0143,81\n3,#0144,82\n")
                        .of("store")
                        .rows())
                .containsOnlyKeys("0142", "0143");
        assertThat(csv("#instance,port\ninstance,port\n0142,80\n#0144,82\n0143,81\n")
                        .of("store")
                        .rows())
                .containsOnlyKeys("0142", "0143");
        model = MODEL.replace("port: {type: integer}", "port: {type: integer, default: 1}");
        assertThat(problemsOf("city,instance\nKiel,0142\n#ff0000,0143\n#N/A,0144\nBonn,#REF!\n"))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("sites.csv:3:1: this may be a value or begin a comment"),
                        line -> assertThat(line).startsWith("sites.csv:4:1: the spreadsheet has left #N/A"),
                        line -> assertThat(line).startsWith("sites.csv:5:6: the spreadsheet has left #REF!"));
    }

    @Test
    void aListOrMapIsDataInWhichNumbersKeepTheirZeros() throws Exception {
        known = List.of();
        model = MODEL.replace("type: list, entry_schema: string, default", "type: list, default");
        assertThat(csv("instance;port;tags\n0142;1;[0142, 7, {concat: [a, b]}, ~]")
                        .of("store")
                        .valuesOf("0142"))
                .containsEntry("tags", "[\"0142\",7,{\"concat\":[\"a\",\"b\"]},null]");
        model = MODEL.replace("entry_schema: string", "entry_schema: integer");
        assertThat(csv("instance;port;tags\n0142;1;[+1, 7]").of("store").valuesOf("0142"))
                .containsEntry("tags", "[1,7]");
    }

    @Test
    void aGatewayThatWouldDoubtItsDefaultsNeedsARow() throws Exception {
        known = List.of("0142", "142");
        model = MODEL.replace("port: {type: integer}", "port: {type: integer, default: 1}");
        assertThat(problemsOf("instance,port\nstore/0142,2\n"))
                .singleElement()
                .asString()
                .contains("store/142 would wait, since the row of store/0142");
        assertThat(csv("instance,port\nstore/0142,2\nstore/142,\n").of("store").valuesOf("142"))
                .containsEntry("port", "1");
        assertThat(problemsOf("instance,port\nstore,2\n").get(0))
                .startsWith("sites.csv:2:1: store is an agent; name one of its instances, as in store/0142");
    }

    @Test
    void whatIsReservedCannotDifferByInstance() {
        model = MODEL.replace(
                        "  groups:",
                        "    box: {type: tosca.nodes.Compute, capabilities: {host: {properties: {num_cpus: {get_input: port}}}}}\n  groups:")
                .replace("[till]", "[till, box]");
        assertThat(problemsOf("instance,port\n0142,1\n0143,2\n"))
                .singleElement()
                .asString()
                .contains("service.yaml:27:", "cannot say what is reserved");
    }

    @Test
    void aRolloutAlsoHandsOutTheStableRowsThatDiffer() throws Exception {
        former = csv("instance,port\n0142,1\n0143,2\n");
        var staged = new Handout(csv("instance,port\n0142,3\n"), former);
        assertThat(staged.copies()
                        .map(copy -> copy.slot() + " " + copy.row().instance() + " "
                                + copy.row().values()))
                .containsExactly("NEWEST 0142 {port=3}", "STABLE 0142 {port=1}", "NEWEST 0143 {port=2}");
    }

    @Test
    void oneRunFindsEveryMistakeAtItsCell() {
        assertThat(problemsOf("""
        instance,port,rate,city
        0142,70000,"1,500","a
        b",extra
        0143,,0.5,#N/A
        0143,eighty,,
        ,1,,
        """))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("sites.csv:2:6: property port is 70000, but must meet in_range"),
                        line -> assertThat(line)
                                .startsWith("sites.csv:2:12: 1,500 may be a fraction or in the thousands"),
                        line -> assertThat(line).startsWith("sites.csv:3:4: this cell is in no column"),
                        line -> assertThat(line).startsWith("sites.csv:4:6: store/0143 has no value for input port"),
                        line -> assertThat(line).startsWith("sites.csv:4:11: the spreadsheet has left #N/A"),
                        line -> assertThat(line).startsWith("sites.csv:5:1: store/0143 already has a row, on line 4"),
                        line -> assertThat(line).startsWith("sites.csv:5:6: input port must be an integer"),
                        line -> assertThat(line).startsWith("sites.csv:6:1: this row names no instance"));
        assertThat(problemsOf("instance,port\n0142,1\n0143,\"2\n"))
                .singleElement()
                .asString()
                .startsWith("sites.csv:3:1: a quote");
        assertThat(problemsOf("instance,prot\n0142,1\n").get(0))
                .startsWith("sites.csv:1:10: the model has no input prot; did you mean port?");
    }

    @Test
    void droppedZerosAreNotPutBackWhereAnotherInstanceCouldBeMeant() {
        for (List<String> names : List.of(List.of("0142", "142"), List.of("0142", "00142"), List.of("0142", "77"))) {
            known = names;
            assertThat(problemsOf("instance,port\n142,1\n"))
                    .anyMatch(line -> line.startsWith("sites.csv:2:1: this may be meant for store/0"));
        }
    }

    @Test
    void anInstanceThatASelectorLeavesOutNeedsNoValue() throws Exception {
        model = MODEL.replace("members: [till]", "members: [till], properties: {selector: (site=0142)}");
        assertThat(csv("instance,port\n0142,1\n").of("store").rows()).containsOnlyKeys("0142");
        assertThat(problemsOf("instance,port\n0143,1\n"))
                .singleElement()
                .asString()
                .contains("no value for store/0142");
    }

    @Test
    void whatAFileLeavesOutKeepsItsValueAndIsHeldToTheNewModel() throws Exception {
        former = csv("instance,port,city\n0142,80,Bonn\n0143,8000,Kiel\n");
        Table next = csv("instance,city\n0142,\n").of("store");
        assertThat(next.valuesOf("0142")).isEqualTo(Map.of("port", "80", "city", "\"nowhere\""));
        assertThat(next.rows().get("0143")).isEqualTo(former.of("store").rows().get("0143"));
        model = MODEL.replace("65535", "1023");
        assertThat(problemsOf("instance,city\n0142,\n"))
                .singleElement()
                .asString()
                .contains("service.yaml:25:", "on store/0143, property port is 8000");
    }

    @Test
    void anInputThatDiffersByInstanceIsReadOnlyOnItsGateway() {
        String rows = "instance,port\nstore/0142,1\nstore/0143,2\n";
        model = MODEL + "  outputs: {port: {value: {get_property: [till, port]}}}\n";
        assertThat(problemsOf(rows).get(0))
                .startsWith("service.yaml:29:")
                .contains("an output or a workflow cannot read it");
        model = MODEL.replace(
                "  groups:\n",
                "    hub: {type: Till, properties: {port: {get_property: [till, port]}}}\n  groups:\n    hub: {type: AgentGroupDefinition, members: [hub]}\n");
        assertThat(problemsOf(rows).get(0)).startsWith("service.yaml:27:").contains("so hub cannot read it");
        model = MODEL.replace("members: [till]", "members: [till], properties: {retire_after: {get_input: port}}");
        assertThat(problemsOf(rows).get(0)).startsWith("service.yaml:28:").contains("cannot decide the model's shape");
        model = MODEL.replace(
                        "      type: Till\n",
                        "      type: Till\n      requirements: [dependency: {node: tosca.nodes.Root, node_filter: {properties: [port: {equal: 1}]}}]\n")
                .replace("  groups:", "    other: {type: Till, properties: {port: {get_input: port}}}\n  groups:")
                .replace("node: tosca.nodes.Root", "node: Till");
        assertThat(problemsOf(rows).get(0)).startsWith("service.yaml:24:").contains("cannot decide the model's shape");
    }

    @Test
    void changingOneOfTenThousandRowsAltersAFewSmallChunksAndAnApproverNoticesAForgedOne() throws Exception {
        known = List.of();
        former = csv("instance,port\n"
                + IntStream.range(0, 10_000)
                        .mapToObj(each -> "%04d,%d\n".formatted(each, each + 1))
                        .collect(joining()));
        var chunks = new ChunkStore(Disk.REAL, folder.resolve("chunks"));
        Sheet before = former.of("store").store(chunks);
        Table changed = csv("instance,port\n0142,9\n").of("store");
        Sheet after = changed.store(chunks);

        Set<String> sent = chunks.chunksOf(List.of(after.index(), after.rows()));
        sent.removeAll(chunks.chunksOf(List.of(before.index(), before.rows())));
        long bytes = 0;
        for (String chunk : sent) {
            bytes += chunks.read(chunk).length;
        }
        assertThat(bytes).isLessThan(16_000);
        List<String> path = Buckets.pathTo("0142", after.index(), chunks);
        assertThat(new String(chunks.read(path.get(path.size() - 1)), UTF_8))
                .contains("0142 " + changed.rows().get("0142").digest());

        assertThat(Table.read(after, chunks.open(after.rows()), chunks)).isEqualTo(changed);
        var forged = new Sheet(after.inputs(), after.common(), after.index(), before.rows());
        assertThatThrownBy(() -> Table.read(forged, chunks.open(forged.rows()), chunks))
                .hasMessageContaining("not those that its gateways would get");
    }
}
