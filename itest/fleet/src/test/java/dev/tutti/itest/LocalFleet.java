package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A fleet of real processes, made with {@code tutti dev up} on the broker that this run of the tests is for. */
final class LocalFleet implements AutoCloseable {
    static final String BROKER = System.getProperty("tutti.broker", "embedded");

    private final Path home;

    LocalFleet(String agents) {
        this(agents, BROKER);
    }

    LocalFleet(String agents, String broker) {
        try {
            home = Files.createTempDirectory("tutti home");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            tutti("dev", "up", "--agents", agents, "--broker", broker).ok();
        } catch (AssertionError e) {
            close();
            throw e;
        }
    }

    Path home() {
        return home;
    }

    Command begin(Object... arguments) {
        return Command.tutti(home, arguments);
    }

    Command.Result tutti(Object... arguments) {
        return begin(arguments).result();
    }

    Command.Result dev(Object... arguments) {
        return tutti(Stream.concat(Stream.of("dev"), Stream.of(arguments)).toArray())
                .ok();
    }

    /** {@code a} is the first instance of a, {@code a/2} the second. So it is with a pair of brokers. */
    Tree member(String name) {
        return members(name).get(0);
    }

    /** {@code broker} stands for both nodes of a pair. */
    List<Tree> members(String name) {
        String[] parts = (name + "/1").split("/", -1);
        return dev("ps", "--json").json().items().stream()
                .filter(member -> member.text("name").equals(name)
                        || (List.of(parts[0], parts[0] + "@dev").contains(member.text("name"))
                                && member.text("instance").equals(parts[1])))
                .toList();
    }

    Path folderOf(String name) {
        return Path.of(member(name).text("dir"));
    }

    /** An agent's workloads are left running. A node's Mosquitto is not. */
    void kill(String name) {
        boolean broker = name.startsWith("broker");
        List<ProcessHandle> victims = (broker ? members(name) : List.of(member(name)))
                .stream()
                        .map(member -> ProcessHandle.of(Long.parseLong(member.text("pid")))
                                .orElseThrow())
                        .flatMap(process ->
                                Stream.concat(broker ? process.children() : Stream.empty(), Stream.of(process)))
                        .toList();
        victims.forEach(ProcessHandle::destroyForcibly);
        Await.until(() -> assertThat(victims).noneMatch(process -> Await.isRunning(process.pid())));
    }

    /** Starts a broker that is not running, without all that it kept. */
    void wipeBroker() throws IOException {
        for (Tree node : members("broker")) {
            for (String store : List.of("retained", "mosquitto.db", "mosquitto.db.old")) {
                Disk.REAL.delete(Path.of(node.text("dir"), store));
            }
        }
        dev("start", "broker");
    }

    @Override
    public void close() {
        dev("down");
        try {
            Disk.REAL.delete(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
