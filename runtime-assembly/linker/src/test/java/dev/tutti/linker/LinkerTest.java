package dev.tutti.linker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

class LinkerTest {
    private static final String PACKAGE = "dev/tutti/linker/";

    @TempDir
    Path folder;

    private Path jar;

    @BeforeEach
    void link() throws IOException {
        var files = new TreeMap<String, byte[]>();
        try (DirectoryStream<Path> classes =
                Files.newDirectoryStream(Path.of("target/test-classes", PACKAGE), "Samples*")) {
            for (Path file : classes) {
                files.put(PACKAGE + file.getFileName(), Files.readAllBytes(file));
            }
        }
        jar = folder.resolve("tutti-samples.jar");
        Jars.write(jar, files);
        Linker.main(new String[] {folder.toString()});
    }

    @Test
    void linkedCodeComputesWhatTheJvmWould() throws Exception {
        try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            var linked = (Callable<?>)
                    loader.loadClass(Samples.class.getName()).getConstructor().newInstance();
            assertThat(linked.call()).isEqualTo(new Samples().call());
        }
    }

    @Test
    void onlyToStringAndASerializableLambdaAreLeftToTheJvm() throws IOException {
        assertThat(Jars.read(jar).values().stream().flatMap(LinkerTest::dynamicCallsIn))
                .containsOnly("bootstrap toString", "altMetafactory get");
    }

    @Test
    void linkingAgainAddsNoClass() throws IOException {
        Map<String, byte[]> once = Jars.read(jar);
        assertThat(Linker.linked(once).keySet()).isEqualTo(once.keySet());
    }

    private static Stream<String> dynamicCallsIn(byte[] content) {
        var type = new ClassNode();
        new ClassReader(content).accept(type, 0);
        return type.methods.stream()
                .flatMap(method -> Stream.of(method.instructions.toArray()))
                .flatMap(instruction -> instruction instanceof InvokeDynamicInsnNode site
                        ? Stream.of(site.bsm.getName() + " " + site.name)
                        : Stream.of());
    }
}
