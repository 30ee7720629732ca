package dev.tutti.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** One runtime's folder. */
record Layout(Path root) {
    private static final String LAUNCHER = "tutti-launcher-";

    /** The launcher's jar is named after it, which a shell script can read too. */
    String version() {
        String[] jars = root.resolve("lib").toFile().list();
        for (String jar : jars == null ? new String[0] : jars) {
            if (jar.startsWith(LAUNCHER) && jar.endsWith(".jar")) {
                return jar.substring(LAUNCHER.length(), jar.length() - ".jar".length());
            }
        }
        return "0";
    }

    /** Whether they differ in nothing that it takes a new process to change: the scripts, the JVM and the launcher. */
    boolean startsLike(Layout other) throws IOException {
        List<Path> own = filesIn("bin", "jre");
        if (!own.equals(other.filesIn("bin", "jre"))) {
            return false;
        }
        for (Path file : own) {
            if (Files.mismatch(root.resolve(file), other.root.resolve(file)) >= 0) {
                return false;
            }
        }
        try {
            return launcherCode().equals(other.launcherCode());
        } catch (ZipException damaged) {
            return false;
        }
    }

    /** Without what only tells the version, which every release changes. */
    private List<String> launcherCode() throws IOException {
        List<String> entries = new ArrayList<>();
        for (Path file : filesIn("lib")) {
            try (var jar = new ZipFile(root.resolve(file).toFile())) {
                jar.stream()
                        .filter(entry -> !entry.getName().matches("META-INF/(MANIFEST\\.MF|maven/.*|)"))
                        .forEach(entry -> entries.add(entry.getName() + " " + entry.getCrc() + " " + entry.getSize()));
            }
        }
        return entries;
    }

    private List<Path> filesIn(String... folders) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String folder : folders) {
            if (Files.isDirectory(root.resolve(folder))) {
                try (Stream<Path> tree = Files.walk(root.resolve(folder))) {
                    tree.filter(Files::isRegularFile)
                            .map(root::relativize)
                            .sorted()
                            .forEach(files::add);
                }
            }
        }
        return files;
    }
}
