package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Hands variables over without putting them on a command line, and without their steering the client. */
final class Variables {
    /** The clients read a file of variables with a buffer of 64 KiB, and a character has up to three bytes. */
    private static final int LONGEST_LINE = 20_000;

    private static final Pattern NAME = Pattern.compile("[^\\s=#*\\x00][^\\s=*\\x00]*");
    private static final Pattern STEERING = Pattern.compile(
            "PATH|HOME|TMPDIR|GCONV_PATH|GLIBC_TUNABLES|BASH_ENV|ENV"
                    + "|GO(DEBUG|GC|MAXPROCS|MEMLIMIT|TRACEBACK)|STORAGE_(DRIVER|OPTS)|SSL_CERT_(FILE|DIR)|SSH_AUTH_SOCK"
                    + "|REGISTRY_AUTH_FILE|CONTAINER_(HOST|CONNECTION|SSHKEY|PASSPHRASE|PROXY)|(?i:(http|https|all|no)_proxy)"
                    + "|_?(DOCKER|CONTAINERS|PODMAN|COMPOSE|BUILDX|BUILDKIT|XDG|LD|DBUS|LISTEN)_\\w*|PYTHON(PATH|HOME|USERBASE)");

    private Variables() {}

    /**
     * A command that makes a container with these variables. They go through stdin, as lines. One that does not fit
     * on a line has to go through the client's own environment.
     */
    static Tool passedTo(Engine engine, List<String> options, Map<String, String> variables, List<String> operands)
            throws OperationFailedException {
        List<String> words = new ArrayList<>(options);
        words.add("--env-file=/dev/stdin");
        var lines = new StringBuilder();
        Map<String, String> inherited = new TreeMap<>();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String name = variable.getKey();
            String value = variable.getValue();
            if (!NAME.matcher(name).matches()) {
                throw new OperationFailedException("'" + name + "' cannot be the name of a container's variable");
            } else if (value.length() < LONGEST_LINE
                    && value.chars().noneMatch(c -> c == '\n' || c == '\r' || c == 0)) {
                lines.append(name).append('=').append(value).append('\n');
            } else {
                inherited.put(name, value);
                words.add("--env=" + name);
            }
        }
        words.add("--");
        words.addAll(operands);
        return engine.with(harmless(inherited, "give it a value of one line"))
                .tool(words)
                .reading(lines.toString());
    }

    /** Refuses those that a client would take for its own. */
    static Map<String, String> harmless(Map<String, String> variables, String remedy) throws OperationFailedException {
        for (String name : variables.keySet()) {
            if (STEERING.matcher(name).matches()) {
                throw new OperationFailedException(
                        "the variable " + name + " would steer the engine's client; " + remedy);
            }
        }
        return variables;
    }
}
