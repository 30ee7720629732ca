package dev.tutti.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The pages of the JVM's code and of its class archive that are the same as in their files. Most are needed only to
 * start, or are mapped because a neighbour was. Unmapped, they are plain file cache, which the kernel reclaims before
 * a workload's pages. One that is needed again comes back by itself.
 */
final class CleanPages {
    private CleanPages() {}

    static void unmap() {
        try {
            // This is madvise(MADV_DONTNEED), to which Java 17 has no public way.
            Method unload =
                    Class.forName("java.nio.MappedMemoryUtils").getDeclaredMethod("unload0", long.class, long.class);
            unload.setAccessible(true);
            for (String mapping : unwritten(Path.of("/proc/self"))) {
                String[] bounds = mapping.split("[- ]", 3);
                long start = Long.parseUnsignedLong(bounds[0], 16);
                unload.invoke(null, start, Long.parseUnsignedLong(bounds[1], 16) - start);
            }
        } catch (IOException | ReflectiveOperationException | InaccessibleObjectException notOnThisSystem) {
            // They stay mapped, which does no harm.
        }
    }

    /**
     * The lines of a process's {@code maps} that can be unmapped with no loss: they are read-only, have never been
     * written to, and are of files that the JVM keeps at their addresses for good.
     */
    static List<String> unwritten(Path process) throws IOException {
        // Under qemu-user, smaps may be the emulator's own.
        List<String> readOnly = Files.readAllLines(process.resolve("maps"), ISO_8859_1).stream()
                .filter(line -> line.endsWith("/libjvm.so") || line.endsWith(".jsa"))
                .filter(line -> line.startsWith(" r-", line.indexOf(' ')))
                .toList();
        List<String> unwritten = new ArrayList<>();
        try (BufferedReader details = Files.newBufferedReader(process.resolve("smaps"), ISO_8859_1)) {
            String mapping = null;
            for (String line = details.readLine(); line != null; line = details.readLine()) {
                if (readOnly.contains(line)) {
                    mapping = line;
                } else if (mapping != null && (line.startsWith("Anonymous:") || line.startsWith("Swap:"))) {
                    mapping = line.endsWith(" 0 kB") ? mapping : null;
                } else if (mapping != null && line.startsWith("VmFlags:")) {
                    unwritten.add(mapping);
                    mapping = null;
                }
            }
        }
        return unwritten;
    }
}
