package dev.tutti.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.session.Logbook;
import dev.tutti.mqtt.PahoTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** {@code tutti serve} on real fleets: its start, GitOps, every call and every page, on an input and on ten times that. */
@Tag("fleet")
class DashboardBenchmark {
    private static final String ONE = "/api/deployments/{id}";
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              Part:
                derived_from: tosca.nodes.Root
                properties: {label: {type: string, default: x}}
              Sensor:
                derived_from: tutti.nodes.Device
                attributes: {temperature: {type: float}}
            topology_template:
              inputs: {label: {type: string, default: x}}
              node_templates:
            """;
    private static final String FIRST =
            "type: Part, properties: {label: {get_input: label}}, interfaces: {Standard: {operations: {create: step.sh}}}";
    private static final Timetable TABLE = new Timetable();
    private static final Set<String> RUN = new HashSet<>();
    private static Browser browser;

    @TempDir
    Path folder;

    /** Which nodes each one needs, but for the first. */
    private enum Shape {
        WIDE,
        DEEP,
        DENSE;

        IntStream needs(int node) {
            return switch (this) {
                case WIDE -> IntStream.of(0);
                case DEEP -> IntStream.of(node - 1);
                case DENSE -> new Random(node).ints(4, 0, node).distinct();
            };
        }

        String keys(int node) {
            return node == 0
                    ? FIRST
                    : needs(node)
                            .mapToObj(other -> "dependency: n" + other)
                            .collect(joining(", ", "type: Part, requirements: [", "]"));
        }
    }

    @BeforeAll
    static void openBrowser(@TempDir Path profile) throws IOException {
        browser = new Browser(profile);
    }

    @AfterEach
    void noteRun(TestInfo test) {
        RUN.add(test.getDisplayName());
    }

    @AfterAll
    static void print() throws IOException {
        browser.close();
        TABLE.print();
        if (RUN.size()
                == Stream.of(DashboardBenchmark.class.getDeclaredMethods())
                        .filter(method -> method.isAnnotationPresent(Test.class))
                        .count()) {
            TABLE.checkComplete();
            TABLE.checkGrowth();
        }
    }

    @Test
    void topologies() throws Exception {
        try (var fleet = new LocalFleet("a");
                var server = new Served(fleet).live()) {
            // So that the small one is not the first to meet the code.
            visitTopology(fleet, new Visitor(server, browser, new Timetable(), "", "warm"), Shape.DENSE, 70);
            for (Shape shape : Shape.values()) {
                String name = shape.name().toLowerCase(Locale.ROOT);
                for (int size : List.of(100, 1_000)) {
                    var visitor = new Visitor(server, browser, TABLE, "100; 1,000 nodes, " + name, name + size);
                    visitTopology(fleet, visitor, shape, size);
                }
            }
        }
    }

    private void visitTopology(LocalFleet fleet, Visitor visitor, Shape shape, int size) throws Exception {
        deploy(fleet, visitor.id(), model(size, shape::keys), "a");
        awaitState(visitor, "deployed");
        visitor.first(ONE + "/topology").page("#/deployments/:id", "[data-condition=started]");
        if (shape == Shape.DENSE) {
            visitor.calls(ONE + "/topology", ONE, ONE + "/summary", ONE + "/nodes/{node}")
                    .calls(ONE + "/nodes/{node}/values", ONE + "/nodes/{node}/logs", ONE + "/diff")
                    .page("#/deployments/:id/nodes", "table");
        }
    }

    @Test
    void devicesReviewsAndHistory() throws Exception {
        try (Mapper mapper = new Mapper(folder).startBroker();
                var fleet = new LocalFleet("a,c@other");
                var server = new Served(fleet).live()) {
            Files.writeString(fleet.folderOf("a").resolve("agent.yaml"), mapper.setting());
            fleet.dev("stop", "a");
            fleet.dev("start", "a");
            fleet.tutti("plugin", "install", "twins", "--to", "a").ok();
            var visitor = new Visitor(server, browser, TABLE, "", "");
            for (int times : List.of(1, 10)) {
                devices(fleet, visitor.about("100; 1,000 devices", "plant"), 100 * times);
            }
            for (int times : List.of(1, 10)) {
                review(fleet, visitor.about("100; 1,000 files of a partner", "guest" + times + "@other"), 100 * times);
            }
            for (int times : List.of(1, 10)) {
                placements(fleet, visitor.about("3; 30 groups with a count", "placed" + times), 3 * times);
            }
            for (int times : List.of(1, 10)) {
                history(fleet, visitor.about("10; 100 revisions", "old"), 10 * times);
            }
            for (int times : List.of(1, 10)) {
                trail(fleet, visitor.about("1,000; 10,000 more events", ""), times == 1 ? 100 : 900);
            }
        }
    }

    private void devices(LocalFleet fleet, Visitor visitor, int size) throws Exception {
        deploy(fleet, visitor.id(), model(size, node -> "type: Sensor"), "a");
        Await.until(
                () -> assertThat(visitor.server().get("/api/twins").text("all")).isEqualTo("" + size));
        visitor.calls("/api/twins", ONE + "/twins/{device}")
                .page("#/devices", "table")
                .page("#/devices/:id/:device", "table");
    }

    private void review(LocalFleet fleet, Visitor visitor, int files) throws Exception {
        Path model = model(1, node -> FIRST + ", artifacts: {data: {type: tosca.artifacts.File, file: data}}");
        scatter(files, model.resolveSibling("data"));
        fleet.tutti("deploy", model, "--name", visitor.id(), "--agent", "a@dev", "--as", "other", "--no-wait")
                .ok();
        awaitState(visitor, "awaiting-approval");
        visitor.calls("/api/approvals", ONE + "/review")
                .page("#/approvals", "table")
                .page("#/deployments/:id/review", ".verdict");
        Tree review = visitor.server().get("/api/deployments/" + visitor.id() + "/review");
        String seen = "{\"revision\": 1, \"digests\": {\"a@dev\": \"%s\"}}"
                .formatted(review.get("reviews").items().get(0).text("digest"));
        visitor.post(ONE + "/reject", seen).post(ONE + "/approve", seen);
        awaitState(visitor, "deployed");
    }

    private void placements(LocalFleet fleet, Visitor visitor, int groups) throws IOException {
        Path model = model(groups, node -> FIRST);
        Files.writeString(
                model,
                IntStream.range(0, groups)
                        .mapToObj(
                                "    g%1$d: {type: AgentGroupDefinition, members: [n%1$d], properties: {agent: a, count: 1}}\n"
                                        ::formatted)
                        .collect(joining("", Files.readString(model) + "  groups:\n", "")));
        deploy(fleet, visitor.id(), model, "a");
        awaitState(visitor, "deployed");
        visitor.page("#/deployments/:id/placement", "table");
    }

    private void history(LocalFleet fleet, Visitor visitor, int revisions) throws Exception {
        deploy(fleet, visitor.id(), model(2, Shape.DEEP::keys), "a");
        try (Operator operator = dial(fleet, "dev")) {
            var deployment = operator.deployment(visitor.id());
            while (deployment.revisions().size() < revisions) {
                deployment.retry(false);
            }
            deployment.follow(null, Audience.USUAL, any -> {});
        }
        Await.until(() -> assertThat(
                        visitor.server().get("/api/deployments/old/revisions").items())
                .hasSize(revisions));
        visitor.calls(ONE + "/revisions").page("#/deployments/:id/history", ".timeline");
    }

    private static void trail(LocalFleet fleet, Visitor visitor, int segments) throws Exception {
        String last = "last of " + segments;
        try (Operator operator = dial(fleet, "dev")) {
            Logbook logbook = operator.session().logbook();
            operator.session().sync();
            logbook.catchUp();
            for (int segment = 1; segment <= segments; segment++) {
                logbook.write(Collections.nCopies(10, logbook.event("allow", segment < segments ? "some" : last)));
            }
            logbook.send();
        }
        Await.until(
                () -> assertThat(visitor.server().get("/api/audit?limit=100").text("entries"))
                        .contains(last));
        visitor.calls("/api/audit?limit=100");
    }

    @Test
    void repositories() throws Exception {
        try (var fleet = new LocalFleet("a")) {
            for (int times : List.of(1, 10)) {
                GitRepository git = repository("files" + times);
                scatter(1_000 * times, git.work.resolve("other"));
                git.sh("for each in $(seq \"$1\"); do git commit -q --allow-empty -m \"$each\"; done", 30 * times);
                follow(fleet, git, "1,000; 10,000 other files, in 30; 300 commits", "among" + times, 1, visitor -> {});
            }
            GitRepository git = repository("deployments");
            for (int size : List.of(10, 100)) {
                follow(
                        fleet,
                        git,
                        "10; 100 deployments",
                        "many",
                        size,
                        visitor -> visitor.calls("/api/git", "/api/deployments", "/api/overview", "/metrics")
                                .page("#/deployments", "table"));
            }
        }
    }

    private GitRepository repository(String name) throws IOException {
        var git = new GitRepository(folder.resolve(name));
        Files.move(model(2, Shape.DEEP::keys).getParent(), git.work.resolve("model"));
        return git;
    }

    /** One server deploys them all. The next is timed as it starts, and with a commit that changes one. */
    private void follow(
            LocalFleet fleet, GitRepository git, String input, String prefix, int size, Consumer<Visitor> visit)
            throws IOException {
        IntFunction<String> commit = label -> {
            git.sh("cat > tutti.yaml <<< \"$1\"", manifest(prefix, size, label));
            return git.commit("Label " + label);
        };
        Path secret = Files.writeString(folder.resolve("secret"), Hooks.SECRET);
        Object[] options = {"--git", git.bare, "--interval", 3_600, "--webhook-secret-file", secret};
        String first = commit.apply(0);
        try (var server = new Served(fleet, options)) {
            new Visitor(server, browser, new Timetable(), input, prefix + (size - 1)).round("", first);
            awaitState(new Visitor(server, browser, TABLE, input, prefix + (size - 1)), "deployed");
        }
        try (Served server = start(fleet, input, options)) {
            var visitor = new Visitor(server, browser, TABLE, input, "");
            visitor.round("the first commit after the start", commit.apply(1)).round("the next", commit.apply(2));
            visit.accept(visitor);
        }
    }

    private static String manifest(String prefix, int size, int label) {
        return IntStream.range(0, size)
                .mapToObj(each -> "  %s%d: {model: model, agent: a, inputs: {label: v%d}}\n"
                        .formatted(prefix, each, each == 0 ? label : 0))
                .collect(joining("", "deployments:\n", ""));
    }

    @Test
    void instances() throws Exception {
        Path model = model(5, Shape.DEEP::keys);

        for (int size : List.of(15, 150)) {
            String input = "15; 150 instances";
            try (var fleet = new LocalFleet("a", "mosquitto");
                    var crowd = new Crowd(fleet, size, folder.resolve("crowd" + size))) {
                crowd.reach(Map.of("online", (long) size));
                deploy(fleet, "tills", model, "store");
                deploy(fleet, "apart", model(2, Shape.DEEP::keys), "a");
                crowd.reach(Map.of("sent.audit", 2L * size));
                command(fleet, input, "`tutti status` of a deployment on them", "status", "tills");
                command(fleet, input, "`tutti status` of one on another agent", "status", "apart");
                command(fleet, input, "`tutti agents`", "agents");
                try (Served server = start(fleet, input)) {
                    new Visitor(server, browser, TABLE, input, "tills")
                            .calls("/healthz", "/api/instances", "/api/instances?q=berlin", ONE, ONE + "/summary")
                            .page("#/fleet", "table");
                }
            }
        }
    }

    private static void command(LocalFleet fleet, String input, String what, Object... arguments) {
        TABLE.add(what, input, Chains.seconds(() -> fleet.tutti(arguments).ok()));
    }

    private static Served start(LocalFleet fleet, String input, Object... options) {
        long began = System.nanoTime();
        Served server = new Served(fleet, options).live();
        TABLE.add("`tutti serve`, until it is healthy", input, (System.nanoTime() - began) / 1e9);
        return server;
    }

    private Path model(int nodes, IntFunction<String> keys) throws IOException {
        Path own = Files.createTempDirectory(folder, "model");
        Files.writeString(own.resolve("step.sh"), "#!/bin/sh\necho done\n");
        return Files.writeString(
                own.resolve("service.yaml"),
                IntStream.range(0, nodes)
                        .mapToObj(node -> "    n%d: {%s}\n".formatted(node, keys.apply(node)))
                        .collect(joining("", MODEL, "")));
    }

    private static void scatter(int files, Path under) throws IOException {
        for (int file = 0; file < files; file++) {
            Files.writeString(
                    Files.createDirectories(under.resolve("" + file / 100)).resolve(file + ".txt"), file + "\n");
        }
    }

    private static Operator dial(LocalFleet fleet, String organisation) throws IOException {
        return Operator.dial(new Home(fleet.home()), organisation, new PahoTransport(), Duration.ofMinutes(5));
    }

    private static void deploy(LocalFleet fleet, String id, Path model, String agent) {
        fleet.tutti("deploy", model, "--name", id, "--agent", agent, "--timeout", 300)
                .ok();
    }

    private static void awaitState(Visitor visitor, String state) {
        Await.until(() -> assertThat(visitor.server()
                        .get("/api/deployments/" + visitor.id() + "/summary")
                        .text("state"))
                .isEqualTo(state));
    }
}
