package dev.tutti.linker;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/**
 * Rewrites Tutti's jars in the given folders, so that lambdas and records are plain code. The JVM would generate classes
 * for them at every start, which is slow, and which it cannot archive for a bundle.
 */
public final class Linker {
    private Linker() {}

    public static void main(String[] folders) throws IOException {
        for (String folder : folders) {
            try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of(folder), "tutti-*.jar")) {
                for (Path jar : jars) {
                    Jars.write(jar, linked(Jars.read(jar)));
                }
            }
        }
    }

    /** Takes a jar's files by their names. Embedded libraries stay as they are. */
    static Map<String, byte[]> linked(Map<String, byte[]> files) {
        var classes = new TreeMap<String, ClassNode>();
        files.forEach((name, content) -> {
            if (name.startsWith("dev/tutti/") && name.endsWith(".class")) {
                var type = new ClassNode();
                new ClassReader(content).accept(type, 0);
                classes.put(type.name, type);
            }
        });
        var lambdas = new Lambdas(classes);
        for (ClassNode type : classes.values()) {
            lambdas.link(type);
            RecordMethods.link(type);
        }
        var linked = new LinkedHashMap<>(files);
        for (ClassNode type : classes.values()) {
            var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(writer);
            linked.put(type.name + ".class", writer.toByteArray());
        }
        lambdas.made().forEach(made -> linked.put(made.name() + ".class", made.bytes()));
        return linked;
    }
}
