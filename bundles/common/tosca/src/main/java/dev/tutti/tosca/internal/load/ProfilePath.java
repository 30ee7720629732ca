package dev.tutti.tosca.internal.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a profile by the name that its file declares (TOSCA 2.0 section 6.7.1). */
final class ProfilePath {
    private static final Pattern DECLARATION = Pattern.compile("^profile: *[\"']?([^\\s\"']+)", Pattern.MULTILINE);
    private static final int MAX_DEPTH = 5;

    private final Deque<Path> unsearched;
    private final Map<String, Location> found = new HashMap<>();

    ProfilePath(List<Path> folders) {
        unsearched = new ArrayDeque<>(folders);
    }

    @Nullable
    Location find(String name) throws IOException {
        while (!found.containsKey(name) && !unsearched.isEmpty()) {
            search(unsearched.remove());
        }
        return found.get(name);
    }

    /** Of those that have been looked at. */
    List<String> names() {
        return found.keySet().stream().sorted().toList();
    }

    private void search(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        Path real = folder.toRealPath();
        try (Stream<Path> files = Files.walk(real, MAX_DEPTH)) {
            for (Path file : files.filter(each -> Files.isRegularFile(each) && Files.isReadable(each))
                    .sorted()
                    .toList()) {
                Matcher declared = DECLARATION.matcher(Origin.peek(file, 64 << 10));
                if (declared.find()) {
                    found.putIfAbsent(
                            declared.group(1),
                            Location.in(folder, real.relativize(file).toString()));
                }
            }
        }
    }
}
