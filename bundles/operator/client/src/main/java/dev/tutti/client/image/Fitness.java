package dev.tutti.client.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether a runtime will start in a root. After flashing, that is costly to find out. */
record Fitness(Root root, AgentRuntime runtime) {
    private static final List<String> PROGRAMS = List.of("/usr/bin", "/bin", "/usr/local/bin", "/usr/sbin", "/sbin");

    /** To start, to run an operation, and to try an upgrade or go back from it. */
    private static final List<String> NEEDED = List.of("mv", "readlink", "rm", "setsid", "sleep", "sort", "tr");

    private static final int OLDEST_JAVA = 17;
    private static final Pattern JAVA_VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(?:1\\.)?(\\d{1,4})");

    private static final String APPLICANT = "state/applicant.json";

    /** Where the agent's folder is on a partition that is mounted on it, or above it. */
    private static final List<String> MOUNTED_HOMES = List.of("/", "/tutti/", "/lib/tutti/", Layout.STATE + "/");

    private static final List<String> OWN_KEYS = List.of(
            Layout.STATE + "/" + Credentials.FILE,
            Layout.STATE + "/" + APPLICANT,
            Layout.SEEDS + "/" + Credentials.FILE,
            "/boot/tutti/" + Credentials.FILE,
            "/boot/firmware/tutti/" + Credentials.FILE);

    void check() throws IOException {
        if (!root.hasFile("/bin/sh")) {
            throw new RefusedException(root + " has no /bin/sh; name the top of a root file system");
        }
        checkUnenrolled();
        Optional<Architecture> own = Architecture.of(root.startOf(root.resolve("/bin/sh")));
        Optional<Architecture> given = runtime.architecture();
        String fitting = own.map(architecture -> "--runtime tutti-agent-VERSION-" + architecture + ".tar.gz")
                .orElse("install Java 17 or newer in it, and leave out --runtime");
        List<String> missing = new ArrayList<>();
        if (given.isEmpty()) {
            checkJava(fitting);
        } else if (!given.equals(own)) {
            throw new RefusedException("the runtime is for " + given.get() + ", and " + root + " is for "
                    + own.map(String::valueOf).orElse("another architecture") + ": " + fitting);
        } else {
            checkVersions(given.get());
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

    private void checkUnenrolled() throws IOException {
        for (String file : OWN_KEYS) {
            if (root.hasFile(file)) {
                throw enrolled(root, "remove " + file + ", and empty " + Layout.STATE);
            }
        }
        for (Root other : root.neighbours()) {
            for (String home : MOUNTED_HOMES) {
                if (other.hasFile(home + APPLICANT)
                        || (other.hasFile(home + Credentials.FILE) && other.hasFile(home + Fleet.FILE))) {
                    throw enrolled(other, "empty " + home);
                }
            }
        }
    }

    private static RefusedException enrolled(Root where, String mend) {
        return new RefusedException(
                where + " has been enrolled or has applied, and its copies would all be the same gateway; " + mend
                        + " in it");
    }

    /** A Java with no {@code release} file is given the benefit of the doubt. */
    private void checkJava(String fitting) throws IOException {
        String java = find(PROGRAMS, "java")
                .orElseThrow(
                        () -> new RefusedException(root + " has no Java, and neither has this runtime: " + fitting));
        // Java 8 has its program in jre/bin.
        Optional<String> release = find(List.of(java + "/../..", java + "/../../.."), "release");
        Matcher version = JAVA_VERSION.matcher(release.isPresent() ? textOf(release.get()) : "");
        if (version.find() && Integer.parseInt(version.group(1)) < OLDEST_JAVA) {
            throw new RefusedException(root + " has Java " + version.group(1) + ", and the agent needs " + OLDEST_JAVA
                    + " or newer; install that in it, or give a runtime with its own Java");
        }
    }

    private void checkVersions(Architecture architecture) throws IOException {
        for (SymbolVersion version : SymbolVersion.values()) {
            Optional<String> library = find(architecture.libraryFolders(), version.library);
            int needed = runtime.newestNeeded(version).orElse(0);
            int has = library.isEmpty()
                    ? needed
                    : version.newestIn(textOf(library.get())).orElse(needed);
            if (has < needed) {
                throw new RefusedException("the runtime's Java needs " + version.numbered(needed) + ", and the "
                        + version.library + " of " + root + " goes up to " + version.numbered(has)
                        + "; use a newer system, or a runtime that is packaged with --jdk from a JDK for this one");
            }
        }
    }

    private String textOf(String file) throws IOException {
        return new String(root.startOf(file), ISO_8859_1);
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
        return find(folders, name).isPresent();
    }

    /** The path has no links. */
    private Optional<String> find(List<String> folders, String name) throws IOException {
        for (String folder : folders) {
            if (root.hasFile(folder + "/" + name)) {
                return Optional.of(root.resolve(folder + "/" + name));
            }
        }
        return Optional.empty();
    }
}
