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

    /** {@code a} is the first instance of a, {@code a/2} the second. */
    Tree member(String name) {
        String[] parts = (name + "/1").split("/", -1);
        return dev("ps", "--json").json().items().stream()
                .filter(member -> member.text("name").equals(name)
                        || (member.text("name").equals(parts[0] + "@dev")
                                && member.text("instance").equals(parts[1])))
                .findFirst()
                .orElseThrow();
    }

    Path folderOf(String name) {
        return Path.of(member(name).text("dir"));
    }

    void kill(String name) {
        long pid = Long.parseLong(member(name).text("pid"));
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        Await.until(() -> assertThat(Await.isRunning(pid)).isFalse());
    }

    /** Starts a broker that is not running, without all that it kept. */
    void wipeBroker() throws IOException {
        Path folder = folderOf("broker");
        List<Path> stores = Stream.of("retained", "mosquitto.db")
                .map(folder::resolve)
                .filter(Files::exists)
                .toList();
        for (Path store : stores) {
            Disk.REAL.delete(store);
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
