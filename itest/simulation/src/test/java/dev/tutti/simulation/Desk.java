package dev.tutti.simulation;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.session.Line;
import dev.tutti.client.session.Session;
import dev.tutti.client.session.TimeIsUpException;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** An operator's machine, with the real client on it. Time passes while a command waits. */
final class Desk {
    /** A command, on the deployment. */
    interface Command<T> {
        T run(Deployment deployment) throws IOException, InterruptedException, InvalidModelException;
    }

    /** Any other. */
    interface Errand<T> {
        T run(Operator operator) throws IOException, InterruptedException, InvalidModelException;
    }

    final FaultyDisk disk;

    private final World world;
    private final Network network;
    private final Instance instance;
    private final List<Instance> enrolled;
    private final Path folder;
    private boolean busy;
    private String refusal = "";

    Desk(World world, Network network, Instance instance, List<Instance> enrolled, Path folder) {
        this.world = world;
        this.network = network;
        this.enrolled = enrolled;
        this.folder = folder;
        this.instance = instance;
        disk = new FaultyDisk(world, Fault.NONE);
    }

    boolean isBusy() {
        return busy;
    }

    /** Why its last command was refused or cut short, or nothing. */
    String refusal() {
        return refusal;
    }

    Path folder() {
        return folder;
    }

    /** Returns nothing if the command was refused, or cut short after so long. */
    <T> Optional<T> run(String name, long timeout, Command<T> command) {
        return run("app", name, timeout, command);
    }

    <T> Optional<T> run(String id, String name, long timeout, Command<T> command) {
        return attend(name, timeout, operator -> command.run(operator.deployment(id)));
    }

    <T> Optional<T> attend(String name, long timeout, Errand<T> errand) {
        world.trace(instance, "runs " + name);
        var session = new Session(
                new DeskLine(),
                PlainEnvelopes.keyringOf(instance, Fault.NONE, disk, folder),
                new Random(world.random.nextLong()),
                Duration.ofMillis(timeout));
        busy = true;
        refusal = "";
        try (var operator = new Operator(session, enrolled, disk, folder)) {
            return Optional.of(errand.run(operator));
        } catch (RefusedException | TimeIsUpException e) {
            refusal = e.getMessage();
            world.trace(instance, "is told: " + refusal);
            return Optional.empty();
        } catch (IOException | InterruptedException | InvalidModelException e) {
            throw new IllegalStateException(e);
        } finally {
            busy = false;
        }
    }

    private final class DeskLine implements Line {
        private final Deque<LinkEvent> events = new ArrayDeque<>();
        private final long origin = world.now();
        private Network.Session session;
        private boolean nudged;
        private boolean closed;

        DeskLine() {
            world.after(world.delay(100), this::dial);
        }

        private void dial() {
            if (closed) {
                return;
            } else if (network.isUp()) {
                session = network.connect(this::take, null, true);
                events.add(new LinkEvent.Up(session));
            } else {
                take(new LinkEvent.Down("the broker is down"));
            }
        }

        private void take(LinkEvent event) {
            events.add(event);
            if (event instanceof LinkEvent.Down) {
                world.after(1_000, this::dial);
            }
        }

        @Override
        public LinkEvent next(long millis) {
            world.run(millis, () -> nudged || !events.isEmpty());
            nudged = false;
            return events.poll();
        }

        @Override
        public void nudge() {
            nudged = true;
        }

        @Override
        public long millis() {
            return world.now() - origin;
        }

        @Override
        public Instant date() {
            return world.date();
        }

        @Override
        public void close() {
            closed = true;
            if (session != null) {
                session.close();
            }
        }
    }
}
