package dev.tutti.simulation;

import dev.tutti.agent.Agent;
import dev.tutti.agent.platform.Facts;
import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.protocol.transport.LinkEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** A machine with a real agent on it, which can be killed, lose power, fill its disk and lose its link. */
final class Gateway {
    final Instance instance;
    final FaultyDisk disk;
    final Workloads workloads;

    /** While true, it cannot reach the broker. */
    boolean partitioned;

    /** By how many milliseconds its clock is ahead. */
    long clockError;

    /** When it has lost the broker. */
    final List<Long> outages = new ArrayList<>();

    /** What its agent measures, and all that the agent has made of that. */
    Supplier<Map<String, String>> sensors = Map::of;

    Facts facts;

    private final World world;
    private final Network network;
    private final Fault fault;
    private final Path state;
    private Agent agent;
    private Network.Session session;
    private int boots;
    private int life;
    private long turnAt = Platform.NEVER;

    Gateway(World world, Network network, Judge judge, Fault fault, Instance instance, Path state) {
        this.world = world;
        this.network = network;
        this.fault = fault;
        this.instance = instance;
        this.state = state;
        disk = new FaultyDisk(world, fault);
        workloads = new Workloads(world, judge, this);
    }

    void start() {
        if (agent != null) {
            return;
        }
        world.trace(instance, "starts");
        disk.revive();

        String boot = "boot" + (fault == Fault.REBOOT_UNNOTICED ? 0 : boots);
        facts = new Facts(Map.of(), sensors);
        var platform = new Platform(
                disk,
                state,
                () -> world.date().plusMillis(clockError),
                world::now,
                new Random(world.random.nextLong()),
                boot,
                workloads,
                (artifacts, shelf, news) -> {
                    throw new Violation("no simulated model has an artifact at a URL");
                },
                () -> Settings.USUAL,
                facts,
                this::log);
        try {
            agent = new Agent(PlainEnvelopes.keyringOf(instance, fault, disk, state), platform, kind -> null);
        } catch (Crash crash) {
            die(world.chance(0.5));
            return;
        } catch (IOException e) {
            throw new Violation(instance + " cannot start: " + e);
        }
        later(0, () -> {});
        later(world.delay(1_000), this::dial);
    }

    private void log(String line) {
        world.trace(instance, "logs: " + line);
        Violation.unless(
                !line.matches(".*(dropped a message|cannot be opened|is damaged|is suspended).*"),
                () -> instance + " " + line);
    }

    /** It starts again by itself, as under a service manager. */
    void die(boolean powerCut) {
        world.trace(instance, powerCut ? "loses power" : "is killed");
        life++;
        agent = null;
        turnAt = Platform.NEVER;
        disconnect();
        workloads.agentDied(powerCut);
        if (powerCut) {
            boots++;
            try {
                disk.cutPower();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        world.after(world.delay(20_000), this::start);
    }

    void disconnect() {
        outages.add(world.now());
        if (session != null) {
            session.close();
        }
    }

    /** Runs something on the agent's thread, unless the agent dies first. */
    void later(long millis, Runnable task) {
        int then = life;
        world.after(millis, () -> now(then, task));
    }

    private void now(int then, Runnable task) {
        if (life == then) {
            guarded(task);
            // As on a real gateway, several things may come in before the next turn.
            turnBy(world.now() + world.random.nextInt(3));
        }
    }

    private void turnBy(long time) {
        if (agent != null && time < turnAt) {
            turnAt = time;
            int then = life;
            world.after(Math.max(0, time - world.now()), () -> {
                if (life == then && turnAt == time) {
                    turnAt = Platform.NEVER;
                    guarded(this::turn);
                }
            });
        }
    }

    private void turn() {
        long due = agent.turn();
        if (!disk.full) {
            workloads.resultsAreSafe();
        }
        turnBy(due);
    }

    private void guarded(Runnable task) {
        try {
            task.run();
        } catch (Crash crash) {
            die(world.chance(0.5));
        }
    }

    private void dial() {
        if (partitioned || !network.isUp()) {
            later(500 + world.delay(5_000), this::dial);
            return;
        }
        int then = life;
        session = network.connect(event -> now(then, () -> handle(event)), agent.will(), false);
        agent.handle(new LinkEvent.Up(session));
    }

    private void handle(LinkEvent event) {
        agent.handle(event);
        if (event instanceof LinkEvent.Down) {
            outages.add(world.now());
            later(world.delay(2_000), this::dial);
        }
    }
}
