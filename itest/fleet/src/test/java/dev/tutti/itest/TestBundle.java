package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Makes a bundle's jar. */
final class TestBundle {
    static final Path RUNTIME = Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti/agent");

    private static final String TYPES = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            artifact_types:
              NAME.Artifact: {derived_from: tutti.artifacts.Builtin}
            interface_types:
              NAME.Interface: {operations: {ask: {description: Answers.}}}
            node_types:
              NAME.Node:
                derived_from: tosca.nodes.Root
                properties:
                  setting: {type: string, default: s1}
                interfaces:
                  Standard:
                    operations:
                      start:
                        implementation: &probe {primary: {type: NAME.Artifact, file: probe}}
                        inputs: {setting: {type: string, value: {get_property: [SELF, setting]}}}
                      stop: {implementation: *probe}
                  Probe:
                    type: NAME.Interface
                    operations:
                      ask: {implementation: *probe}
            """;

    private final Manifest manifest = new Manifest();
    private final Map<String, byte[]> entries = new LinkedHashMap<>();

    private TestBundle() {}

    static TestBundle empty(String name) {
        return new TestBundle()
                .header("Manifest-Version", "1.0")
                .header("Bundle-ManifestVersion", "2")
                .header("Bundle-SymbolicName", name)
                .header("Bundle-Version", "1.0.0");
    }

    /** A {@link Probe}, with the types {@code name.Artifact} and {@code name.Node}. Its events are the app's. */
    static TestBundle probe(String name, int version, App app) throws IOException {
        return empty(name)
                .header("Bundle-Version", version + ".0.0")
                .header("Bundle-Activator", Probe.class.getName())
                .header("Import-Package", "org.osgi.framework,dev.tutti.api.operation,dev.tutti.protocol.transport")
                .header("Probe-Stage", app.staged("").toString())
                .file("TOSCA-INF/types.yaml", TYPES.replace("NAME", name))
                .with(Probe.class, Probe.Deaf.class, Probe.Broken.class, Probe.Fickle.class);
    }

    /** One of the runtime's own, such as {@code bundles/tutti-agent}, as version 9. */
    static TestBundle copyOf(String shipped) throws IOException {
        var copy = new TestBundle();
        try (var in = new JarInputStream(Files.newInputStream(jarIn(RUNTIME, shipped)))) {
            copy.manifest.getMainAttributes().putAll(in.getManifest().getMainAttributes());
            for (JarEntry entry = in.getNextJarEntry(); entry != null; entry = in.getNextJarEntry()) {
                copy.entries.put(entry.getName(), in.readAllBytes());
            }
        }
        return copy.header("Bundle-Version", "9.0.0");
    }

    TestBundle header(String name, String value) {
        manifest.getMainAttributes().putValue(name, value);
        return this;
    }

    TestBundle importing(String more) {
        return header("Import-Package", manifest.getMainAttributes().getValue("Import-Package") + "," + more);
    }

    TestBundle component(String body) {
        return header("Service-Component", "c.xml").file("c.xml", """
                <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.3.0" name="valve">%s</scr:component>
                """.formatted(body));
    }

    TestBundle file(String name, String text) {
        entries.put(name, text.getBytes(UTF_8));
        return this;
    }

    TestBundle with(Class<?>... classes) throws IOException {
        for (Class<?> each : classes) {
            String name = each.getName().replace('.', '/') + ".class";
            try (InputStream code = each.getResourceAsStream("/" + name)) {
                entries.put(name, code.readAllBytes());
            }
        }
        return this;
    }

    TestBundle without(String entry) {
        assertThat(entries.remove(entry)).isNotNull();
        return this;
    }

    Path saveAs(Path file) throws IOException {
        Files.createDirectories(file.getParent());
        try (var jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                jar.putNextEntry(new JarEntry(entry.getKey()));
                jar.write(entry.getValue());
            }
        }
        return file;
    }

    /** Without the class archive, which is most of the bytes. */
    static Path copyRuntimeTo(Path copy) throws IOException {
        new Command(copy.getParent(), List.of("cp", "-a", RUNTIME.toString(), copy.toString()))
                .result()
                .ok();
        Files.delete(copy.resolve("classes.jsa"));
        return copy;
    }

    static Path jarIn(Path runtime, String name) throws IOException {
        return Disk.list(runtime.resolve(name).getParent()).stream()
                .filter(file -> file.toString().startsWith(runtime.resolve(name) + "-"))
                .findFirst()
                .orElseThrow();
    }
}
