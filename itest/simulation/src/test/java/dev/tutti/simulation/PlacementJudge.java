package dev.tutti.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.unit.Phase;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.LinkEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds each operation, and each bid on the wire, to the promises of placement. */
final class PlacementJudge extends Judge {
    final List<Consignment> consignments = new ArrayList<>();

    /** In MiB. */
    final Map<Gateway, Integer> memory = new HashMap<>();

    /** True until the broker forgets, repeats or reorders anything. */
    boolean brokerIsSound = true;

    /** Those that have been given a reason to give up a seat. */
    final Set<String> unsettled = new HashSet<>();

    boolean undeploying;
    private final List<Gateway> gateways;

    /** Who has begun to start what, and has not begun to stop it. A power cut changes nothing here. */
    private final Map<String, Set<Gateway>> hosts = new HashMap<>();

    PlacementJudge(List<Gateway> gateways) {
        super(gateways);
        this.gateways = gateways;
    }

    @Override
    void started(Workloads.Thing thing) {}

    @Override
    void begins(Gateway gateway, Job job, Workloads.Thing thing) {
        Consignment work = consignments.stream()
                .filter(each -> each.name.equals(job.unit().node()))
                .findFirst()
                .orElseThrow();
        thing.who = work.name;
        Set<Gateway> others = hosts.computeIfAbsent(work.name, any -> new HashSet<>());
        boolean exact = brokerIsSound && !work.moves;
        Phase phase = job.step().phase();
        if (phase == Phase.DELETE) {
            Violation.unless(undeploying, () -> "data is kept, but " + gateway.instance + " deletes " + work.name);
        } else if (phase == Phase.STOP) {
            others.remove(gateway);
            Violation.unless(
                    undeploying
                            || !exact
                            || unsettled.contains(work.name)
                            || !("s" + work.setting).equals(thing.setting),
                    () -> "a holder keeps its work, but " + gateway.instance + " stops " + work.name);
        } else {
            boolean isNew = others.add(gateway);
            Violation.unless(
                    !exact || others.size() <= work.most,
                    () -> "no more run than are asked for, but " + others.size() + " run " + work.name);
            int taken = consignments.stream()
                    .filter(each -> hosts.getOrDefault(each.name, Set.of()).contains(gateway))
                    .mapToInt(each -> each.memory)
                    .sum();
            Violation.unless(
                    taken <= memory.get(gateway), () -> "no capacity is taken twice, but on " + gateway.instance);
            // One that gives its seat up before it has started runs no stop.
            if (isNew && phase != Phase.START) {
                others.remove(gateway);
            }
        }
    }

    void overhear(LinkEvent event) {
        if (event instanceof LinkEvent.Received received
                && received.message().topic().endsWith("/bid")) {
            Topic topic = Topic.parse(received.message().topic());
            Violation.unless(
                    new String(received.message().payload(), UTF_8).startsWith("a/" + topic.toInstance() + "@org "),
                    () -> "a bid is sealed to its coordinator alone");
        }
    }

    List<Gateway> running(Consignment work) {
        return gateways.stream()
                .filter(gateway -> gateway.workloads.things.values().stream()
                        .anyMatch(thing -> thing.running && work.name.equals(thing.who)))
                .toList();
    }

    int roomOn(Gateway gateway) {
        return memory.get(gateway)
                - consignments.stream()
                        .filter(each -> running(each).contains(gateway))
                        .mapToInt(each -> each.memory)
                        .sum();
    }

    /** As many as are asked for, unless none of the {@code willing} has room. Returns whether there are. */
    boolean checkPlaced(Consignment work, List<Gateway> willing) {
        List<Gateway> holders = running(work).stream().filter(willing::contains).toList();
        boolean hasRoom = willing.stream().anyMatch(each -> !holders.contains(each) && roomOn(each) >= work.memory);
        Violation.unless(
                holders.size() == work.count || (holders.size() < work.count && !hasRoom),
                () -> "convergence: " + work.name + " asks for " + work.count + " and runs on "
                        + holders.stream().map(each -> each.instance.name()).toList());
        return holders.size() == work.count;
    }
}
