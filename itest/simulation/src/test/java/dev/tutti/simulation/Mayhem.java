package dev.tutti.simulation;

import java.util.ArrayList;
import java.util.List;

/** Does harm at random moments, until it is told to stop. Each run has only some kinds, so that each gets its due. */
final class Mayhem {
    private final World world;
    private final Network network;
    private final List<Gateway> gateways;
    private final List<Runnable> kinds = new ArrayList<>();
    private final boolean forgets;
    private boolean raging;
    private boolean brokerLostState;

    Mayhem(World world, Network network, List<Gateway> gateways) {
        this.world = world;
        this.network = network;
        this.gateways = gateways;
        Runnable forget = this::makeBrokerForget;
        List<Runnable> all = List.of(
                () -> world.pick(gateways).disk.crashIn = world.random.nextInt(12),
                () -> world.pick(gateways).die(world.chance(0.5)),
                this::partition,
                this::fillDisk,
                this::killWorkload,
                network::replay,
                network::save,
                () -> network.crash(world.delay(20_000), 0),
                forget);
        all.stream().filter(any -> world.chance(0.5)).forEach(kinds::add);
        forgets = kinds.contains(forget);
    }

    boolean brokerLostState() {
        return brokerLostState;
    }

    boolean mayMakeBrokerForget() {
        return forgets;
    }

    void begin(double flakiness) {
        raging = true;
        network.unruly = world.chance(0.6);
        gateways.forEach(gateway -> gateway.workloads.flakiness = flakiness);
        strikeLater();
    }

    void end() {
        raging = false;
        network.unruly = false;
        for (Gateway gateway : gateways) {
            gateway.workloads.flakiness = 0;
            gateway.disk.crashIn = -1;
        }
    }

    private void strikeLater() {
        world.after(200 + world.delay(15_000), () -> {
            if (raging && !kinds.isEmpty()) {
                world.pick(kinds).run();
                strikeLater();
            }
        });
    }

    private void partition() {
        Gateway gateway = world.pick(gateways);
        world.trace(gateway.instance, "is cut off");
        gateway.partitioned = true;
        gateway.disconnect();
        world.after(world.delay(120_000), () -> gateway.partitioned = false);
    }

    private void fillDisk() {
        Gateway gateway = world.pick(gateways);
        world.trace(gateway.instance, "has a full disk");
        gateway.disk.full = true;
        world.after(world.delay(20_000), () -> gateway.disk.full = false);
    }

    private void killWorkload() {
        world.pick(gateways).workloads.killChecked();
    }

    private void makeBrokerForget() {
        brokerLostState = true;
        network.crash(world.delay(20_000), world.random.nextInt(1, 3));
    }
}
