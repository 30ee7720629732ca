package dev.tutti.cli.print;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.InstanceStatus.Standing;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A thousand replicas: 100 are offline, 200 fail alike, and 50 each in a way of its own. */
class CrowdTest {
    private static final int SCREEN = 24;

    private static InstanceStatus instance(int number, int reported) {
        boolean behind = number < 100 || number >= reported;
        String message = number < 300 ? "exit code 7" : "no route to 10.0.0." + number;
        Failure failure = behind || number >= 350 ? null : new Failure("till", "start", 7, message, "at " + number, 2);
        var unit = new Status(
                "till", "till", false, failure == null ? "started" : "error", "", "", failure, failure == null);
        return new InstanceStatus(
                Address.parse("store@shop"),
                "s" + number,
                number >= 100,
                behind ? 1 : 2,
                behind ? Standing.BEHIND : failure != null ? Standing.FAILED : Standing.ARRIVED,
                List.of(unit),
                null,
                number < 100 ? "offline" : "",
                List.of());
    }

    private static DeploymentStatus status(int reported) {
        List<InstanceStatus> all = IntStream.range(0, 1000)
                .mapToObj(each -> instance(each, reported))
                .toList();
        return new DeploymentStatus("tills", 2, DeploymentStatus.State.FAILED, all, false);
    }

    @Test
    void statusCountsByRevisionAndGroupsFailuresWithinOneScreen() {
        assertThat(StatusText.of(status(1000)))
                .hasSizeLessThan(SCREEN)
                .contains(
                        "store@shop: 1000 instances: 900 at revision 2, 100 at revision 1",
                        "store@shop (200 instances: s100, s101, s102, ...): node till: start failed: exit code 7",
                        "store@shop (100 instances: s0, s1, s2, ...): offline")
                .anyMatch(line -> line.startsWith("48 rarer failures are left out"));
        assertThat(StatusText.conclusion(status(1000))).hasSizeLessThan(SCREEN);
        assertThat((List<?>) Shapes.of(status(1000)).get("failures")).hasSize(51);
        assertThat((List<?>) Shapes.of(status(1000)).get("nodes")).hasSize(1000);
    }

    @Test
    void progressStaysWithinOneScreenWhileTheyReportOneByOne() {
        var plain = new StringWriter();
        var view = new PlainProgress(new Terminal(new PrintWriter(plain), new PrintWriter(plain), false));
        IntStream.rangeClosed(0, 200).forEach(step -> view.progress(status(5 * step)));
        assertThat(plain.toString().lines()).hasSizeBetween(5, SCREEN);

        var live = new StringWriter();
        new LiveProgress(new Terminal(new PrintWriter(live), new PrintWriter(live), true)).progress(status(1000));
        assertThat(live.toString()).contains("650/1000 instances done, 250 failed, 100 offline");
        assertThat(live.toString().lines()).hasSizeLessThan(SCREEN);
    }
}
