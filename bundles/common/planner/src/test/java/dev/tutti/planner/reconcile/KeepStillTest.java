package dev.tutti.planner.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.planner.Topologies;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Phase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeepStillTest {
    private static final String MODEL = """
            node_templates:
              pump:
                type: SoftwareComponent
                interfaces:
                  Standard: {start: cool.sh, stop: cool.sh}
                  Health: {type: tutti.interfaces.Health, check: cool.sh}
            groups:
              a: {type: AgentGroupDefinition, members: [pump]}
            """;

    @Test
    void aNodeIsCheckedAndHealedWhileTheWindowIsClosed(@TempDir Path folder) throws Exception {
        Blueprint blueprint = Blueprint.of(
                1,
                Lineage.of("", Map.of()),
                Topologies.split(Topologies.of(folder, MODEL))
                        .subgraphs()
                        .get("a")
                        .topology());
        var reconciler = new Reconciler(Progress.merge(List.of()), any -> blueprint, type -> true);
        reconciler.aim(1, false, List.of(), false);
        List<String> done = new ArrayList<>();
        boolean alive = false;

        for (int second = 0; second < 600; second++) {
            if (second == 60) {
                reconciler.keepStill("its window");
                alive = false;
                done.clear();
            }
            for (Job job : reconciler.advance(1_000L * second).jobs()) {
                alive |= job.step().phase() == Phase.START;
                done.add(job.step().name());
                Outcome outcome = alive || job.step().phase() != Phase.CHECK
                        ? new Outcome.Succeeded(Map.of())
                        : new Outcome.Failed("it is down", 1, "");
                reconciler.finished(job, outcome, 1_000L * second);
            }
        }

        assertThat(done).containsSubsequence("check", "stop", "start", "check");
        assertThat(reconciler.statuses().values()).allMatch(Status::settled);
    }
}
