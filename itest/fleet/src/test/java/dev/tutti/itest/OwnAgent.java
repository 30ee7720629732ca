package dev.tutti.itest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** An agent that a test starts itself, in a mount namespace of its own, to change the machine under it. */
final class OwnAgent implements AutoCloseable {
    static final Path PROGRAM =
            Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti/agent/bin/tutti-agent");

    private final Process process;

    /** {@code preparation} is a shell command, in which {@code $1} is the agent's folder. */
    OwnAgent(Path folder, String preparation) throws IOException {
        String script = preparation + " && exec \"$2\" run \"$1\"";
        process = new ProcessBuilder(
                        "unshare",
                        "--map-root-user",
                        "--mount",
                        "sh",
                        "-c",
                        script,
                        "sh",
                        folder.toString(),
                        PROGRAM.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("own-output").toFile())
                .start();
    }

    /** With another boot id, as after a reboot. */
    static OwnAgent rebooted(Path folder) throws IOException {
        Files.writeString(folder.resolve("boot"), UUID.randomUUID() + "\n");
        return new OwnAgent(folder, "mount --bind \"$1/boot\" /proc/sys/kernel/random/boot_id");
    }

    /** With a clock that is off by so much, such as {@code -3h}. Only the date is, or the JVM's timed waits would spin. */
    static OwnAgent misdated(Path folder, String offset) throws IOException {
        return new OwnAgent(
                folder,
                "export LD_PRELOAD=\"$(faketime -m -f +0 printenv LD_PRELOAD)\" FAKETIME=" + offset
                        + " FAKETIME_DONT_FAKE_MONOTONIC=1 FAKETIME_FORCE_MONOTONIC_FIX=0");
    }

    /** A path as the agent sees it. */
    Path inside(Path path) {
        return Path.of("/proc/" + process.pid() + "/root" + path);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
