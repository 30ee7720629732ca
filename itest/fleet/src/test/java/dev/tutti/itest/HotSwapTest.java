package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.Implementation;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One version of a bundle takes the place of another while the agent works. */
@Tag("slow")
class HotSwapTest extends PluginFleetTest {
    @Test
    void runningOperationsFinishOnTheOldVersionAndNothingElseNotices() throws IOException {
        install(TestBundle.probe("bystander." + app.id, 7, app)).ok();
        deployProbes("slow", "quick");
        long connections = connections();
        Command slow = FLEET.begin("invoke", app.set("slow.ask.hang").id, "slow", "Probe.ask");
        awaitEvent("1 runs slow.ask");

        install(probe(2)).ok();
        assertThat(ask("quick").text("version")).isEqualTo("2.0.0");
        app.clear("slow.ask.hang");

        assertThat(slow.result().ok().out()).contains("version: 1.0.0");
        awaitEvent("1 stops");
        assertThat(events()).containsExactly("1 runs slow.ask", "2 starts", "2 runs quick.ask", "1 stops");
        assertThat(connections()).isEqualTo(connections);
    }

    @Test
    void aBundleThatDoesNotResolveOrActivateIsRefusedInPlainWordsAndTheOldOneStays() throws IOException {
        deployProbes("valve");
        String probe = "<implementation class='" + Probe.class.getName() + "'/>";
        String broken = "<implementation class='" + Probe.Broken.class.getName()
                + "'/><service><provide interface='java.lang.Runnable'/></service>";
        Map<String, TestBundle> refusals = new LinkedHashMap<>();
        refusals.put(
                "nothing provides the package com.acme.serial in version 2.0.0 or later, below 3.0.0",
                probe(2).importing("com.acme.serial;version=\"[2,3)\""));
        refusals.put(
                "it needs Java 99, and this gateway has Java",
                probe(2).header("Require-Capability", "osgi.ee;filter:=\"(&(osgi.ee=JavaSE)(version=99))\""));
        refusals.put("2.0.0 is refused: no sensor", probe(2).header("Probe-Start", "throws"));
        refusals.put("it had not started after 3 seconds", probe(2).header("Probe-Start", "hangs"));
        refusals.put(
                "the class dev.tutti.api.operation.Executor is neither in the bundle nor",
                probe(2).header("Import-Package", "org.osgi.framework"));
        refusals.put(
                "its component valve needs the service java.lang.Readable, which nothing provides",
                probe(2).component(probe + "<reference name='r' interface='java.lang.Readable'/>"));
        refusals.put(
                "its component valve cannot be activated: java.lang.IllegalStateException: no serial port",
                probe(2).component(broken));
        refusals.put(
                "it has a copy of its own of dev.tutti.api.operation.Executor",
                probe(2).header("Import-Package", "org.osgi.framework,dev.tutti.protocol.transport")
                        .with(
                                Executor.class,
                                Implementation.class,
                                OperationContext.class,
                                OperationFailedException.class));

        for (Map.Entry<String, TestBundle> refusal : refusals.entrySet()) {
            assertThat(install(refusal.getValue()).exits(1).err()).contains(refusal.getKey());
        }

        assertThat(ask("valve").text("version")).isEqualTo("1.0.0");
        assertThat(versions()).containsEntry(name, "1.0.0");
        assertThat(events()).doesNotContain("1 stops", "1 starts");
    }

    @Test
    void aNewVersionRunsItsOwnClassesThoughItImportsWhatItExports() throws IOException {
        String own = Probe.class.getPackageName();
        install(probe(1).header("Export-Package", own + ";version=1").importing(own))
                .ok();
        app.node("valve", "p", "type: " + name + ".Node").deploy().ok();

        install(probe(2).header("Export-Package", own + ";version=1").importing(own))
                .ok();

        assertThat(ask("valve").text("classes")).isEqualTo("2.0.0");
    }

    @Test
    void aBundleThatEndsTheProcessIsGivenUpOn() throws IOException {
        long agent = Long.parseLong(FLEET.member("p").text("pid"));
        Command install = beginInstall(probe(1).header("Probe-Start", "halts"));
        Await.until(() -> assertThat(Await.isRunning(agent)).isFalse());

        crashLoop(4);
        startAgent();

        assertThat(install.result().exits(1).err()).contains("the agent has ended 5 times while running it");
    }

    @Test
    void theTransportIsSwappedWithAReconnectUnlessTheNewOneCannotConnect() throws IOException {
        long connections = connections();
        String pid = FLEET.member("p").text("pid");

        install(TestBundle.copyOf("plugins/tutti-mqtt")).ok();
        assertThat(connections()).isEqualTo(connections + 1);

        TestBundle deaf = TestBundle.probe("dev.tutti.mqtt", 10, app).header("Probe-Start", "deaf");
        assertThat(install(deaf).exits(1).err()).contains("had not reached the broker after 9 seconds");
        assertThat(install(TestBundle.probe("dev.tutti.mqtt", 11, app)).exits(1).err())
                .contains("had not reached the broker");
        assertThat(versions()).containsEntry("dev.tutti.mqtt", "9.0.0");

        remove("dev.tutti.mqtt").ok();
        assertThat(versions().get("dev.tutti.mqtt")).isNotEqualTo("9.0.0");
        assertThat(FLEET.member("p").text("pid")).isEqualTo(pid);
    }

    @Test
    void forACoreBundleTheAgentDrainsAndTheProcessAndTheWorkloadsKeepRunning() throws IOException {
        app.node(
                "daemon",
                "p",
                "type: tutti.nodes.Process",
                "properties: {command: [sh, -c, \"echo $$ > '%s'; exec sleep 600\"]}".formatted(app.staged("daemon")));
        deployProbes("slow");
        long daemon = app.pid("daemon");
        String pid = FLEET.member("p").text("pid");
        Command slow = FLEET.begin("invoke", app.set("slow.ask.hang").id, "slow", "Probe.ask");
        awaitEvent("1 runs slow.ask");

        Command install = beginInstall(TestBundle.copyOf("bundles/tutti-planner"));
        Await.until(() -> assertThat(
                        FLEET.tutti("logs", "plugin.p..dev.tutti.planner").out())
                .contains("lets its operations finish"));
        assertThat(events()).containsExactly("1 runs slow.ask");
        app.clear("slow.ask.hang");

        slow.result().ok();
        install.result().ok();
        assertThat(versions()).containsEntry("dev.tutti.planner", "9.0.0");
        remove("dev.tutti.planner").ok();
        assertThat(versions()).doesNotContainKey("dev.tutti.planner");
        assertThat(ask("slow").text("pid")).isEqualTo(pid);
        assertThat(events())
                .filteredOn(event -> event.contains("runs"))
                .containsOnly("1 runs slow.ask")
                .hasSize(2);
        assertThat(app.pid("daemon")).isEqualTo(daemon).matches(Await::isRunning);
        app.run("undeploy", "--yes").ok();
        assertThat(Await.isRunning(daemon)).isFalse();
    }

    @Test
    void theLauncherGoesBackFromACoreThatDoesNotWork() throws IOException {
        String pid = FLEET.member("p").text("pid");
        long connections = connections();

        assertThat(install(TestBundle.copyOf("bundles/tutti-storage").importing("com.acme.absent"))
                        .exits(1)
                        .err())
                .contains("nothing provides the package com.acme.absent");
        assertThat(connections()).isEqualTo(connections);
        assertThat(install(TestBundle.copyOf("bundles/tutti-storage")
                                .header("Export-Package", "dev.tutti.storage;version=9"))
                        .exits(1)
                        .err())
                .contains("has gone back", "nothing provides the package dev.tutti.storage");
        assertThat(install(TestBundle.copyOf("bundles/tutti-agent").without("dev/tutti/agent/uplink/Uplink.class"))
                        .exits(1)
                        .err())
                .contains("has gone back", "Uplink");
        assertThat(install(TestBundle.copyOf("bundles/tutti-installer").header("Service-Component", "none*.xml"))
                        .exits(1)
                        .err())
                .contains("has gone back", "after 9 seconds");

        app.node("script", "p").deploy().ok();
        assertThat(versions()).doesNotContainKeys("dev.tutti.storage", "dev.tutti.agent", "dev.tutti.installer");
        assertThat(FLEET.member("p").text("pid")).isEqualTo(pid);
    }

    @Test
    void aLibraryIsSwappedTogetherWithItsUsersAndNotRemovedFromUnderThem() throws IOException {
        String library = "library." + app.id;
        install(TestBundle.probe(library, 1, app).header("Export-Package", library))
                .ok();
        install(probe(1).importing(library)).ok();
        app.forgetEvents();

        install(TestBundle.probe(library, 2, app).header("Export-Package", library))
                .ok();

        assertThat(events()).containsSubsequence("1 stops", "1 starts").contains(library + " 2 starts");
        assertThat(remove(library).exits(1).err()).contains("is still needed by " + name);
        remove(name).ok();
        remove(library).ok();
    }
}
