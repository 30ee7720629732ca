package dev.tutti.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real slots and the real start script. Each runtime's Java is a script, which says whether its files are whole. */
class SlotsTest {
    private static final Path SCRIPTS =
            Path.of("../runtime-assembly/gateway/bin").toAbsolutePath();
    private static final String JAVA = """
            #!/bin/sh
            for home; do :; done
            slots=$home/state/runtimes
            [ -s bundles/a.jar ] && [ -s bundles/b.jar ] && [ -s lib/tutti-launcher-*.jar ] || { echo torn; exit; }
            [ ! -e "$slots/trying" ] || { %s; }
            echo "%s $$"
            """;
    private static final String PASSES = "mv \"$slots/trying\" \"$slots/current\"; exit 75";
    private static final String CRASHES = "echo 'no such class' >&2; exit 3";
    private static final String HANGS = "trap 'exit 0' TERM; touch \"$home/hangs\"; while :; do sleep 0.1; done";

    @TempDir
    Path folder;

    private Path home;
    private Slots slots;

    @BeforeEach
    void makeAGateway() throws IOException {
        runtime("factory", "1.0.0", PASSES);
        home = folder.resolve("the agent");
        slots = new Slots(Files.createDirectories(home.resolve("state")).resolve("runtimes"), new Flash());
    }

    @Test
    void aPowerCutAfterAnyStepLeavesARuntimeThatBoots() throws Exception {
        var cuts = new PowerCuts(home, folder.resolve("cuts"));
        slots = new Slots(slots.folder(), cuts);
        String before = "factory";
        for (String name : List.of("first", "broken", "second", "factory")) {
            boolean works = !name.equals("broken");
            propose(name, works ? PASSES : CRASHES);
            if (name.equals("second")) {
                slots.rename(Slots.NEXT, Slots.TRYING);
                slots.rename(Slots.TRYING, Slots.CURRENT);
            }
            String after = works ? name : before;
            assertThat(ran(start(home, cuts.inScripts()))).isEqualTo(after);
            assertThat(slots.takeFailureOf(name)).isEqualTo(works ? null : "it ended with exit code 3\nno such class");
            slots.keepOnly(Set.of());

            List<Path> remains = cuts.take();
            assertThat(remains).hasSizeGreaterThan(10);
            for (Path cut : remains) {
                assertThat(boot(cut)).as("%s, on the way to %s", cut, name).isIn(before, after);
                if (works && !name.equals("factory")) {
                    // The operation that was cut short runs again, and must not take a part of a slot for the whole.
                    var again = new Slots(cut.resolve("state/runtimes"), new Flash());
                    again.stage(name, folder.resolve(name), Map.of());
                    again.point(Slots.NEXT, name, "2.0.0", "1.0.0");
                    assertThat(boot(cut)).as("%s, once more", cut).isEqualTo(name);
                }
            }
            before = after;
        }
        assertThat(slots.folder().toFile().listFiles(File::isDirectory)).isEmpty();
    }

    @Test
    void aRuntimeThatHangsIsEndedAndTheOldOneGoesOnUnderTheSameProcessId() throws Exception {
        propose("hanging", HANGS);
        Path next = slots.folder().resolve(Slots.NEXT);
        Files.writeString(next, Files.readString(next).replace(" 90 ", " 1 "));

        Process agent = start(home, "");

        assertThat(ran(agent)).isEqualTo("factory");
        assertThat(folder.resolve("out")).hasContent("factory " + agent.pid());
        assertThat(slots.takeFailureOf("hanging")).contains("had not reached the broker after 2 seconds");
    }

    @Test
    void sigtermEndsATrialWithoutAVerdict() throws Exception {
        propose("hanging", HANGS);
        Process agent = start(home, "");
        await().until(() -> Files.exists(home.resolve("hangs")));

        agent.destroy();

        assertThat(ran(agent)).isEmpty();
        assertThat(slots.namedBy(Slots.NEXT)).isEqualTo("hanging");
    }

    @Test
    void aReplacedFactoryRuntimeTakesOverUnlessItIsOlder() throws Exception {
        propose("upgraded", PASSES);
        Path jar = folder.resolve("factory/lib/tutti-launcher-1.0.0.jar");
        List<String> booted = new ArrayList<>();
        for (String version : List.of("1.0.0", "1.10.0", "2.0.0-SNAPSHOT", "10.0.0", "1.0.0")) {
            jar = Files.move(jar, jar.resolveSibling("tutti-launcher-" + version + ".jar"));
            booted.add(boot(home));
        }

        assertThat(booted).containsExactly("upgraded", "upgraded", "upgraded", "factory", "factory");
    }

    @Test
    void theFactoryRuntimeStandsInForOneThatKeepsEndingOrIsGone() throws Exception {
        propose("upgraded", PASSES);
        for (int start = 0; start < 12; start++) {
            assertThat(boot(home)).isEqualTo("upgraded");
        }
        for (int start = 0; start < 12; start++) {
            assertThat(boot(home)).isEqualTo("factory");
        }
        assertThat(boot(home)).as("they take turns").isEqualTo("upgraded");

        Files.writeString(slots.folder().resolve("starts"), ".".repeat(12));
        assertThat(boot(home)).isEqualTo("factory");
        Files.delete(slots.folder().resolve("starts"));
        assertThat(boot(home)).isEqualTo("upgraded");
        Files.delete(slots.folder().resolve("upgraded/bin/tutti-agent"));
        assertThat(boot(home)).isEqualTo("factory");
    }

    @Test
    void relativeSeedsAreFoundFromWhereTheAgentWasStarted() throws Exception {
        Files.writeString(folder.resolve("factory/jre/bin/java"), "#!/bin/sh\nprintf %s \"$TUTTI_SEEDS\"");
        var builder = command(home).directory(folder.toFile());
        builder.environment().put("TUTTI_SEEDS", "the image:/boot/tutti:../*");

        assertThat(ran(builder.start())).isEqualTo("%s/the image:/boot/tutti:%1$s/../*".formatted(folder.toRealPath()));
    }

    private void propose(String name, String onTrial) throws IOException {
        if (!name.equals("factory")) {
            slots.stage(name, runtime(name, "2.0.0", onTrial), Map.of());
        }
        slots.point(Slots.NEXT, name, "2.0.0", "1.0.0");
    }

    private Path runtime(String name, String version, String onTrial) throws IOException {
        Map<String, String> files = Map.of(
                "bin/tutti-agent",
                Files.readString(SCRIPTS.resolve("tutti-agent")),
                "bin/slots",
                Files.readString(SCRIPTS.resolve("slots")),
                "jre/bin/java",
                JAVA.formatted(onTrial, name),
                "lib/tutti-launcher-" + version + ".jar",
                "code",
                "bundles/a.jar",
                "code",
                "bundles/b.jar",
                "code");
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = folder.resolve(name).resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue()).toFile().setExecutable(true);
        }
        return folder.resolve(name);
    }

    private String boot(Path agent) throws Exception {
        return ran(start(agent, ""));
    }

    private Process start(Path agent, String path) throws IOException {
        ProcessBuilder builder = command(agent);
        builder.environment().put("PATH", path + System.getenv("PATH"));
        return builder.start();
    }

    private ProcessBuilder command(Path agent) {
        return new ProcessBuilder(folder.resolve("factory/bin/tutti-agent").toString(), "run", agent.toString())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
    }

    /** The runtime that has ended up running. */
    private String ran(Process agent) throws Exception {
        assertThat(agent.waitFor(30, TimeUnit.SECONDS)).isTrue();
        assertThat(agent.exitValue())
                .as(Files.readString(folder.resolve("err")))
                .isZero();
        return Files.readString(folder.resolve("out")).replaceFirst(" \\d+\n$", "");
    }
}
