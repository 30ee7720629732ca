package dev.tutti.devfleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The processes that a fleet's agents have started. They outlive their agents, so only their environment tells. */
final class Workloads {
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final int ROUNDS = 5;

    private Workloads() {}

    static void endAllUnder(Path folder) throws IOException {
        // One may start another as it ends.
        for (int round = 0; round < ROUNDS; round++) {
            List<Pid> workloads = under(folder);
            if (workloads.isEmpty()) {
                return;
            }
            Pid.end(workloads, round == 0 ? GRACE : Duration.ZERO);
        }
        throw new IOException("workloads keep starting under " + folder + ": end what starts them, and try again");
    }

    private static List<Pid> under(Path folder) throws IOException {
        List<String> marks = List.of("\0TUTTI_DATA=" + folder + "/", "\0TUTTI_DATA=" + folder.toRealPath() + "/");
        List<Pid> workloads = new ArrayList<>();
        for (Path entry : Disk.list(Path.of("/proc"))) {
            String name = entry.getFileName().toString();
            if (name.matches("[0-9]+")
                    && Long.parseLong(name) != ProcessHandle.current().pid()) {
                Pid.of(Long.parseLong(name))
                        .filter(process -> belongs(process, marks))
                        .ifPresent(workloads::add);
            }
        }
        return workloads;
    }

    /** A child that has dropped its environment is still in its workload's session. */
    private static boolean belongs(Pid process, List<String> marks) {
        try {
            return isMarked(process.number(), marks) || isMarked(process.sessionLeader(), marks);
        } catch (IOException goneOrAnotherUsers) {
            return false;
        }
    }

    private static boolean isMarked(long pid, List<String> marks) throws IOException {
        String environment = "\0" + new String(Files.readAllBytes(Path.of("/proc/" + pid + "/environ")), UTF_8);
        return marks.stream().anyMatch(environment::contains);
    }
}
