package dev.tutti.planner.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.planner.Topologies;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.tosca.model.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

    @BeforeEach
    void deploy(@TempDir Path folder) throws Exception {
        Topology subgraph = Topologies.split(Topologies.of(folder, MODEL))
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
        automation.reflexes().values().stream()
                .flatMap(List::stream)
                .forEach(reflex -> signals.put(reflex.count().signal(), new Signal(1, String.valueOf(events))));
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
    void anActionThatAnUpdateCutsShortRunsAgainOnce() {
        hear("a/1", 1, 91);
        List<Job> running = turn().jobs();

        reconciler.aim(2, false, List.of(), true);
        assertThat(turn().cancelled()).hasSize(1).isEqualTo(running);
        reconciler.finished(running.get(0), new Outcome.Cancelled(), 0);

        assertThat(coolings()).containsExactly("91");
    }
}
