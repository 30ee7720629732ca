package dev.tutti.agent.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Measures a Linux machine. Sizes are in MiB, and what cannot be read is left out. */
public final class Sensors implements Supplier<Map<String, String>> {
    private static final int MOST_DISKS = 8;
    private static final int MOST_LAYERS = 8;
    private static final int KIB_TO_MIB = 10;
    private static final int BYTES_TO_MIB = 20;
    private static final int SECTORS_TO_MIB = 11;

    private final Path root;
    private final Path home;

    /** {@code root} holds {@code proc}, {@code sys} and {@code etc}. Nodes keep their data below {@code home}. */
    public Sensors(Path root, Path home) {
        this.root = root;
        this.home = home;
    }

    @Override
    public Map<String, String> get() {
        Map<String, String> facts = new TreeMap<>();
        String arch = System.getProperty("os.arch");
        facts.put("arch", arch.equals("aarch64") ? "arm64" : arch);
        facts.put("os", System.getProperty("os.name").toLowerCase(Locale.ROOT));
        String release = read("etc/os-release");
        facts.put("os.id", after("ID=", release).replace("\"", ""));
        facts.put("os.version", after("VERSION_ID=", release).replace("\"", ""));
        facts.put("cores", Integer.toString(Runtime.getRuntime().availableProcessors()));
        facts.put("load", read("proc/loadavg").split(" ", -1)[0]);
        memory(facts);
        disks(facts);
        facts.values().removeIf(String::isEmpty);
        return facts;
    }

    /** In a container, its limit counts too. Cached files are free, since the kernel gives them up. */
    private void memory(Map<String, String> facts) {
        String machine = read("proc/meminfo");
        long total = number(after("MemTotal:", machine)) >> KIB_TO_MIB;
        long free = number(after("MemAvailable:", machine)) >> KIB_TO_MIB;
        long limit = number(read("sys/fs/cgroup/memory.max")) >> BYTES_TO_MIB;
        if (limit > 0) {
            long used = number(read("sys/fs/cgroup/memory.current"))
                    - number(after("inactive_file ", read("sys/fs/cgroup/memory.stat")));
            total = Math.min(total, limit);
            free = Math.max(0, Math.min(free, limit - (used >> BYTES_TO_MIB)));
        }
        if (total > 0) {
            facts.put("memory.total", Long.toString(total));
            facts.put("memory.free", Long.toString(free));
        }
    }

    /** Only file systems on block devices are asked for their space: one on the network might never answer. */
    private void disks(Map<String, String> facts) {
        Map<Path, Long> free = new TreeMap<>();
        Set<String> counted = new HashSet<>();
        Path own = real(home);
        int deepest = -1;
        for (String line : read("proc/self/mountinfo").split("\n", -1)) {
            List<String> fields = List.of(line.split(" ", -1));
            int source = fields.indexOf("-") + 2;
            if (source < 2 || source >= fields.size()) {
                continue;
            }
            String point = fields.get(4).replace("\\040", " ");
            Path disk = diskOf(fields.get(2), fields.get(source));
            if (disk != null && (free.containsKey(disk) || free.size() < MOST_DISKS)) {
                boolean counts = fields.get(5).startsWith("rw") && counted.add(fields.get(2));
                free.merge(disk, counts ? new File(point).getUsableSpace() : 0, Long::sum);
            }
            if ((own + "/").startsWith(point.equals("/") ? point : point + "/") && point.length() >= deepest) {
                deepest = point.length();
                facts.put("disk.kind", disk == null ? "" : kindOf(disk));
            }
        }
        facts.put("disk.size", Long.toString(own.toFile().getTotalSpace() >> BYTES_TO_MIB));
        facts.put("disk.free", Long.toString(own.toFile().getUsableSpace() >> BYTES_TO_MIB));
        free.forEach((disk, bytes) -> {
            String name = "disk." + disk.getFileName();
            facts.put(name + ".size", Long.toString(number(read(disk.resolve("size"))) >> SECTORS_TO_MIB));
            facts.put(name + ".free", Long.toString(bytes >> BYTES_TO_MIB));
            facts.put(name + ".kind", kindOf(disk));
        });
    }

    /** The folder in /sys of the drive below a file system, through partitions, RAID and encryption; or null. */
    private @Nullable Path diskOf(String numbers, String source) {
        if (numbers.startsWith("0:") && !source.startsWith("/dev/")) {
            return null;
        }
        // Btrfs has no device number of its own.
        Path device = real(
                numbers.startsWith("0:")
                        ? root.resolve("sys/class/block/"
                                + real(root.resolve(source.substring(1))).getFileName())
                        : root.resolve("sys/dev/block/" + numbers));
        for (int layer = 0; layer < MOST_LAYERS; layer++) {
            String[] below = device.resolve("slaves").toFile().list();
            if (Files.exists(device.resolve("partition"))) {
                device = device.resolve("..").normalize();
            } else if (below != null && below.length > 0) {
                device = real(device.resolve("slaves").resolve(Collections.min(List.of(below))));
            } else {
                break;
            }
        }
        return Files.exists(device.resolve("device")) ? device : null;
    }

    private static String kindOf(Path disk) {
        return switch (read(disk.resolve("device/type"))) {
            case "SD" -> "sd";
            case "MMC" -> "emmc";
            default -> read(disk.resolve("queue/rotational")).equals("1") ? "hdd" : "ssd";
        };
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            return path;
        }
    }

    private String read(String file) {
        return read(root.resolve(file));
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8).strip();
        } catch (IOException absent) {
            return "";
        }
    }

    /** The rest of the first line that begins so, or nothing. */
    private static String after(String start, String text) {
        for (String line : text.split("\n", -1)) {
            if (line.startsWith(start)) {
                return line.substring(start.length()).strip();
            }
        }
        return "";
    }

    /** The one that the text begins with, or 0. */
    private static long number(String text) {
        try {
            return Long.parseLong(text.split(" ", -1)[0]);
        } catch (NumberFormatException none) {
            return 0;
        }
    }
}
