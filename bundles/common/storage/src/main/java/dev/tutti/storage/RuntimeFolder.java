package dev.tutti.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An agent's runtime, laid out as in {@code /opt/tutti}. */
public record RuntimeFolder(Path root) {
    /** The folder's name in the model of an upgrade. */
    public static final String IN_A_MODEL = "runtime";

    private static final int ELF_MACHINE = 18;

    /** By their names in the model of an upgrade. */
    public SortedMap<String, Path> files() throws IOException {
        SortedMap<String, Path> files = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            tree.filter(Files::isRegularFile)
                    .forEach(file -> files.put(IN_A_MODEL + "/" + root.relativize(file), file));
        }
        return files;
    }

    /** Null if it brings no Java, and so suits any gateway. */
    public @Nullable String architecture() throws IOException {
        return architectureOf(root.resolve("jre"));
    }

    /** As the fact {@code arch} has it; null if that cannot be told. */
    public static @Nullable String architectureOf(Path javaHome) throws IOException {
        Path java = javaHome.resolve("bin/java");
        if (!Files.isRegularFile(java)) {
            return null;
        }
        try (InputStream program = Files.newInputStream(java)) {
            byte[] header = program.readNBytes(ELF_MACHINE + 1);
            if (header.length <= ELF_MACHINE || header[0] != 0x7f) {
                return null;
            }
            return switch (Byte.toUnsignedInt(header[ELF_MACHINE])) {
                case 62 -> "amd64";
                case 183 -> "arm64";
                case 40 -> "arm";
                default -> null;
            };
        }
    }

    public static String mismatch(String built, String gateway, String actual) {
        return "the runtime's Java is for %s, and %s is %s; take the package for that, or the one without Java"
                .formatted(built, gateway, actual);
    }
}
