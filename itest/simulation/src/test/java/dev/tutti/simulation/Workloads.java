package dev.tutti.simulation;

import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.secret.Mask;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.unit.Phase;
import dev.tutti.protocol.document.Revision;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What really exists and runs on one gateway. Operations take a random time, and some fail. */
final class Workloads implements Workshop {
    /** A node or link, as its operations have left it. */
    static final class Thing {
        String who;
        String image;
        String setting;
        String peer;
        String address;
        boolean running;
        boolean checked;

        /** The instances of another agent that a link has been told of. */
        final Set<String> members = new TreeSet<>();

        /** What has finished and been written down, since there last was a reason to run it again. */
        final Map<String, String> finished = new TreeMap<>();
    }

    /** The operations that have begun, and those whose ends the journal has had time for. See {@link #wordsFor}. */
    final List<String> begun = new ArrayList<>();

    final List<String> ended = new ArrayList<>();

    /** How many ends came just before a crash, and may or may not have been written down. */
    int endsInDoubt;

    /** By unit. */
    final Map<String, Thing> things = new TreeMap<>();

    /** The chance that a sound operation fails. */
    double flakiness;

    /** The operations that fail here, whatever they do elsewhere. */
    Predicate<Job> doomed = any -> false;

    /** Is told of each operation as it begins. */
    Consumer<Job> witness = any -> {};

    boolean hasExecutors = true;

    private final World world;
    private final Judge judge;
    private final Gateway gateway;
    private final Map<String, Order> underWay = new TreeMap<>();
    private final List<Runnable> unsafe = new ArrayList<>();
    private final List<String> unsafeEnds = new ArrayList<>();

    Workloads(World world, Judge judge, Gateway gateway) {
        this.world = world;
        this.judge = judge;
        this.gateway = gateway;
    }

    @Override
    public boolean canRun(Type artifact) {
        return hasExecutors;
    }

    @Override
    public void lookAfter(NodeFolder folder, Mask mask) {}

    @Override
    public Runnable start(Order order, Consumer<Outcome> done) {
        Job job = order.job();
        if (!job.routine()) {
            begun.add(wordsFor(job));
            world.trace(
                    gateway.instance,
                    job.unit().id() + " begins " + job.step().title() + " of revision "
                            + Revision.numberOf(job.blueprint().revision()));
        }
        Violation.unless(
                underWay.put(job.unit().host(), order) == null,
                () -> "one operation at a time runs on " + job.unit().host());
        Violation.unless(Files.exists(order.model().resolve("op.sh")), () -> "an operation's script is at hand");
        Thing thing = things.computeIfAbsent(job.unit().id(), any -> new Thing());
        thing.checked = job.unit().step(Phase.CHECK) != null;
        resultsAreSafe();
        witness.accept(job);
        judge.begins(gateway, job, thing);
        gateway.later(world.delay(job.routine() ? 20 : 3_000), () -> {
            if (underWay.remove(job.unit().host(), order)) {
                Outcome outcome = finish(job, thing);
                if (!job.routine()) {
                    unsafeEnds.add(wordsFor(job) + (outcome instanceof Outcome.Failed ? " failed" : " succeeded"));
                }
                done.accept(outcome);
            }
        });
        return () -> gateway.later(world.delay(100), () -> {
            if (underWay.remove(job.unit().host(), order)) {
                world.trace(gateway.instance, job.unit().id() + " is cancelled");
                done.accept(new Outcome.Cancelled());
            }
        });
    }

    private static String wordsFor(Job job) {
        return job.unit().name() + " " + job.step().title();
    }

    private Outcome finish(Job job, Thing thing) {
        Map<String, Value> inputs = job.inputs(place -> place, Map.of());
        String value = inputs.containsKey("VALUE") ? inputs.get("VALUE").text() : "";
        Phase phase = job.step().phase();
        boolean ending = phase == Phase.STOP || phase == Phase.DELETE;
        if (value.startsWith(Edition.BAD)
                || (!ending && doomed.test(job))
                || (!ending && world.chance(flakiness))
                || (phase == Phase.CHECK && !thing.running)) {
            world.trace(
                    gateway.instance, job.unit().id() + " fails " + job.step().title());
            judge.failed(gateway);
            things.values().forEach(each -> each.finished.clear());
            unsafe.clear();
            return new Outcome.Failed("exit code 1", 1, "");
        }
        switch (phase) {
            case CREATE -> thing.image = value;
            case CONFIGURE -> {
                thing.setting = value;
                thing.peer = inputs.containsKey("PEER") ? inputs.get("PEER").text() : null;
            }
            case START, CONNECT -> {
                thing.running = true;
                thing.address = gateway.instance + ":" + world.now();
                judge.started(thing);
            }
            case STOP -> thing.running = false;
            default -> {}
        }
        if (job.news() != null) {
            job.news().batch().instances().forEach(ending ? thing.members::remove : thing.members::add);
            thing.running = !thing.members.isEmpty();
        }
        if (phase == Phase.DELETE || (ending && job.unit().isLink() && thing.members.isEmpty())) {
            things.remove(job.unit().id());
        }
        if (!job.routine()) {
            world.trace(
                    gateway.instance, job.unit().id() + " ends " + job.step().title());
            unsafe.add(() -> thing.finished.put(job.step().title(), Judge.identityOf(job)));
        }
        return new Outcome.Succeeded(phase == Phase.START ? Map.of("address", thing.address) : Map.of());
    }

    /** The agent has had a whole turn, or begins an operation, so its journal holds the results that it has been given. */
    void resultsAreSafe() {
        ended.addAll(unsafeEnds);
        unsafeEnds.clear();
        unsafe.forEach(Runnable::run);
        unsafe.clear();
    }

    /** Ends a workload that has a health check, which is then to notice. */
    void killChecked() {
        things.values().stream()
                .filter(thing -> thing.checked && thing.running)
                .findFirst()
                .ifPresent(thing -> {
                    world.trace(gateway.instance, thing.who + " dies");
                    thing.running = false;
                });
    }

    /** An operation that was under way may or may not get to its end. */
    void agentDied(boolean powerCut) {
        for (Order order : underWay.values()) {
            if (world.chance(0.5)) {
                finish(order.job(), things.get(order.job().unit().id()));
            }
        }
        underWay.clear();
        endsInDoubt += unsafeEnds.size();
        unsafeEnds.clear();
        unsafe.clear();
        if (powerCut) {
            things.values().stream().filter(thing -> thing.who != null).forEach(thing -> {
                thing.running = false;
                thing.finished.remove("start");
            });
        }
    }
}
