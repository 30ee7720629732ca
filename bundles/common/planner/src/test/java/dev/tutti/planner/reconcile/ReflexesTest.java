package dev.tutti.planner.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.planner.Topologies;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Signals;
import dev.tutti.tosca.model.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent of a fan, which hears the events of a boiler's replicas. */
class ReflexesTest {
    private static final String MODEL = """
            node_templates: {boiler: {type: Tended}, fan: {type: Tended}}
            groups:
              a: {type: AgentGroupDefinition, members: [boiler]}
              b: {type: AgentGroupDefinition, members: [fan]}
            policies:
              - cooling: {type: tosca.policies.Root, targets: [boiler], triggers: {hot: {event: Care.reading, action: [inline: cool]}}}
            workflows:
              cool:
                steps:
                  spin:
                    target: fan
                    activities: [call_operation: {operation: Care.cool, inputs: {AT: {get_attribute: [boiler, degrees]}}}]
            """;
    private static final Outcome DONE = new Outcome.Succeeded(Map.of());

    private final Map<Long, Blueprint> blueprints = new HashMap<>();
    private Reconciler reconciler;
    private long time;

    private boolean fed;

    @TempDir
    Path folder;

    @BeforeEach
    void deploy() throws Exception {
        deploy(MODEL);
    }

    private void deploy(String model) throws Exception {
        Topology subgraph = Topologies.split(Topologies.of(folder, model))
                .subgraphs()
                .get("b")
                .topology();
        Lineage lineage = Lineage.of("", Map.of());
        blueprints.put(0L, new Blueprint(0, lineage));
        blueprints.put(1L, Blueprint.of(1, lineage, subgraph));
        blueprints.put(2L, Blueprint.of(2, lineage, subgraph));
        reconciler = new Reconciler(Progress.merge(List.of()), blueprints::get, type -> true);
        reconciler.aim(1, false, List.of(), false);
        hear("a/1", 0, 20);
        hear("a/2", 0, 20);
        assertThat(coolings()).isEmpty();
    }

    private void hear(String instance, int events, int degrees) {
        var automation = blueprints.get(1L).automation();
        Map<String, Signal> signals = new HashMap<>();
        automation
                .attributes()
                .values()
                .forEach(each -> signals.put(each.signal(), new Signal(1, String.valueOf(degrees))));
        automation.reflexes().values().stream().flatMap(List::stream).forEach(reflex -> {
            signals.put(reflex.count().signal(), new Signal(1, String.valueOf(events)));
            if (fed) {
                signals.put(Signals.live(reflex.count()), new Signal(1, "true"));
            }
        });
        reconciler.hear(new PeerView(instance, "a", 1, signals));
    }

    private Turn turn() {
        time += 1_000;
        Turn turn = reconciler.advance(time);
        turn.answers().forEach(Call.Answer::deliver);
        return turn;
    }

    /** Lets every job succeed until all is quiet, and gives the degrees at which the fan was run. */
    private List<String> coolings() {
        List<String> degrees = new ArrayList<>();
        for (Turn turn = turn(); !turn.jobs().isEmpty() || !turn.answers().isEmpty(); turn = turn()) {
            for (Job job : turn.jobs()) {
                degrees.add(job.inputs(place -> place, Map.of()).get("AT").text());
                assertThat(degrees).hasSizeLessThan(10);
                reconciler.finished(job, DONE, 0);
            }
        }
        return degrees;
    }

    @Test
    void eachReplicasEventsFireTheTriggerOnThatReplicasValues() {
        hear("a/1", 1, 91);
        assertThat(coolings()).containsExactly("91");

        hear("a/2", 1, 92);
        assertThat(coolings()).containsExactly("92");

        hear("a/1", 1, 91);
        assertThat(coolings()).isEmpty();
    }

    @Test
    void aConditionOnAFeedThatTurnsTrueAgainDuringTheActionFiresAgain() throws Exception {
        fed = true;
        deploy(MODEL.replace("action:", "condition: [degrees: [greater_than: 80]], action:")
                .replace("{get_attribute: [boiler, degrees]}", "full"));
        hear("a/1", 1, 91);
        Job running = turn().jobs().get(0);
        hear("a/1", 2, 20);
        turn();
        hear("a/1", 3, 92);
        turn();
        reconciler.finished(running, DONE, 0);
        assertThat(coolings()).containsExactly("full");

        hear("a/1", 4, 93);
        assertThat(coolings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            start | create: cool.sh                                                                      | b
            stop  | create: cool.sh                                                                      | b
            start | stop: cool.sh                                                                        | b
            stop  | start: cool.sh                                                                       | a
            start | create: {implementation: {primary: {type: tosca.artifacts.Deployment.Image.Container.Docker, file: boiler}}} | a
            """)
    void aStartOrStopIsForTheEventsNodeOnlyIfItWouldDoSomethingThere(String called, String ofBoiler, String agent)
            throws Exception {
        Topology model = Topologies.of(folder, """
                node_templates:
                  boiler: {type: Tended, interfaces: {Standard: {operations: {%s}}}}
                  fan: {type: Tended, interfaces: {Standard: {operations: {start: cool.sh}}}}
                groups:
                  a: {type: AgentGroupDefinition, members: [boiler]}
                  b: {type: AgentGroupDefinition, members: [fan]}
                policies:
                  - cooling:
                      type: tosca.policies.Root
                      targets: [boiler, fan]
                      triggers:
                        hot: {event: Care.reading, target_filter: {node: boiler}, action: [call_operation: Standard.%s]}
                """.formatted(ofBoiler, called));

        Topologies.split(model)
                .subgraphs()
                .forEach((name, subgraph) ->
                        assertThat(subgraph.topology().workflows()).hasSize(name.equals(agent) ? 1 : 0));
    }

    @Test
    void anActionThatAnUpdateCutsShortRunsAgainOnce() {
        hear("a/1", 1, 91);
        List<Job> running = turn().jobs();

        reconciler.aim(2, false, List.of(), true);
        assertThat(turn().cancelled()).hasSize(1).isEqualTo(running);
        reconciler.finished(running.get(0), new Outcome.Cancelled(), 0);

        assertThat(coolings()).containsExactly("91");
    }
}
