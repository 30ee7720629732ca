package dev.tutti.planner.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.planner.Topologies;
import dev.tutti.planner.unit.Aliases;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Signals;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The agent of a balancer, which hears the instances of web come and go. */
class ReplicasTest {
    private static final String MODEL = """
            node_templates:
              web:
                type: Tended
                interfaces: {Standard: {start: {implementation: cool.sh, outputs: {degrees: [SELF, degrees]}}}}
              balancer:
                type: Root
                interfaces: {Standard: {configure: {implementation: cool.sh, inputs: {%s}}}}
                requirements:
                  - dependency:
                      node: web
                      relationship:
                        type: DependsOn
                        interfaces:
                          Configure:
                            add_target: &told {implementation: cool.sh, inputs: {%s}}
                            remove_target: *told
                            %s
            groups:
              web: {type: AgentGroupDefinition, members: [web], properties: {retire_after: %s}}
              edge: {type: AgentGroupDefinition, members: [balancer]}
            """;
    private static final String ONE = "V: {get_attribute: [TARGET, degrees]}";
    private static final String ALL = "V: {get_attribute: [web, ALL, degrees]}";
    private static final String WEB = Signals.up("web#");
    private static final String DEGREES = "value " + Aliases.ofId("web#") + "//degrees";

    @TempDir
    Path folder;

    private final Map<Long, Blueprint> blueprints = new HashMap<>();
    private final List<Progress> journal = new ArrayList<>();
    private Predicate<Job> fails = job -> false;
    private Reconciler reconciler;
    private long time;

    private void deploy(String nodeInputs, String linkInputs, String more) throws Exception {
        Topology subgraph = Topologies.split(Topologies.of(folder, MODEL.formatted(nodeInputs, linkInputs, more, 60)))
                .subgraphs()
                .get("edge")
                .topology();
        Topology sent = Topologies.read(Files.write(folder.resolve("sent.yaml"), TemplateWriter.write(subgraph)));
        blueprints.put(1L, Blueprint.of(1, Lineage.of("", Map.of()), sent));
        blueprints.put(2L, new Blueprint(2, Lineage.of("", Map.of())));
        begin();
    }

    private void begin() {
        journal.clear();
        restart();
        reconciler.aim(1, false, List.of(), false);
    }

    private void restart() {
        reconciler = new Reconciler(Progress.merge(journal), blueprints::get, type -> true);
        reconciler.rebooted();
    }

    private void up(int instance, int degrees) {
        var signals = Map.of(WEB, new Signal(1, ""), DEGREES, new Signal(1, String.valueOf(degrees)));
        reconciler.hear(new PeerView("web/" + instance, "web", 1, signals));
    }

    private void down(int instance) {
        reconciler.hear(new PeerView("web/" + instance, "web", 1, Map.of()));
    }

    private List<Job> turn() {
        Turn turn = reconciler.advance(time);
        if (!turn.progress().saysNothing()) {
            journal.add(turn.progress());
        }
        return turn.jobs();
    }

    /** Runs all that can be run at this moment. */
    private List<Job> work() {
        List<Job> all = new ArrayList<>();
        for (List<Job> jobs = turn(); !jobs.isEmpty(); jobs = turn()) {
            all.addAll(jobs);
            jobs.forEach(job -> reconciler.finished(
                    job, fails.test(job) ? new Outcome.Failed("no", 1, "") : new Outcome.Succeeded(Map.of()), time));
        }
        return all;
    }

    /** What runs once the next census has been taken. */
    private List<String> next() {
        time += 1_000;
        return work().stream().map(ReplicasTest::describe).toList();
    }

    private static String describe(Job job) {
        String instances = job.news() == null ? "" : " " + job.news().batch().instances();
        return job.step().name() + instances + " "
                + job.inputs(place -> place, Map.of())
                        .getOrDefault("V", new Value.Text("-"))
                        .text();
    }

    @Test
    void instancesComeAndGoInBatchesAndTheNodeThatDependsOnThemIsLeftAlone() throws Exception {
        deploy("", ALL, "target_changed: *told");
        up(1, 10);
        assertThat(next()).containsExactly("configure -", "add_target [web/1] [10]");
        up(2, 20);
        up(3, 30);
        assertThat(next()).containsExactly("add_target [web/2, web/3] [10,20,30]");
        down(1);
        assertThat(next()).as("a restart is no departure").isEmpty();
        up(1, 11);
        reconciler.forget("web/2");
        assertThat(next()).containsExactly("remove_target [web/2] [10,30]", "target_changed [web/1] [11,30]");
        restart();
        assertThat(next()).isEmpty();
        reconciler.aim(2, false, List.of(), false);
        assertThat(next()).containsExactly("remove_target [web/1, web/3] []", "delete -");
        assertThat(reconciler.snapshot().members()).isEmpty();
    }

    @Test
    void aReportAboutOtherNodesWakesNeitherALinkNorAReaderOfAllInstances() throws Exception {
        deploy(ALL, ALL, "");
        up(1, 10);
        up(2, 20);
        next();
        Map<String, Signal> signals = new HashMap<>(reconciler.viewOf("web/2").signals());
        signals.put(Signals.up("other#"), new Signal(1, ""));

        reconciler.hear(new PeerView("web/2", "web", 1, signals));
        assertThat(work()).isEmpty();
        assertThat(reconciler.nextAlarm()).isEqualTo(Long.MAX_VALUE);

        up(2, 21);
        assertThat(work()).isEmpty();
        assertThat(reconciler.nextAlarm()).isEqualTo(time + 1_000);
        assertThat(next()).contains("configure [10,21]");
    }

    @Test
    void anOperationThatReadsOneInstancesValueGetsThatOfTheInstancesItIsAbout() throws Exception {
        deploy("", ONE, "");
        up(1, 10);
        up(2, 20);
        up(3, 20);
        assertThat(next()).containsExactly("configure -", "add_target [web/1] 10", "add_target [web/2, web/3] 20");
        reconciler.forget("web/1");
        up(3, 30);
        assertThat(next())
                .containsExactly("remove_target [web/1] 10", "remove_target [web/3] 20", "add_target [web/3] 30");
    }

    @Test
    void anInstanceThatCannotBeAddedIsTriedAgainAndHoldsUpNoOther() throws Exception {
        deploy("", ONE, "");
        up(1, 10);
        next();
        fails = job -> describe(job).contains("web/2");
        up(2, 20);
        up(3, 30);
        assertThat(next()).containsExactly("add_target [web/2] 20", "add_target [web/3] 30");
        assertThat(reconciler.statuses().values()).anyMatch(status -> status.failure() != null);
        fails = job -> false;
        assertThat(next()).containsExactly("add_target [web/2] 20");
        assertThat(reconciler.statuses().values()).allMatch(Status::settled);
    }

    @Test
    void aNodeThatReadsAllIsConfiguredAgainForEachBatchDownToNone() throws Exception {
        deploy(ALL, "", "");
        up(1, 10);
        assertThat(next()).contains("configure [10]");
        up(2, 20);
        up(3, 30);
        assertThat(next()).containsOnlyOnce("configure [10,20,30]");
        down(1);
        assertThat(next()).isEmpty();
        IntStream.rangeClosed(1, 3).forEach(each -> reconciler.forget("web/" + each));
        assertThat(next()).containsExactlyInAnyOrder("configure []", "remove_target [web/1, web/2, web/3] -");
    }

    @Test
    void acrossCrashesNoInstanceIsLostAndNoneIsAnnouncedAgainOnceThatIsWrittenDown() throws Exception {
        deploy("", ONE, "");
        for (int seed = 0; seed < 200; seed++) {
            begin();
            var random = new Random(seed);
            Map<String, String> wanted = new TreeMap<>();
            Map<String, String> balanced = new TreeMap<>();
            Set<String> cutShort = new TreeSet<>();
            for (int round = 0; round < 60; round++, time += round > 40 ? 1_000 : random.nextInt(700)) {
                int instance = random.nextInt(6);
                if (round < 40 && random.nextInt(3) == 0) {
                    reconciler.forget("web/" + instance);
                    wanted.remove("web/" + instance);
                } else if (round < 40) {
                    int degrees = random.nextInt(3);
                    up(instance, degrees);
                    wanted.put("web/" + instance, String.valueOf(degrees));
                }
                for (Job job : turn()) {
                    boolean crash = round < 40 && random.nextInt(4) == 0;
                    if (job.news() != null) {
                        apply(job, balanced, cutShort, crash, !crash || random.nextBoolean());
                    }
                    if (crash) {
                        restart();
                    } else {
                        reconciler.finished(job, new Outcome.Succeeded(Map.of()), time);
                    }
                }
            }
            assertThat(balanced).as("seed %d", seed).isEqualTo(wanted);
        }
    }

    private static void apply(Job job, Map<String, String> balanced, Set<String> cutShort, boolean crash, boolean ran) {
        boolean adding = job.step().name().equals("add_target");
        for (String instance : job.news().batch().instances()) {
            assertThat(cutShort.remove(instance) || adding != balanced.containsKey(instance))
                    .as("%s is news", describe(job))
                    .isTrue();
            if (ran) {
                balanced.compute(
                        instance,
                        (name, any) -> adding
                                ? job.inputs(place -> place, Map.of()).get("V").text()
                                : null);
            }
            if (crash) {
                cutShort.add(instance);
            }
        }
    }

    /** They come within a second, and each has a turn of its own, which is the worst case. */
    @Test
    @Timeout(20)
    void tenThousandInstancesCostAFewRunsAndAJournalThatGrowsNoFasterThanThey() throws Exception {
        deploy("V: {get_attribute: [web, degrees]}", ALL, "");
        for (int count : Boolean.getBoolean("tutti.measure")
                ? List.of(10_000, 10_000, 1_000, 10_000, 1_000, 10_000)
                : List.of(10_000)) {
            begin();
            long start = time;
            long begun = System.nanoTime();
            List<Job> jobs = new ArrayList<>();
            for (int instance = 0; instance < count; instance++) {
                time = start + 1_000L * instance / count;
                up(instance, instance);
                jobs.addAll(work());
            }
            time += 1_000;
            jobs.addAll(work());
            System.out.printf("%d instances: %d ms%n", count, (System.nanoTime() - begun) / 1_000_000);

            assertThat(jobs)
                    .extracting(job -> job.step().name())
                    .containsExactly("configure", "add_target", "add_target");
            assertThat(((Value.Items)
                                    jobs.get(2).inputs(place -> place, Map.of()).get("V"))
                            .items())
                    .hasSize(count);
            assertThat(journal.stream()
                            .mapToInt(entry -> entry.members().size())
                            .sum())
                    .isEqualTo(2 * count);
        }
    }

    @Test
    void aTimeToRetireReachesItsOwnAgentAndOneThatIsTooShortIsRefused() throws Exception {
        Topology subgraph = Topologies.split(Topologies.of(folder, MODEL.formatted("", "", "", 60)))
                .subgraphs()
                .get("web")
                .topology();
        Topology sent = Topologies.read(Files.write(folder.resolve("sent.yaml"), TemplateWriter.write(subgraph)));
        assertThat(Blueprint.of(1, Lineage.of("", Map.of()), sent).retireAfter())
                .isEqualTo(60);
        assertThatThrownBy(() -> Topologies.split(Topologies.of(folder, MODEL.formatted("", "", "", 0))))
                .hasMessageContaining("'retire_after' must be a number of seconds from 4");
    }
}
