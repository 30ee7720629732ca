package dev.tutti.agent.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.agent.platform.Platform;
import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Signal;
import dev.tutti.planner.unit.Signals;
import dev.tutti.protocol.Stamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The instances a and b are to be retired after eight seconds of silence. */
class VigilTest {
    private static final Stamp REPORTED = new Stamp("life", 1);

    private final Set<String> present = new TreeSet<>();
    private final List<String> retired = new ArrayList<>();
    private Vigil vigil;
    private long now;

    private static PeerView view(String instance) {
        return new PeerView(instance, "web", 1, Map.of(Signals.RETIRE_AFTER, new Signal(0, "8")));
    }

    /** The broker then delivers the reports that it keeps. */
    @BeforeEach
    void start() {
        vigil = new Vigil(
                present.stream().map(VigilTest::view).toList(), view -> present.add(view.instance()), name -> {
                    if (present.remove(name)) {
                        retired.add(name);
                    }
                });
        List.of("a", "b").forEach(each -> vigil.report(view(each), REPORTED, present.contains(each), now));
    }

    private void pass(int seconds, String... alive) {
        for (int passed = 0; passed < seconds; passed += 2) {
            now += 2_000;
            List.of(alive).forEach(each -> vigil.heartbeat(each, new Stamp("life", now), now));
            vigil.echo(now);
        }
    }

    @Test
    void anInstanceCountsFromAHeartbeatUntilItIsSilentAndAgainOnceItIsBack() {
        assertThat(present).isEmpty();
        pass(10, "a", "b");
        pass(6, "a");
        assertThat(present).containsExactly("a", "b");
        pass(2, "a");
        assertThat(present).containsExactly("a");
        pass(2, "a", "b");
        assertThat(present).containsExactly("a", "b");
    }

    @Test
    void nothingOldKeepsAnInstanceOrBringsItBack() {
        pass(10, "a", "b");
        var last = new Stamp("life", now);
        for (int round = 0; round < 6; round++) {
            vigil.report(view("b"), REPORTED, present.contains("b"), now);
            vigil.heartbeat("b", last, now);
            vigil.heartbeat("b", new Stamp("an earlier life", now), now);
            pass(2, "a");
        }
        start();
        assertThat(present).containsExactly("a");
        assertThat(retired).containsExactly("b");
    }

    @Test
    void noOutageRetiresOneThatNeedsHalfAMinuteToReconnect() {
        List<Runnable> outages = List.of(vigil::reconnected, () -> now += 3_600_000, this::start);
        for (Runnable outage : outages) {
            pass(10, "a", "b");
            outage.run();
            pass(2, "a", "b");
            pass(32, "a");
            assertThat(retired).isEmpty();
        }
        pass(12, "a");
        assertThat(retired).containsExactly("b");
    }

    @Test
    void withNobodyToWaitForItAsksForNoEcho() {
        pass(60);
        assertThat(vigil.interval()).isEqualTo(Platform.NEVER);
        vigil.report(new PeerView("c", "db", 1, Map.of()), REPORTED, false, now);
        assertThat(present).containsExactly("c");
        assertThat(vigil.interval()).isEqualTo(Platform.NEVER);
    }
}
