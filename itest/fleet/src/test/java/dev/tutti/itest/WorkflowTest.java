package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Imperative workflows, across agents. */
class WorkflowTest extends TendedTest {
    private static final String BACKUP = """
            workflows:
              backup:
                inputs:
                  label: {type: string}
                  copies: {type: integer, default: 1}
                preconditions:
                  - {target: db, condition: [assert: [state: [equal: started]]]}
                steps:
                  quiet: {target: api, activities: [call_operation: Standard.stop], on_success: [save, files]}
                  save:
                    target: db
                    activities:
                      - call_operation: {operation: Care.backup, inputs: {VALUE: {concat: [{get_input: label}, "-", {get_input: copies}]}}}
                      - inline: {workflow: rotate, inputs: {to: {get_input: label}}}
                    on_success: [resume]
                    on_failure: [resume]
                  files:
                    target: c
                    filter: [token: [equal: first]]
                    activities: [call_operation: Care.backup]
                    on_success: [resume]
                  resume: {target: api, activities: [call_operation: Standard.start, set_state: started]}
                outputs:
                  token: [db, token]
              rotate:
                inputs: {to: {type: string}}
                steps:
                  only: {target: db, activities: [call_operation: {operation: Care.rotate, inputs: {NEW: {get_input: to}}}]}
            """;

    private void deployBackup() {
        app.node("db", "a", "type: Tended").node("api", "b");
        app.node("one", "c", "type: Tended")
                .node("two", "c", "type: Tended", "attributes: {token: other}")
                .with(BACKUP);
        deployed();
    }

    @Test
    void stepsRunOnTheirNodesAgentsInOrderWithInputsFiltersAndOutputs() {
        deployBackup();

        Command.Result result =
                app.run("workflow", "backup", "--input", "label=$x").ok();

        assertThat(result.out()).isEqualTo("token: $x\n");
        assertThat(result.err()).contains("files of two: passed over");
        assertThat(app.events())
                .hasSize(4)
                .startsWith("api stop s1")
                .contains("db backup $x-1", "one backup s1")
                .endsWith("api start");
        app.run("wait").ok();
    }

    @Test
    void aFailureTakesItsOwnPathAndFailsTheWorkflow() {
        deployBackup();
        app.set("db.backup.fail");

        assertThat(app.run("workflow", "backup", "--input", "label=x").exits(1).err())
                .contains("step save: on a/1@dev, exit code 7");

        assertThat(app.operationsOf("api")).containsExactly("stop", "start");
    }

    @Test
    void nothingRunsWithAMistakeAFalsePreconditionOrAnAgentOffline() {
        deployBackup();

        assertThat(app.run("workflow", "backups").exits(1).err()).contains("the model has backup, rotate");
        assertThat(app.run("workflow", "backup").exits(1).err()).contains("the input label of backup has no value");
        assertThat(app.run("workflow", "backup", "--input", "copies=two")
                        .exits(1)
                        .err())
                .contains("is not an integer");
        app.run("invoke", "db", "Standard.stop").ok();
        assertThat(app.run("workflow", "backup", "--input", "label=x").exits(1).err())
                .contains("precondition");
        stop("c");
        assertThat(app.run("workflow", "backup", "--input", "label=x").exits(1).err())
                .contains("c/1@dev, which holds one, is offline");

        assertThat(app.operations()).containsExactly("db stop");
    }

    @Test
    @Tag("slow")
    void aNodeThatIsStoppedOnRequestStaysSoUntilItIsStartedOrChanges() {
        app.node("pump", "a").node("other", "a");
        deployed().run("invoke", "pump", "Standard.stop").ok();

        app.node("other", "a", "properties: {setting: s2}").deploy().exits(1);
        kill("a");
        start("a");
        assertThat(app.nodeStates()).containsEntry("pump", "configured");
        assertThat(app.state()).isEqualTo("drifted");
        assertThat(app.operationsOf("pump")).containsExactly("stop");

        app.node("pump", "a", "properties: {setting: s2}").deploy().ok();
        assertThat(app.operationsOf("pump")).containsExactly("stop", "configure", "start");
    }

    @Test
    void aPathForAFailureWaitsForTheWholeGroupAndHoldsNothingUpWhenUnused() throws IOException {
        app.node("one", "a", "type: Tended")
                .node("two", "a", "type: Tended")
                .node("last", "b", "type: Tended")
                .with("""
                workflows:
                  both:
                    steps:
                      try: {target: a, activities: [call_operation: Care.backup], on_success: [finish], on_failure: [mend]}
                      mend: {target: last, activities: [call_operation: Standard.configure], on_success: [finish]}
                      finish: {target: last, activities: [call_operation: Care.backup]}
                """);
        deployed().run("workflow", "both").ok();
        assertThat(app.operationsOf("last")).containsExactly("backup");

        Command failing = FLEET.begin(
                "workflow", app.forgetEvents().set("one.backup.fail").set("two.backup.hang").id, "both");
        Await.until(() -> assertThat(failing.errSoFar()).contains("try of one: failed"));
        app.run("status").ok();
        assertThat(app.operationsOf("last")).isEmpty();
        app.clear("two.backup.hang");

        failing.result().exits(1);
        assertThat(app.operationsOf("last")).containsExactly("configure");
    }

    @Test
    void aStepCanAimAtARelationshipWhoseOperationsRunAtEitherEnd() {
        app.node("db", "a")
                .node("api", "b", "requirements: [peer: {node: db, relationship: Woven}]")
                .with("""
                workflows:
                  again:
                    steps:
                      both:
                        target: api
                        target_relationship: peer
                        activities: [call_operation: Configure.add_source, call_operation: Configure.add_target]
                """);
        deployed().run("workflow", "again").ok();

        assertThat(app.events()).containsExactly("db add_source api:1", "api add_target db:1");
    }

    @Test
    void aWorkflowCalledDeployOrdersTheNodesOrIsRefusedIfItWouldDoMore() {
        String deploy = """
                workflows:
                  deploy:
                    steps:
                      first: {target: late, activities: [delegate: deploy], on_success: [second]}
                      second: {target: early, activities: [call_operation: Standard.create, call_operation: %s]}
                """;
        app.node("early", "a", "type: Tended").node("late", "b");
        assertThat(app.with(deploy.formatted("Care.backup")).deploy().exits(1).err())
                .contains("may only call lifecycle operations");

        app.with(deploy.formatted("Standard.start")).deploy().ok();

        assertThat(app.operations())
                .containsExactly(
                        "late create",
                        "late configure",
                        "late start",
                        "early create",
                        "early configure",
                        "early start");
    }
}
