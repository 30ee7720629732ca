package dev.tutti.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A model of several files as one input: the entry file, then for each other a form feed, its name on a line, and its
 * text. YAML allows no form feed, and unlike a zip file this survives the fuzzer's insertions.
 */
final class Sample {
    private static final String ENTRY = "entry.yaml";

    private Sample() {}

    /** Writes a seed for each YAML file and CSAR under the folders that exist. Arguments: the seeds' folder first. */
    public static void main(String[] folders) throws IOException {
        Path seeds = Files.createDirectories(Path.of(folders[0]));
        for (String folder : List.of(folders).subList(1, folders.length)) {
            for (Path file : modelsUnder(Path.of(folder))) {
                Files.write(seeds.resolve(Integer.toHexString(file.hashCode())), fold(file));
            }
        }
    }

    static List<Path> modelsUnder(Path folder) throws IOException {
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
            return files.filter(
                            file -> Files.isRegularFile(file) && file.toString().matches(".*\\.(ya?ml|csar|zip)"))
                    .sorted()
                    .toList();
        }
    }

    /** A file with those beside and below it that it mentions. */
    static byte[] fold(Path file) throws IOException {
        String text = Files.readString(file, ISO_8859_1);
        var folded = new StringBuilder(text);
        for (Path other : modelsUnder(file.getParent())) {
            String name = file.getParent().relativize(other).toString();
            if (!other.equals(file) && text.contains(name) && !text.startsWith("PK")) {
                folded.append('\f').append(name).append('\n').append(Files.readString(other, ISO_8859_1));
            }
        }
        return folded.toString().getBytes(ISO_8859_1);
    }

    /** Returns a folder or an archive, since the imports of those cannot leave them. */
    static Path unfold(byte[] input, Path folder) throws IOException {
        try (Stream<Path> old = Files.walk(Files.createDirectories(folder))) {
            for (Path file : old.filter(Files::isRegularFile).toList()) {
                Files.delete(file);
            }
        }
        String text = new String(input, ISO_8859_1);
        if (text.startsWith("PK\3\4")) {
            return Files.write(folder.resolve("model.csar"), input);
        }
        for (String part : (ENTRY + "\n" + text).split("\f", 8)) {
            String[] nameAndText = part.split("\n", 2);
            if (nameAndText.length == 2 && nameAndText[0].matches("((types|lib)/)?[\\w-][\\w.-]{0,80}\\.ya?ml")) {
                Path file = folder.resolve(nameAndText[0]);
                Files.createDirectories(file.getParent());
                Files.writeString(file, nameAndText[1], ISO_8859_1);
            }
        }
        Files.writeString(folder.resolve("TOSCA.meta"), "CSAR-Version: 2.0\nEntry-Definitions: " + ENTRY + "\n");
        return folder;
    }
}
