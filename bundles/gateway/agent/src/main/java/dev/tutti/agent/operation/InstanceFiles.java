package dev.tutti.agent.operation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.unit.Gathering;
import dev.tutti.storage.Digests;
import dev.tutti.tosca.model.Expression;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What grows with the number of instances goes to an operation in files, since a variable holds only 128 KiB. */
final class InstanceFiles {

    private InstanceFiles() {}

    /** Writes them into the work folder, which containers see too, and names them among the inputs and variables. */
    static void write(
            Job job, Instance self, NodeFolder folder, Map<String, Object> inputs, Map<String, String> environment)
            throws IOException {
        for (Map.Entry<String, List<String>> list :
                job.instances(self.toString()).entrySet()) {
            String lines = list.getValue().stream().map(name -> name + "\n").collect(joining());
            environment.put("TUTTI_" + list.getKey().toUpperCase(Locale.ROOT), put(folder, list.getKey(), lines));
        }
        for (Map.Entry<String, Expression> input :
                job.step().operation().inputs().entrySet()) {
            String name = input.getKey();
            if (environment.containsKey(name) && Gathering.isPassedAsFile(name, input.getValue())) {
                // A notification runs beside the node's operations, so each has files of its own.
                String own = Digests.of(job.step().title() + "\n" + name).substring(0, 16);
                String file = put(folder, own, requireNonNull(environment.get(name)));
                inputs.put(name, file);
                environment.put(name, file);
            }
        }
    }

    /** The work folder may be another user's, so the file is made elsewhere and moved there, which follows no link. */
    private static String put(NodeFolder folder, String name, String text) throws IOException {
        Path file = folder.work().resolve(".tutti-" + name);
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (!holds(file, bytes)) {
            Path draft = Files.write(folder.notes().resolve("instances-" + name), bytes);
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file.toString();
    }

    /** A health check runs for ever, and must not write what is there already. */
    private static boolean holds(Path file, byte[] bytes) throws IOException {
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            return false;
        }
        try (InputStream there = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            return Arrays.equals(there.readNBytes(bytes.length + 1), bytes);
        }
    }
}
