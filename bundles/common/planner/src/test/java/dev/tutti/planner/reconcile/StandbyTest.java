package dev.tutti.planner.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.planner.Topologies;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.tosca.model.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandbyTest {
    private static final String MODEL = """
            node_templates:
              base: {type: SoftwareComponent, interfaces: &life {Standard: {create: cool.sh, start: cool.sh, stop: cool.sh, delete: cool.sh}}}
              extra: {type: Compute, interfaces: *life, requirements: [dependency: base]}
              guest: {type: SoftwareComponent, interfaces: *life, requirements: [host: extra]}
            groups:
              one: {type: AgentGroupDefinition, members: [base], properties: {agent: a, selector: "%s"}}
              two: {type: AgentGroupDefinition, members: [extra], properties: {agent: a, selector: "%s"}}
            """;

    @TempDir
    Path folder;

    private Blueprint blueprint(String one, String two) throws Exception {
        return Blueprint.of(
                1,
                Lineage.of("", Map.of()),
                Topologies.split(Topologies.of(folder, MODEL.formatted(one, two)))
                        .subgraphs()
                        .get("a")
                        .topology());
    }

    @Test
    void aDependencyThatSomeInstanceCouldNeverMeetIsRefused() {
        assertThatThrownBy(() -> blueprint("(a=1)", "(|(a=1)(b=2))"))
                .hasMessageContaining("'extra' needs 'base' on its own instance of a");
    }

    @Test
    void aGroupStandsByWithItsGuestsAndIsDeletedOnlyWithTheDeployment() throws Exception {
        Blueprint first = blueprint("(a=1)", "(&(a=1)(b=2))");
        Map<Long, Blueprint> blueprints = Map.of(1L, first, 2L, new Blueprint(2, first.lineage()));
        Map<String, String> second = new HashMap<>();
        first.conditionalGroups().get(1).nodes().forEach(id -> second.put(id, "why"));
        var reconciler = new Reconciler(Progress.merge(List.of()), blueprints::get, type -> true);

        reconciler.aim(1, false, List.of(), false);
        reconciler.standBy(Standby.Cause.SELECTOR, second);
        assertThat(work(reconciler)).isNotEmpty().allMatch(job -> job.startsWith("base"));
        assertThat(reconciler.course().good()).isEqualTo(1);

        reconciler.standBy(Standby.Cause.SELECTOR, Map.of());
        assertThat(work(reconciler)).containsSubsequence("extra create", "guest create");

        reconciler.standBy(Standby.Cause.SELECTOR, second);
        assertThat(work(reconciler)).containsExactly("guest stop", "extra stop");
        assertThat(reconciler.statuses().values()).allMatch(Status::settled);

        reconciler = new Reconciler(reconciler.snapshot(), blueprints::get, type -> true);
        assertThat(first.conditionalGroups().stream().map(reconciler::hasJoined))
                .containsExactly(true, false);
        reconciler.standBy(Standby.Cause.SELECTOR, second);
        assertThat(work(reconciler)).isEmpty();

        reconciler.aim(2, false, List.of(), false);
        assertThat(work(reconciler)).containsExactly("guest delete", "extra delete", "base stop", "base delete");
    }

    @Test
    void aGroupIsJoinedAsItIsUntilItsSelectorChanges() throws Exception {
        Blueprint first = blueprint("(cores>=2)", "(cores>=2)");
        var reconciler = new Reconciler(
                Progress.merge(List.of()),
                revision -> revision == 1 ? first : new Blueprint(revision, first.lineage()),
                type -> true);
        reconciler.aim(1, false, List.of(), false);
        work(reconciler);
        assertThat(first.conditionalGroups()).allMatch(reconciler::hasJoinedAsItIs);
        assertThat(blueprint("(cores>=4)", "(cores>=4)").conditionalGroups())
                .allMatch(reconciler::hasJoined)
                .noneMatch(reconciler::hasJoinedAsItIs);
    }

    @ParameterizedTest
    @CsvSource({"extra, true", "base, false"})
    void anInstanceProvesNothingOfARevisionThatChangesOnlyWhatItStandsByFor(String changed, boolean aside)
            throws Exception {
        Blueprint first = blueprint("(a=1)", "(&(a=1)(b=2))");
        String model = MODEL.formatted("(a=1)", "(&(a=1)(b=2))");
        String next = changed.equals("base")
                ? model.replace("{create: cool.sh,", "{configure: cool.sh, create: cool.sh,")
                : model.replace("Compute, interfaces: *life", "Compute, interfaces: {Standard: {start: cool.sh}}");
        Topology part = Topologies.split(Topologies.of(folder, next))
                .subgraphs()
                .get("a")
                .topology();
        Map<Long, Blueprint> blueprints = Map.of(1L, first, 2L, Blueprint.of(2, first.lineage(), part));
        Map<String, String> second = new HashMap<>();
        first.conditionalGroups().get(1).nodes().forEach(id -> second.put(id, "why"));
        var reconciler = new Reconciler(Progress.merge(List.of()), blueprints::get, type -> true);
        reconciler.aim(1, false, List.of(), false);
        reconciler.standBy(Standby.Cause.SELECTOR, second);
        work(reconciler);

        reconciler.aim(2, false, List.of(), false);
        reconciler.keepRetreat();

        assertThat(work(reconciler).isEmpty()).isEqualTo(aside);
        assertThat(reconciler.standsByForAllChanges()).isEqualTo(aside);
    }

    private static List<String> work(Reconciler reconciler) {
        List<String> done = new ArrayList<>();
        for (Turn turn = reconciler.advance(0); !turn.jobs().isEmpty(); turn = reconciler.advance(0)) {
            for (Job job : turn.jobs()) {
                done.add(job.unit().name() + " " + job.step().name());

                reconciler.finished(job, new Outcome.Succeeded(Map.of()), 0);
            }
        }
        return done;
    }
}
