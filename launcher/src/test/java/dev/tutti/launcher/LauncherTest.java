package dev.tutti.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

class LauncherTest {
    private final List<Process> launched = new ArrayList<>();
    private Path runtime;
    private Path home;

    /** Says what happens to it, and does what its bundle's name asks. */
    public static final class Probe implements BundleActivator {
        @Override
        public void start(BundleContext context) throws BundleException {
            System.out.println("started in " + context.getProperty("tutti.agent.home"));
            String name = context.getBundle().getSymbolicName();
            if (name.equals("throws")) {
                throw new IllegalStateException("no sensor");
            } else if (name.equals("quits")) {
                context.getBundle(0).stop();
            } else if (name.equals("exits")) {
                new Thread(() -> Runtime.getRuntime().exit(0)).start();
            }
        }

        @Override
        public void stop(BundleContext context) {
            System.out.println("stopped");
        }
    }

    @BeforeEach
    void makeFolders(@TempDir Path folder) throws IOException {
        runtime = folder.resolve("rün time 100%");
        Files.createDirectories(runtime.resolve("bundles"));
        home = Files.createDirectory(folder.resolve("agent")).toRealPath();
    }

    @AfterEach
    void killAll() {
        launched.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void sigtermStopsTheBundlesAndIsASuccess() throws Exception {
        bundle("probe", "");
        Process agent = started();

        agent.destroy();

        assertEnds(agent, 0, "started in " + home + "\nstopped\n");
    }

    @Test
    void twoAgentsNeverShareAFolder() throws Exception {
        bundle("probe", "");
        started();

        assertEnds(launch(), 1, "another agent is already running in " + home);
    }

    @Test
    void neitherAKillNorASpoiltCacheStopsTheNextStart() throws Exception {
        bundle("probe", "");
        started().destroyForcibly().waitFor();
        try (Stream<Path> cache = Files.walk(home.resolve("state/felix"))) {
            for (Path file : cache.filter(Files::isRegularFile).toList()) {
                Files.writeString(file, "torn");
            }
        }

        assertThat(output(started())).isEqualTo("started in " + home + "\n");
    }

    @Test
    void aMissingPackageIsNamed() throws Exception {
        bundle("needy", ",com.example.absent");

        assertEnds(launch(), 1, "needy cannot start: nothing provides the package com.example.absent\n");
    }

    @Test
    void aBundleThatThrowsIsNamedWithItsReason() throws Exception {
        bundle("throws", "");

        assertEnds(launch(), 1, "the bundle throws cannot start: no sensor\n");
    }

    @Test
    void aFrameworkThatStopsUnaskedIsAFailure() throws Exception {
        bundle("quits", "");

        assertEnds(launch(), 1, "the framework has stopped");
    }

    @Test
    void soIsABundleThatExits() throws Exception {
        bundle("exits", "");

        assertEnds(launch(), 1, "a bundle has called System.exit");
    }

    private void bundle(String name, String moreImports) throws IOException {
        String headers = """
                Manifest-Version: 1.0
                Bundle-ManifestVersion: 2
                Bundle-SymbolicName: %s
                Bundle-Activator: %s
                Import-Package: org.osgi.framework%s
                """.formatted(name, Probe.class.getName(), moreImports);
        String probe = Probe.class.getName().replace('.', '/') + ".class";
        try (var jar = new JarOutputStream(
                        Files.newOutputStream(runtime.resolve("bundles/" + name + ".jar")),
                        new Manifest(new ByteArrayInputStream(headers.getBytes(UTF_8))));
                InputStream code = Probe.class.getResourceAsStream("/" + probe)) {
            jar.putNextEntry(new ZipEntry(probe));
            code.transferTo(jar);
        }
    }

    private Process launch() throws IOException {
        String java = System.getProperty("java.home") + "/bin/java";
        String classPath = System.getProperty("java.class.path");
        Process process = new ProcessBuilder(
                        java, "-cp", classPath, Launcher.class.getName(), runtime.toString(), home.toString())
                .redirectErrorStream(true)
                .redirectOutput(runtime.resolve("output" + launched.size()).toFile())
                .start();
        launched.add(process);
        return process;
    }

    private Process started() throws IOException {
        Process process = launch();
        await().untilAsserted(() -> assertThat(output(process)).contains("started"));
        return process;
    }

    private void assertEnds(Process process, int exitCode, String words) throws IOException {
        await().until(() -> !process.isAlive());
        assertThat(output(process)).contains(words).doesNotContain("\tat ");
        assertThat(process.exitValue()).isEqualTo(exitCode);
    }

    private String output(Process process) throws IOException {
        return Files.readString(runtime.resolve("output" + launched.indexOf(process)));
    }
}
