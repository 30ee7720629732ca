package dev.tutti.ansible.internal;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;

/** This bundle's Python files, unpacked for the first playbook. They go when the bundle is uninstalled. */
final class Runner {
    private static final String RESOURCES = "/dev/tutti/ansible/internal/";

    private final BundleContext bundle;
    private boolean unpacked;

    Runner(BundleContext bundle) {
        this.bundle = bundle;
    }

    synchronized Path main() throws IOException {
        Path folder = bundle.getDataFile("python").toPath().toAbsolutePath();
        if (!unpacked) {
            // The loaded Ansible listens in here, and runs whatever it is asked to.
            Files.setPosixFilePermissions(
                    Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
            unpack(folder);
            unpacked = true;
        }
        return folder.resolve("main.py");
    }

    /** For a user who cannot see the agent's copy. */
    Path copyIn(Path notes) throws IOException {
        Path folder = notes.toAbsolutePath().resolve("python");
        unpack(folder);
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.toList()) {
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
        }
        return folder.resolve("main.py");
    }

    private void unpack(Path folder) throws IOException {
        for (URL resource : Collections.list(bundle.getBundle().findEntries(RESOURCES, "*.py", true))) {
            Path file = folder.resolve(resource.getPath().substring(RESOURCES.length()));
            Files.createDirectories(file.resolveSibling(""));
            try (InputStream in = resource.openStream()) {
                Files.copy(in, file, REPLACE_EXISTING);
            }
        }
    }
}
