package dev.tutti.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What can be found out about the machine that the agent runs on. */
final class Gateway {
    private static final int START_TIME_FIELD = 19;

    private Gateway() {}

    /** Changes with a reboot, and with a restart of the container that the agent runs in. */
    static String boot() throws IOException {
        String kernel =
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        Path init = Path.of("/proc/1/stat");
        if (!Files.isReadable(init)) {
            return kernel;
        }
        String stat = Files.readString(init);
        return kernel + " " + stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[START_TIME_FIELD];
    }
}
