package dev.tutti.process.internal;

import static java.util.stream.Collectors.joining;

import dev.tutti.api.operation.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How a command comes to run as another user, in a form that can be stored. The agent's folder, and often those above
 * it, are closed to that user. They stay so: the command gets a mount namespace in which an empty folder covers them,
 * and holds only what is its own, at the usual paths.
 */
record Confinement(String name, int uid, int gid, String home, String hidden, List<String> shown) {
    private static final String SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    /** The shell stays in the folder that it covers, so a relative path still leads to what lies beneath. */
    private static final String MOUNT = """
            cover=$1 work=$2
            shift 2
            set -f
            IFS=:
            cd "$cover"
            mount -n -t tmpfs -o mode=755 tutti "$cover"
            mask=$(umask)
            umask 022
            while [ "$1" != -- ]; do
              if [ -d "$1" ]; then
                mkdir -p "$cover/$1"
                mount -n --no-canonicalize --rbind "$1" "$cover/$1"
              fi
              shift
            done
            shift
            for seed in ${seeds-}; do
              [ ! -d "$seed" ] || mount -n -t tmpfs -o ro,mode=755 tutti "$seed"
            done
            umask "$mask"
            cd "$work"
            exec "$@"
            """;

    static Confinement of(User user) {
        return new Confinement(
                user.name(),
                user.uid(),
                user.gid(),
                user.home().toString(),
                user.hidden().toString(),
                user.shown().stream().map(Path::toString).toList());
    }

    User user() {
        return new User(
                name,
                uid,
                gid,
                Path.of(home),
                Path.of(hidden),
                shown.stream().map(Path::of).toList());
    }

    /** Turns a copy of the agent's variables into those that the user starts from. A proxy's may hold a password. */
    void reset(Map<String, String> variables) {
        variables.entrySet().removeIf(variable -> !variable.getKey().matches("LANG|LANGUAGE|LC_\\w+|TZ"));
        variables.putAll(Map.of("PATH", User.PATH, "HOME", home, "USER", name, "LOGNAME", name, "SHELL", "/bin/sh"));
    }

    /**
     * The words that run a command as the user. The first programs run as root, so {@code variables} are changed to
     * carry the command's own under other names: {@code LD_PRELOAD} must not reach them, nor a value a command line.
     *
     * @param notes a folder that the command has to see as well
     */
    List<String> around(List<String> command, Map<String, String> variables, String work, Path notes)
            throws IOException {
        Map<String, String> carried = new TreeMap<>(variables);
        var unpack = new StringJoiner(" ").add("-i --");
        variables.clear();
        carried.forEach((variable, value) -> {
            String carrier = "TUTTI_" + variables.size();
            variables.put(carrier, variable + "=" + value);
            unpack.add("${" + carrier + "}");
        });
        variables.put("PATH", SYSTEM_PATH);
        variables.put("seeds", seeds());

        Path cover = cover();
        List<String> words = new ArrayList<>(List.of("unshare", "--mount", "--propagation", "slave", "--"));
        words.addAll(List.of("sh", "-ec", MOUNT, "tutti", cover.toString(), work));
        Stream.concat(Stream.of(Path.of(home), notes), user().shown().stream())
                .filter(folder -> folder.startsWith(cover))
                .filter(folder -> user().shown().stream().noneMatch(other -> other.equals(folder.getParent())))
                .forEach(folder -> words.add("./" + cover.relativize(folder)));
        words.addAll(List.of("--", "setpriv", "--reuid=" + uid, "--regid=" + gid, "--clear-groups"));
        words.addAll(List.of("--inh-caps=-all", "--bounding-set=-all", "--no-new-privs"));
        words.addAll(List.of("--", "env", "-S", unpack.toString()));
        if (command.get(0).contains("=")) {
            // env would take it for one more variable.
            words.addAll(List.of("/bin/sh", "-c", "exec \"$@\"", "sh"));
        }
        words.addAll(command);
        return words;
    }

    /** They are covered too: on a FAT partition, keys and a proxy's password are open to every user. */
    private String seeds() {
        return Stream.of(System.getenv().getOrDefault("TUTTI_SEEDS", "").split(":"))
                .filter(seed -> !seed.isEmpty())
                .map(seed -> Path.of(seed).toAbsolutePath().normalize())
                .filter(seed -> !Path.of(hidden).startsWith(seed))
                .map(Path::toString)
                .collect(joining(":"));
    }

    /** The agent's folder, or the highest above it that the user cannot enter. */
    private Path cover() throws IOException {
        Path cover = Path.of(hidden);
        for (Path above = cover.getParent(); above != null && above.getNameCount() > 0; above = above.getParent()) {
            cover = canEnter(above) ? cover : above;
        }
        return cover;
    }

    private boolean canEnter(Path folder) throws IOException {
        Map<String, Object> found = Files.readAttributes(folder, "unix:uid,gid,mode");
        int bit = found.getOrDefault("uid", -1).equals(uid)
                ? 0100
                : found.getOrDefault("gid", -1).equals(gid) ? 0010 : 0001;
        return ((int) found.getOrDefault("mode", 0) & bit) != 0;
    }
}
