package dev.tutti.client.image;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Credentials;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether a runtime will start in a root. After flashing, that is costly to find out. */
record Fitness(Root root, AgentRuntime runtime) {
    private static final List<String> PROGRAMS = List.of("/usr/bin", "/bin", "/usr/local/bin", "/usr/sbin", "/sbin");

    /** To start, to run an operation, and to try an upgrade or go back from it. */
    private static final List<String> NEEDED = List.of("mv", "readlink", "rm", "setsid", "sleep", "sort", "tr");

    private static final List<String> OWN_KEYS = List.of(
            Layout.STATE + "/" + Credentials.FILE,
            Layout.STATE + "/state/applicant.json",
            Layout.SEEDS + "/" + Credentials.FILE,
            "/boot/tutti/" + Credentials.FILE,
            "/boot/firmware/tutti/" + Credentials.FILE);

    void check() throws IOException {
        if (!root.hasFile("/bin/sh")) {
            throw new RefusedException(root + " has no /bin/sh; name the top of a root file system");
        }
        for (String file : OWN_KEYS) {
            if (root.hasFile(file)) {
                throw new RefusedException(root
                        + " has been enrolled or has applied, and its copies would all be the same gateway; remove "
                        + file + ", and empty " + Layout.STATE + " in it");
            }
        }
        Optional<Architecture> own = Architecture.of(root.startOf(root.resolve("/bin/sh")));
        Optional<Architecture> given = runtime.architecture();
        String fitting = own.map(architecture -> "--runtime tutti-agent-VERSION-" + architecture + ".tar.gz")
                .orElse("install Java 17 or newer in it, and leave out --runtime");
        List<String> missing = new ArrayList<>();
        if (given.isEmpty() && !has(PROGRAMS, "java")) {
            throw new RefusedException(root + " has no Java, and neither has this runtime: " + fitting);
        } else if (given.isPresent() && !given.equals(own)) {
            throw new RefusedException("the runtime is for " + given.get() + ", and " + root + " is for "
                    + own.map(String::valueOf).orElse("another architecture") + ": " + fitting);
        } else if (given.isPresent()) {
            addMissingLibraries(given.get(), missing);
        }
        for (String program : NEEDED) {
            if (!has(PROGRAMS, program)) {
                missing.add(program);
            }
        }
        if (hasSystemd() && !has(PROGRAMS, "systemd-notify")) {
            missing.add("systemd-notify");
        }
        if (!missing.isEmpty()) {
            throw new RefusedException(root + " lacks what the agent needs; add " + String.join(", ", missing));
        }
    }

    boolean hasSystemd() throws IOException {
        return has(List.of("/usr/lib/systemd", "/lib/systemd"), "systemd");
    }

    private void addMissingLibraries(Architecture architecture, List<String> missing) throws IOException {
        if (!root.hasFile(architecture.loader)) {
            missing.add("glibc (" + architecture.loader + ")");
        }
        for (String library : runtime.libraries()) {
            if (!has(architecture.libraryFolders(), library)) {
                missing.add(library);
            }
        }
    }

    private boolean has(List<String> folders, String name) throws IOException {
        for (String folder : folders) {
            if (root.hasFile(folder + "/" + name)) {
                return true;
            }
        }
        return false;
    }
}
