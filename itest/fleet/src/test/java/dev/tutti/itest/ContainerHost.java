package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A machine in namespaces of its own, with a container engine, a registry and a fleet. Nothing in it can reach another
 * engine or registry, and all of it ends with its first process. Making it takes root.
 */
final class ContainerHost implements AutoCloseable {
    static final String REGISTRY = "127.0.0.1:5000";
    static final String PASSWORD = "pass:w0rd, \"odd\"";

    final Path folder;

    private final String engine;
    private final Process unshare;
    private final ProcessHandle first;

    ContainerHost(String engine, Path folder) throws IOException {
        this.engine = engine;
        this.folder = folder;
        try (InputStream script = ContainerHost.class.getResourceAsStream("engine.sh")) {
            Files.copy(script, folder.resolve("engine.sh"));
        }
        unshare = new ProcessBuilder(
                        "unshare",
                        "--net",
                        "--mount",
                        "--pid",
                        "--kill-child",
                        "--mount-proc",
                        "sh",
                        "-e",
                        folder + "/engine.sh",
                        folder.toString(),
                        engine)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        Await.until(() -> assertThat(!unshare.isAlive() || Files.exists(folder.resolve("ready")))
                .isTrue());
        assertThat(unshare.isAlive())
                .as("engine.sh runs; it printed: %s", read("output"))
                .isTrue();
        first = unshare.children().findFirst().orElseThrow();
    }

    Command begin(Object... words) {
        List<String> command = new ArrayList<>(List.of(
                "nsenter",
                "--target",
                "" + first.pid(),
                "--net",
                "--mount",
                "--pid",
                "--wdns=" + folder,
                "env",
                "-i",
                "PATH=" + System.getenv("PATH"),
                "TUTTI_HOME=" + folder.resolve("tutti home")));
        command.addAll(read("environment").lines().toList());
        Stream.of(words).map(String::valueOf).forEach(command::add);
        return new Command(folder, command);
    }

    String run(Object... words) {
        return begin(words).result().ok().out().strip();
    }

    String engine(Object... arguments) {
        return run(Stream.concat(Stream.of(engine), Stream.of(arguments)).toArray());
    }

    Command beginTutti(Object... arguments) {
        return begin(Stream.concat(Stream.of(Command.CHECKOUT.resolve("tutti")), Stream.of(arguments))
                .toArray());
    }

    Command.Result tutti(Object... arguments) {
        return beginTutti(arguments).result();
    }

    /** Makes an image of BusyBox. Each change is a line of a Dockerfile. */
    void image(String name, String... changes) {
        engine(Stream.of(
                        Stream.of("import"),
                        Stream.of(changes).map(each -> "--change=" + each),
                        Stream.of("root.tar", name))
                .flatMap(words -> words)
                .toArray());
    }

    /** Leaves an image in the registry alone. */
    void publish(String name, String... changes) {
        image(REGISTRY + "/" + name, changes);
        run("sh", "-ec", """
                export DOCKER_CONFIG=$PWD/publisher REGISTRY_AUTH_FILE=$PWD/publisher.json
                printf %s "$1" | $0 login --username reader --password-stdin "$2"
                $0 push "$2/$3"
                $0 rmi "$2/$3"
                """, engine, PASSWORD, REGISTRY, name);
    }

    void signalRegistry(String signal) {
        run("sh", "-c", "kill -s " + signal + " $(cat registry.pid)");
    }

    String get(int port, String path) {
        return run("busybox", "wget", "-qO-", "http://127.0.0.1:" + port + path);
    }

    /** The running containers whose names begin so. */
    List<String> running(String prefix) {
        return engine("ps", "--format={{.Names}}")
                .lines()
                .filter(name -> name.startsWith(prefix))
                .toList();
    }

    Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    String read(String name) {
        try {
            return Files.readString(folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            tutti("dev", "down");
            // Their control groups would outlast the namespaces.
            run("sh", "-c", "for id in $($0 ps -aq); do $0 kill $id; $0 rm -f $id; done; true", engine);
        } finally {
            first.destroyForcibly();
            unshare.onExit().join();
        }
    }
}
