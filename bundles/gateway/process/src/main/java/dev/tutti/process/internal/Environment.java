package dev.tutti.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.api.operation.OperationFailedException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The variables of a child. Few come from the agent, so that its own cannot pass for an input that is unset. */
final class Environment {
    static final String OUTPUTS = "TUTTI_OUTPUTS";

    /** Linux's MAX_ARG_STRLEN, which counts the name, the equals sign and a closing NUL. */
    private static final int MAX_BYTES = 128 * 1024;

    private static final Set<String> NOT_INHERITED = System.getenv().keySet().stream()
            .filter(Pattern.compile("PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\\w+|TZ|TMPDIR|JAVA_HOME"
                            + "|XDG_RUNTIME_DIR|SSL_CERT_(FILE|DIR)|(?i:(http|https|ftp|all|no)_proxy)")
                    .asMatchPredicate()
                    .negate())
            .collect(Collectors.toUnmodifiableSet());

    private Environment() {}

    /** Leaves, in a copy of the agent's variables, those that a child of the same user gets. */
    static void inherit(Map<String, String> variables) {
        // By the entries, since a name that is not valid text cannot be looked up.
        variables.entrySet().removeIf(variable -> NOT_INHERITED.contains(variable.getKey()));
    }

    static void add(Map<String, String> variables, Map<String, String> inputs, Path outputs)
            throws OperationFailedException {
        for (Map.Entry<String, String> input : inputs.entrySet()) {
            check(input.getKey(), input.getValue());
        }
        variables.putAll(inputs);
        variables.put(OUTPUTS, outputs.toString());
    }

    private static void check(String name, String value) throws OperationFailedException {
        if (name.isEmpty() || name.contains("=") || name.contains("\0")) {
            throw unfit(name, "its name is empty, or holds '=' or a NUL character");
        }
        if (value.contains("\0")) {
            throw unfit(name, "its value holds a NUL character");
        }
        if ((name + "=" + value).getBytes(UTF_8).length >= MAX_BYTES) {
            throw unfit(
                    name,
                    "it is larger than 128 KiB; pass it as an artifact, or if it reads ALL, end its name in _FILE");
        }
    }

    private static OperationFailedException unfit(String name, String reason) {
        return new OperationFailedException(
                "the input '" + name.replace("\0", "\\0") + "' cannot be an environment variable: " + reason);
    }
}
