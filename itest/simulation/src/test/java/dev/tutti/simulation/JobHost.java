package dev.tutti.simulation;

import dev.tutti.agent.Agent;
import dev.tutti.agent.operation.JobTools;
import dev.tutti.agent.platform.Facts;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.tenant.Users;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.process.Processes;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;

/** A gateway with a real agent that gets jobs, and a clock that can be wrong. Its commands only leave their marks. */
final class JobHost {
    static final Instance INSTANCE = Instance.parse("a/1@org");

    /** How long a job takes to be laid out, and then to run. */
    static final long CHORE = 10_000;

    /** The commands that have begun. */
    final List<String> runs = new ArrayList<>();

    /** By how much its clock is fast. */
    long skew;

    private final World world;
    private final Network network;
    private final Path home;
    private Agent agent;
    private Network.Session session;
    private int boots;
    private long turnAt = Platform.NEVER;
    private long busyUntil;

    JobHost(World world, Network network, Path home) {
        this.world = world;
        this.network = network;
        this.home = home;
    }

    Path kept() {
        return home.resolve("state/jobs/kept");
    }

    void boot() throws IOException {
        int life = ++boots;
        turnAt = Platform.NEVER;
        Path state = Files.createDirectories(home.resolve("state"));
        var tools = new JobTools(
                standIn(
                        Processes.class,
                        (any, method, given) -> method.getName().equals("launch")
                                ? launch((List<?>) given[0], (OperationContext) given[2])
                                : null),
                new Users(home, "org", () -> Settings.USUAL),
                standIn(ExecutorService.class, (any, method, given) -> {
                    if (method.getName().equals("execute")) {
                        world.after(CHORE, () -> act(life, (Runnable) given[0]));
                    }
                    return false;
                }));
        var platform = new Platform(
                Disk.REAL,
                state,
                () -> world.date().plusMillis(skew),
                world::now,
                world.random,
                "boot" + life,
                standIn(Workshop.class, (any, method, given) -> tools),
                null,
                () -> Settings.USUAL,
                new Facts(Map.of(), Map::of),
                line -> world.trace(INSTANCE, line));
        agent = new Agent(PlainEnvelopes.keyringOf(INSTANCE, Fault.NONE, Disk.REAL, state), platform, kind -> null);
        connect();
    }

    void connect() {
        int life = boots;
        session = network.connect(event -> act(life, () -> agent.handle(event)), agent.will(), true);
        act(life, () -> agent.handle(new LinkEvent.Up(session)));
        world.run(5_000);
    }

    void disconnect() {
        session.close();
        world.run(100);
    }

    /** The command {@code crash} cuts the power, and {@code nest} leaves folders too deep to be named. */
    private Object launch(List<?> words, OperationContext context) throws IOException, InterruptedException {
        String command = String.valueOf(words.get(words.size() - 1));
        runs.add(command);
        Files.writeString(context.stateFolder().resolve("pid"), "999999999\n");
        if (command.equals("crash")) {
            throw new Crash();
        } else if (command.equals("nest")) {
            new ProcessBuilder("mkdir", "-p", ("n".repeat(200) + "/").repeat(30))
                    .directory(context.workFolder().toFile())
                    .start()
                    .waitFor();
        }
        Files.writeString(context.stateFolder().resolve("exit"), "0\n");
        return null;
    }

    private void act(int life, Runnable task) {
        try {
            if (life == boots) {
                task.run();
                busyUntil = world.now() + 1_000;
                turnBy(life, world.now());
            }
        } catch (Crash powerCut) {
            boots++;
            session.close();
        }
    }

    /** Nothing wakes this agent when the broker has taken a message, so it looks for a while. */
    private void turnBy(int life, long time) {
        if (time < turnAt) {
            turnAt = time;
            world.after(Math.max(0, time - world.now()), () -> {
                if (life == boots && turnAt == time) {
                    turnAt = Platform.NEVER;
                    long due = agent.turn();
                    turnBy(life, world.now() < busyUntil ? Math.min(due, world.now() + 100) : due);
                }
            });
        }
    }

    private static <T> T standIn(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
