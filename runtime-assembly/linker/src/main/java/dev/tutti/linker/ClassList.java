package dev.tutti.linker;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;

/**
 * {@code ClassList ARCH NAMES}, in a runtime's folder, prints the list that {@code java -Xshare:dump} reads. The JVM finds
 * the classes of the JDK and of lib by name. Of a bundle's it must be told the jar and the supertypes, which Java 17 does
 * not write into its own lists. A 32-bit JVM takes no class of a bundle from a list.
 */
public final class ClassList {
    private record Source(Path jar, ClassReader type) {}

    private final Map<String, Source> bundled = new HashMap<>();
    private final Map<String, Integer> ids = new HashMap<>();

    private ClassList() throws IOException {
        bundled.putAll(classesIn("bundles"));
        bundled.putAll(classesIn("plugins"));
        bundled.keySet().removeAll(classesIn("lib").keySet());
    }

    public static void main(String[] arguments) throws IOException {
        var list = new ClassList();
        List<String> lines = Files.readAllLines(Path.of(arguments[1]));
        lines.stream()
                .filter(line -> !line.startsWith("#") && !line.startsWith("@"))
                .filter(name -> !(arguments[0].equals("armhf") && list.bundled.containsKey(name)))
                .forEach(list::add);
        lines.stream().filter(line -> line.startsWith("@")).forEach(System.out::println);
    }

    private static Map<String, Source> classesIn(String folder) throws IOException {
        var classes = new HashMap<String, Source>();
        try (Stream<Path> jars = Files.list(Path.of(folder))) {
            for (Path jar : jars.sorted().toList()) {
                Jars.read(jar).forEach((name, content) -> {
                    if (name.endsWith(".class")) {
                        classes.put(name.replaceFirst("\\.class$", ""), new Source(jar, new ClassReader(content)));
                    }
                });
            }
        }
        return classes;
    }

    private String add(String name) {
        if (!ids.containsKey(name)) {
            Source source = bundled.get(name);
            String origin = source == null ? "" : originOf(source);
            System.out.println(name + " id: " + ids.size() + origin);
            ids.put(name, ids.size());
        }
        return String.valueOf(ids.get(name));
    }

    private String originOf(Source source) {
        String parent = add(source.type().getSuperName());
        String interfaces =
                Stream.of(source.type().getInterfaces()).map(this::add).collect(joining(" "));
        return " super: " + parent + (interfaces.isEmpty() ? "" : " interfaces: " + interfaces) + " source: "
                + source.jar();
    }
}
