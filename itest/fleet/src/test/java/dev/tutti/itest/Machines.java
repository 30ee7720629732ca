package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Network namespaces on one bridge that reaches nothing else. All that runs in them ends with this. It needs root. */
final class Machines implements AutoCloseable {
    private static final String SETUP = """
            mount -t tmpfs none /run
            ip link add name lan up type bridge
            n=0
            for name; do
              n=$((n + 1))
              ip netns add "$name"
              ip link add name "port$n" up master lan type veth peer name eth0 netns "$name"
              ip -n "$name" address add "192.0.2.$n/24" dev eth0
              ip -n "$name" link set eth0 up
              ip -n "$name" link set lo up
            done
            echo ready >&2
            sleep infinity & wait
            """;

    private final Path folder;
    private final List<String> names;
    private final Process world;

    Machines(Path folder, List<String> names) {
        this.folder = folder;
        this.names = names;
        var setup = new Command(
                folder,
                Stream.concat(
                                Stream.of(
                                        "setpriv",
                                        "--pdeathsig",
                                        "KILL",
                                        "unshare",
                                        "--net",
                                        "--pid",
                                        "--kill-child",
                                        "--mount-proc",
                                        "sh",
                                        "-ec",
                                        SETUP,
                                        "sh"),
                                names.stream())
                        .toList());
        world = setup.process();
        Await.until(() -> assertThat(!world.isAlive() || setup.errSoFar().contains("ready"))
                .isTrue());
        if (!world.isAlive()) {
            setup.result().ok();
        }
    }

    String addressOf(String name) {
        return "192.0.2." + (names.indexOf(name) + 1);
    }

    /** Starts a shell script there, with the folder as its {@code TMPDIR}. */
    Command on(String name, String script) {
        return new Command(
                folder,
                List.of(
                        "nsenter",
                        "--target",
                        Long.toString(first().pid()),
                        "--mount",
                        "--pid",
                        "ip",
                        "netns",
                        "exec",
                        name,
                        "env",
                        "no_proxy=*",
                        "TMPDIR=" + folder,
                        "sh",
                        "-ec",
                        script));
    }

    void dropInbound(String name) {
        on(name, "iptables -P INPUT DROP; iptables -A INPUT -m conntrack --ctstate ESTABLISHED -j ACCEPT")
                .result()
                .ok();
    }

    private ProcessHandle first() {
        return world.children().findFirst().orElseThrow();
    }

    @Override
    public void close() {
        first().destroyForcibly();
        world.onExit().join();
    }
}
