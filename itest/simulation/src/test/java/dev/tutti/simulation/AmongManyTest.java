package dev.tutti.simulation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Conductor;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.Nodes;
import dev.tutti.client.model.Source;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.protocol.transport.Message;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What commands cost among many deployments, and for many steps. */
class AmongManyTest {
    private static final long HOUR = 3_600_000;
    private static final Instance GATEWAY = Instance.parse("a/1@org");
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            interface_types:
              Care: {operations: {oil: {description: Oils.}}}
            node_types:
              Pump: {derived_from: tosca.nodes.Root, interfaces: {Care: {type: Care, operations: {oil: op.sh}}}}
            topology_template:
              node_templates: {%s}
              workflows: {round: {steps: {%s}}}
            """;

    private final World world = new World(1);
    private final Network network = new Network(world);
    private final FileSystem files = Jimfs.newFileSystem(
            Configuration.unix().toBuilder().setAttributeViews("posix").build());
    private final List<Message> received = new ArrayList<>();
    private final Desk desk = deskOf("1");
    private Gateway gateway;

    @BeforeEach
    void up() {
        var lenient = new Judge(List.of()) {
            @Override
            void begins(Gateway at, Job job, Workloads.Thing thing) {}
        };
        gateway = new Gateway(world, network, lenient, Fault.NONE, GATEWAY, files.getPath("/gateway"));
        gateway.start();
        world.run(10_000);
        network.toOperators = received::add;
    }

    @AfterEach
    void down() throws IOException {
        files.close();
    }

    @Test
    void readingAllDeploymentsTakesNoMoreSubscriptionsForMore() {
        List<Long> subscriptions = new ArrayList<>();
        for (int count : List.of(10, 20)) {
            deployUpTo(count);
            long before = network.subscriptions;
            assertThat(at(desk, AmongManyTest::statesOfAll))
                    .hasSize(count)
                    .containsOnly(DeploymentStatus.State.DEPLOYED);
            subscriptions.add(network.subscriptions - before);
        }
        assertThat(subscriptions.get(1)).isEqualTo(subscriptions.get(0));
    }

    @Test
    void anUndeployFetchesNeitherTheReportsNorTheDetailsOfOtherDeployments() {
        deployUpTo(12);
        received.clear();

        at(deskOf("2"), operator -> operator.deployment("app3").undeploy(false, any -> true));

        assertThat(received)
                .extracting(Message::topic)
                .filteredOn(topic -> topic.contains("/report/") || topic.contains("/chunk/"))
                .isNotEmpty()
                .allMatch(topic -> topic.contains("/app3@org/"));
    }

    @Test
    void aWorkflowOfMoreStepsThanAnAgentRemembersRunsEachAndAsksForItAboutOnce() {
        int steps = 700;
        at(desk, operator -> deploy(operator.deployment("app"), 20, steps));
        long before = network.messages;

        Conductor.Result result = at(desk, operator -> {
            Deployment app = operator.deployment("app");
            var nodes = new Nodes(operator.requester(), app.status(Audience.USUAL));
            return new Conductor(nodes, app.model(), (step, how) -> {}).run("round", Map.of());
        });

        assertThat(result.failure()).isNull();
        assertThat(gateway.workloads.begun).hasSize(steps);
        assertThat(network.messages - before).isLessThan(3L * steps);
    }

    private static List<DeploymentStatus.State> statesOfAll(Operator operator)
            throws IOException, InterruptedException {
        List<Deployment> all = new ArrayList<>();
        for (String id : operator.deploymentIds()) {
            all.add(operator.deployment(id));
        }
        List<DeploymentStatus.State> states = new ArrayList<>();
        for (Deployment each : all) {
            states.add(each.status(Audience.USUAL).state());
        }
        return states;
    }

    private void deployUpTo(int count) {
        for (int next = at(desk, Operator::deploymentIds).size(); next < count; next++) {
            String id = "app" + next;
            at(desk, operator -> deploy(operator.deployment(id), 1, 1));
        }
    }

    private DeploymentStatus deploy(Deployment deployment, int nodes, int steps)
            throws IOException, InterruptedException, InvalidModelException {
        Path folder = Files.createDirectories(files.getPath("/model"));
        Files.writeString(folder.resolve("op.sh"), "true");
        Path model = Files.writeString(
                folder.resolve("model.yaml"),
                MODEL.formatted(
                        list(nodes, node -> "n" + node + ": {type: Pump}"),
                        list(
                                steps,
                                step -> "s%d: {target: n%d, activities: [call_operation: Care.oil]}"
                                        .formatted(step, step % nodes))));
        deployment.deploy(earlier -> Source.read(model, List.of(), Inputs.NONE), "a", any -> true);
        return deployment.follow(null, Audience.USUAL, any -> {});
    }

    private static String list(int size, IntFunction<String> item) {
        return IntStream.range(0, size).mapToObj(item).collect(joining(", "));
    }

    private Desk deskOf(String person) {
        return new Desk(
                world,
                network,
                Instance.parse("operators/" + person + "@org"),
                List.of(GATEWAY),
                files.getPath("/desk" + person));
    }

    private static <T> T at(Desk desk, Desk.Errand<T> errand) {
        return desk.attend("a command", HOUR, errand).orElseThrow(() -> new AssertionError(desk.refusal()));
    }
}
