package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Notifications, and the triggers that they fire. */
class TriggerTest extends TendedTest {
    private static final String LISTENS = "interfaces: {Care: {notifications: {reading: listen.sh}}}";
    private static final String COOLING = """
            outputs:
              degrees: {value: {get_attribute: [boiler, degrees]}}
            policies:
              - cooling:
                  type: tosca.policies.Root
                  targets: [boiler, fan]
                  triggers:
                    hot:
                      event: Care.reading
                      target_filter: {node: boiler}
                      condition: [degrees: [greater_than: 80]]
                      action: [inline: cool]
            workflows:
              cool:
                steps:
                  spin:
                    target: fan
                    activities: [call_operation: {operation: Care.backup, inputs: {VALUE: {get_attribute: [boiler, degrees]}}}]
            """;

    @BeforeEach
    void addListener() {
        app.file("listen.sh", """
                stage=STAGE
                echo $$ >> "$stage/listeners"
                until [ -s "$stage/reading" ]; do sleep 0.05; done
                mv "$stage/reading" "$TUTTI_OUTPUTS"
                """);
    }

    private void sense(String degrees) throws IOException {
        Files.writeString(app.staged("reading"), "degrees=" + degrees + "\n");
        Await.until(() -> assertThat(app.staged("reading")).doesNotExist());
    }

    private List<Long> runningListeners() {
        return app.read("listeners")
                .lines()
                .map(Long::valueOf)
                .filter(Await::isRunning)
                .toList();
    }

    @Test
    void aNotificationSetsItsAttributeAndFiresATriggerWithNoBroker() throws IOException {
        app.node("boiler", "a", "type: Tended", LISTENS)
                .node("fan", "a", "type: Tended")
                .with(COOLING);
        deployed();
        stop("broker");

        sense("50");
        sense("very");
        sense("90");
        sense("90");
        Await.until(() -> assertThat(app.events()).hasSize(2));
        start("broker");

        Await.until(() -> assertThat(app.run("outputs").out()).isEqualTo("degrees: 90\n"));
        assertThat(app.events()).containsExactly("fan backup 90", "fan backup 90");
        Await.until(() -> assertThat(app.run("logs").out())
                .contains("trigger cooling.hot fires", "Care.reading is dropped: output 'degrees'"));
    }

    @Test
    @Tag("slow")
    void anEventReachesAnotherAgentOnceItIsBackAndFiresOnceAcrossRestarts() {
        app.node("boiler", "a", "type: Tended").node("fan", "b", "type: Tended").with(COOLING);
        deployed();
        stop("b");

        app.run("notify", "boiler", "Care.reading", "--output", "degrees=95").ok();
        start("b");
        Await.until(() -> assertThat(app.run("logs", "fan").out()).contains("spin: done"));
        kill("b");
        start("b");
        app.run("notify", "boiler", "Care.reading", "--output", "degrees=99").ok();

        Await.until(() -> assertThat(app.events()).containsExactly("fan backup 95", "fan backup 99"));
        assertThat(app.run("notify", "boiler", "Care.reading", "--output", "heat=1")
                        .exits(1)
                        .err())
                .contains("its outputs are: degrees");
    }

    @Test
    void anActionHasItsOwnInputsAndStopsANodeThatHasNoStop() throws IOException {
        app.file("daemon.sh", "sleep 600 & echo $! >> STAGE/listeners");
        app.node("boiler", "a", "type: Tended")
                .node("fan", "b", "type: Root", "interfaces: {Standard: {operations: {start: daemon.sh}}}");
        app.node("log", "b", "type: Tended").with("""
                inputs: {word: {type: string, default: of-the-template}}
                policies:
                  - p:
                      type: tosca.policies.Root
                      targets: [boiler]
                      triggers:
                        t:
                          event: Care.reading
                          condition: [or: [token: [equal: first], degrees: [greater_than: 80]]]
                          action: [inline: bounce]
                workflows:
                  bounce:
                    inputs: {word: {type: string, default: {get_property: [boiler, image]}}}
                    steps:
                      fan: {target: fan, activities: [call_operation: Standard.stop, call_operation: Standard.start], on_success: [log]}
                      log: {target: log, activities: [call_operation: {operation: Care.backup, inputs: {VALUE: {get_input: word}}}]}
                """);
        deployed().run("notify", "boiler", "Care.reading").ok();

        Await.until(() -> assertThat(app.events()).containsExactly("log backup v1"));
        assertThat(app.read("listeners").lines()).hasSize(2);
        assertThat(runningListeners()).hasSize(1);
        assertThat(everythingIn(FLEET.folderOf("b").resolve("state/deployments/" + app.id + "@dev")))
                .doesNotContain("of-the-template");
        app.run("undeploy", "--yes").ok();
    }

    @Test
    void aNodeThatJoinsLaterDoesNotActOnEarlierEvents() {
        app.node("boiler", "a", "type: Tended").node("fan", "b", "type: Tended").with(COOLING);
        deployed()
                .run("notify", "boiler", "Care.reading", "--output", "degrees=95")
                .ok();
        app.awaitOperation("fan backup");

        app.node("fan", "c", "type: Tended").deploy("--yes").ok();
        app.run("notify", "boiler", "Care.reading", "--output", "degrees=99").ok();

        Await.until(() -> assertThat(app.events())
                .filteredOn(event -> event.contains("backup"))
                .containsExactly("fan backup 95", "fan backup 99"));
    }

    @Test
    void oneListenerRunsAfterACrashAndNoneOnceItsNodeHasGone() {
        app.node("boiler", "a", "type: Tended", LISTENS);
        deployed();
        Await.until(() -> assertThat(runningListeners()).hasSize(1));
        long first = runningListeners().get(0);
        app.node("other", "a").deploy().ok();
        assertThat(runningListeners()).containsExactly(first);

        kill("a");
        start("a");
        Await.until(() -> assertThat(runningListeners()).hasSize(1).doesNotContain(first));
        app.run("undeploy", "--yes").ok();

        Await.until(() -> assertThat(runningListeners()).isEmpty());
    }

    @Test
    void anEventFromOutsideHasTheActionDoneToTheNodeThatIsTold() {
        app.node("left", "a", "type: Tended").node("right", "b", "type: Tended").with("""
                policies:
                  - p:
                      type: tosca.policies.Root
                      triggers: {t: {event: power.cut, action: [call_operation: Standard.stop, call_operation: Standard.start]}}
                  - idle: {type: tosca.policies.Placement}
                """);
        assertThat(app.deploy().ok().err())
                .contains("policy 'idle' has no effect")
                .doesNotContain("policy 'p'");
        app.forgetEvents().run("notify", "right", "power.cut").ok();

        Await.until(() -> assertThat(app.operations()).containsExactly("right stop", "right start"));
        app.run("wait").ok();
    }

    @Test
    void aTriggerThatCouldNeverFireOrNotOnOneAgentIsValidButNotDeployed() {
        app.node("boiler", "a", "type: Tended")
                .node("fan", "b", "type: Tended")
                .with(COOLING.replace("Care.reading", "Care.fire"));
        FLEET.tutti("validate", app.save()).ok();
        assertThat(app.deploy().exits(1).err()).contains("has a notification Care.fire, so this would never fire");

        app.with(COOLING.replace("[inline: cool]", "[inline: cool, call_operation: Care.backup]"));
        assertThat(app.deploy().exits(1).err()).contains("fires on one agent");
    }
}
