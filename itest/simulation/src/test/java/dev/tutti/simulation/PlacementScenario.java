package dev.tutti.simulation;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.placement.Allotment;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One seed's story of bids. Deployments compete for a few gateways: first in calm, then with the coordinator gone, then
 * under mayhem. At last they must be placed, fall silent, and give all back.
 */
final class PlacementScenario {
    private static final long MINUTE = 60_000;
    private static final Configuration FILES = Configuration.unix().toBuilder()
            .setAttributeViews("posix")
            .setBlockSize(1024)
            .build();

    private final World world;
    private final Network network;
    private final List<Gateway> gateways = new ArrayList<>();
    private final PlacementJudge judge = new PlacementJudge(gateways);
    private final Map<Gateway, Integer> loads = new HashMap<>();
    private final Set<Gateway> closed = new HashSet<>();
    private final Desk desk;

    private PlacementScenario(World world, Fault fault, Path root) {
        this.world = world;
        network = new Network(world);
        for (int left = world.random.nextInt(3, 6); left > 0; left--) {
            var instance = new Instance(new Address("a", "org"), "" + left);
            var gateway = new Gateway(world, network, judge, fault, instance, root.resolve("a" + left));
            gateways.add(gateway);
            judge.memory.put(gateway, world.random.nextInt(1_000, 2_000));
            gateway.sensors = () -> Map.of(
                    "open", closed.contains(gateway) ? "no" : "yes",
                    "cores", "100",
                    "load", "" + loads.get(gateway),
                    "memory.total", "" + judge.memory.get(gateway),
                    "memory.free", "" + judge.memory.get(gateway));
        }
        for (String name : List.of("web", "db", "queue").subList(0, world.random.nextInt(2, 4))) {
            judge.consignments.add(new Consignment(
                    name, world.random.nextInt(300, 1_000), world.random.nextInt(1, 3), world.chance(0.25)));
        }
        desk = new Desk(
                world,
                network,
                new Instance(Address.operatorsOf("org"), "1"),
                gateways.stream().map(each -> each.instance).toList(),
                root.resolve("desk"));
    }

    /** Nothing, if every promise holds. {@code trace} gets all that has happened. */
    static String verdict(long seed, Fault fault, List<String> trace) {
        return verdict(seed, fault, trace, PlacementScenario::play);
    }

    /** Of the story in which the gateways restart in the day after a rollout. */
    static String verdictOnTheWayBack(long seed) {
        return verdict(seed, Fault.NONE, new ArrayList<>(), PlacementScenario::keepTheWayBack);
    }

    /** Of the story in which a group with a count goes in waves. */
    static String verdictInWaves(long seed) {
        return verdict(seed, Fault.NONE, new ArrayList<>(), PlacementScenario::playInWaves);
    }

    private static String verdict(long seed, Fault fault, List<String> trace, Consumer<PlacementScenario> story) {
        var world = new World(seed);
        try (FileSystem files = Jimfs.newFileSystem(FILES)) {
            story.accept(new PlacementScenario(world, fault, files.getPath("/")));
            return "";
        } catch (Violation e) {
            return "seed " + seed + ": " + e.getMessage();
        } catch (IOException | RuntimeException e) {
            throw new Scenario.Broken(seed, e, world.trace());
        } finally {
            trace.addAll(world.trace());
        }
    }

    private void begin() {
        shuffleLoads();
        network.connect(judge::overhear, null, true).subscribe(List.of("#")).isDone();
        gateways.forEach(Gateway::start);
        world.run(5_000);
    }

    private void playInWaves() {
        begin();
        var work = new Consignment("staged", 100, 3, false);
        work.inWaves = true;
        judge.consignments.add(work);
        judge.undeploying = true;
        Set<Gateway> tried = new HashSet<>();
        gateways.forEach(gateway -> {
            gateway.workloads.doomed = any -> true;
            gateway.workloads.witness = any -> tried.add(gateway);
        });
        rollOut(work, 5 * MINUTE);
        world.run(MINUTE);
        Violation.unless(tried.size() == 1, () -> "bad work stops at its canary, but " + tried.size() + " try it");

        gateways.forEach(gateway -> gateway.workloads.doomed = any -> false);
        work.count = 1;
        rollOut(work, 10 * MINUTE);
        Violation.unless(judge.checkPlaced(work, gateways) && status(work).succeeded(), () -> "waves fill the seats");

        work.count = 3;
        rollOut(work, 20_000);
        Violation.unless(judge.running(work).size() > 1, () -> "a new count holds from the canary on");
        desk.run(work.name, "abort", MINUTE, deployment -> {
            deployment.stages().abort();
            return true;
        });
        world.run(2 * MINUTE);
        work.count = 1;
        judge.checkPlaced(work, gateways);

        judge.undeploying = false;
        work.group = "renamed";
        work.inWaves = false;
        rollOut(work, MINUTE);
        Violation.unless(
                judge.checkPlaced(work, gateways)
                        && placement(work).group().equals(work.group)
                        && status(work).succeeded(),
                () -> "a group that is renamed keeps its holders");
        undeploy();
    }

    private void keepTheWayBack() {
        begin();
        var work = new Consignment("staged", 100, 3, false);
        work.inWaves = true;
        judge.consignments.add(work);
        rollOut(work, 10 * MINUTE);
        work.setting++;
        rollOut(work, 10 * MINUTE);
        world.run(13 * 60 * MINUTE);
        gateways.forEach(gateway -> gateway.die(false));
        world.run(60 * MINUTE);
        // Giving it up is all that an idle gateway has left to write down.
        long writes = writes();
        world.run(9 * 60 * MINUTE);
        Violation.unless(writes() == writes, () -> "the way back is kept for a day");
        world.run(2 * 60 * MINUTE);
        Violation.unless(writes() > writes, () -> "a restart does not begin that day again");
    }

    private void rollOut(Consignment work, long timeout) {
        deploy(work);
        desk.run(work.name, "wait", timeout, each -> each.follow(null, Audience.USUAL, any -> {}));
    }

    private void play() {
        begin();
        Consignment first = judge.consignments.get(0);
        Gateway coordinator = placeInCalm(first);
        shuffleLoads();
        judge.consignments.stream().skip(1).forEach(this::deploy);
        world.run(MINUTE);
        judge.consignments.forEach(each -> judge.checkPlaced(each, gateways));
        loseCoordinator(first, coordinator);
        rage();
        converge();
        undeploy();
    }

    /** They are further apart than fullness can make up for, so the least loaded are the cheapest. */
    private void shuffleLoads() {
        List<Integer> levels =
                new ArrayList<>(IntStream.range(0, gateways.size()).boxed().toList());
        Collections.shuffle(levels, world.random);
        gateways.forEach(gateway -> loads.put(gateway, 40 * levels.remove(0)));
    }

    private Gateway placeInCalm(Consignment work) {
        deploy(work);
        Violation.unless(
                desk.run(work.name, "wait", MINUTE, each -> each.follow(null, Audience.USUAL, any -> {}))
                        .isPresent(),
                () -> "convergence: the deploy ends, but it is " + status(work));
        List<Gateway> cheapest =
                gateways.stream().sorted(Comparator.comparing(loads::get)).toList();
        Violation.unless(
                Set.copyOf(judge.running(work)).equals(Set.copyOf(cheapest.subList(0, work.count))),
                () -> "the cheapest run the work once the deploy has ended");
        Violation.unless(
                placement(work).coordinator().equals(cheapest.get(0).instance.name()),
                () -> "the least loaded coordinates");
        return cheapest.get(0);
    }

    /** It is a holder too. Unless work is moved it keeps its seat, and a new count is met without it. */
    private void loseCoordinator(Consignment work, Gateway lost) {
        lost.partitioned = true;
        lost.disconnect();
        List<Gateway> rest =
                gateways.stream().filter(each -> !each.equals(lost)).toList();
        if (!work.moves) {
            work.count++;
            deploy(work);
        }
        world.run(4 * MINUTE);
        judge.checkPlaced(work, work.moves ? rest : gateways);
        Violation.unless(judge.running(work).contains(lost), () -> "one that is cut off keeps running");
        Allotment placement = placement(work);
        Gateway idlest = Collections.min(rest, Comparator.comparing(loads::get));
        Violation.unless(
                placement.term() == 2 && placement.coordinator().equals(idlest.instance.name()),
                () -> "the least loaded takes over, but there is " + placement);
        lost.partitioned = false;
    }

    private void rage() {
        var mayhem = new Mayhem(world, network, gateways);
        mayhem.begin(0);
        judge.brokerIsSound = !network.unruly && !mayhem.mayMakeBrokerForget();
        for (int changes = world.random.nextInt(2, 6); changes > 0; changes--) {
            Consignment work = world.pick(judge.consignments);
            shuffleLoads();
            if (world.chance(0.2)) {
                judge.consignments.forEach(each -> judge.unsettled.add(each.name));
                closed.clear();
                closed.add(world.pick(gateways));
            } else if (world.chance(0.4)) {
                judge.unsettled.add(work.name);
                work.count = world.random.nextInt(1, 4);
            }
            work.setting++;
            deploy(work);
            world.run(world.delay(MINUTE));
        }
        mayhem.end();
        world.run(3 * MINUTE);
    }

    private void converge() {
        for (Consignment work : judge.consignments) {
            deploy(work);
            desk.run(work.name, "wait", 5_000, each -> each.follow(null, Audience.USUAL, any -> {}));
        }
        // Labels are looked at every five minutes.
        world.run(7 * MINUTE);
        List<Gateway> open =
                gateways.stream().filter(each -> !closed.contains(each)).toList();
        for (Consignment work : judge.consignments) {
            boolean placed = judge.checkPlaced(work, open);
            List<Gateway> running = judge.running(work);
            DeploymentStatus status = status(work);
            Allotment placement = status.placements().get(0);
            Violation.unless(open.containsAll(running), () -> "convergence: one that does not match runs nothing");
            Violation.unless(
                    status.succeeded() == placed
                            && placement.shortfall().isEmpty() == placed
                            && Set.copyOf(placement.holders())
                                    .equals(Set.copyOf(running.stream()
                                            .map(each -> each.instance.name())
                                            .toList())),
                    () -> "the status is true, but it is " + status.state() + " with " + placement);
        }
        world.run(MINUTE);
        long messages = network.messages;
        long writes = writes();
        world.run(2 * MINUTE);
        Violation.unless(
                writes() == writes
                        && (network.messages == messages
                                || judge.consignments.stream().anyMatch(each -> each.moves)),
                () -> "a settled placement writes nothing, and is silent unless work is moved");
    }

    private long writes() {
        return gateways.stream().mapToLong(gateway -> gateway.disk.writes).sum();
    }

    private void undeploy() {
        judge.undeploying = true;
        for (Consignment work : judge.consignments) {
            desk.run(work.name, "undeploy", MINUTE, each -> each.undeploy(false, any -> true));
        }
        world.run(MINUTE);
        for (Gateway gateway : gateways) {
            Violation.unless(
                    gateway.workloads.things.isEmpty() && !gateway.facts.now().containsKey("reserved.memory"),
                    () -> "an undeploy gives all back, but not on " + gateway.instance);
        }
    }

    private void deploy(Consignment work) {
        desk.run(
                work.name,
                "deploy " + work.name + " " + work.count,
                2 * MINUTE,
                deployment -> deployment.deploy(earlier -> work.write(desk.folder()), null, any -> true));
    }

    private DeploymentStatus status(Consignment work) {
        return desk.run(work.name, "status", MINUTE, each -> each.status(Audience.USUAL))
                .orElseThrow();
    }

    private Allotment placement(Consignment work) {
        return status(work).placements().get(0);
    }
}
