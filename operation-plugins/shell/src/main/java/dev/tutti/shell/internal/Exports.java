package dev.tutti.shell.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Outputs that a shell script leaves in variables. The shell that sourced it writes them to a file as it ends. */
final class Exports implements Closeable {
    private static final int MAX_BYTES = 64 * 1024;
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    /*
     * A script may replace the EXIT trap, so `exit` and the end of the text save the values too. A subshell saves
     * nothing. `&& :` carries the script's status on to `exit` without setting off `set -e`. Only built-ins are
     * used, so nothing forks.
     */
    private static final String PROGRAM = """
            _tutti_save() {
              _tutti_status=$?
              IFS=' ' command read -r _tutti_pid _tutti_rest </proc/self/stat
              case $_tutti_pid in "$$") command printf '%%s\\000' %s >|%s ;; esac
              return "$_tutti_status"
            } 2>/dev/null
            _tutti_exit() { _tutti_save && :; \\exit "$@"; }
            trap '_tutti_save && :' EXIT
            case ${BASH_VERSION-} in ?*) shopt -s expand_aliases ;; esac
            alias exit=_tutti_exit
            . %s
            _tutti_exit
            """;

    private final List<String> names;
    private final Path file;

    Exports(OperationContext operation) throws IOException {
        names = operation.outputs().stream().filter(VARIABLE.asMatchPredicate()).toList();
        file = fileFor(operation, "exports-");
    }

    /** A new file that the operation's processes can read and write. */
    static Path fileFor(OperationContext operation, String prefix) throws IOException {
        Path file = Files.createTempFile(operation.stateFolder(), prefix, "");
        if (operation.user().isPresent()) {
            operation.user().get().give(file);
        }
        return file;
    }

    /** A shell program that sources the script, saves its values and exits as the script does. */
    String programAround(Path script) {
        String values = names.stream()
                .map(name -> "\"${NAME+NAME=$NAME}\"".replace("NAME", name))
                .collect(joining(" "));
        return PROGRAM.formatted(values, quoted(file), quoted(script));
    }

    Map<String, String> read() throws OperationFailedException, IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        }
        if (bytes.length > MAX_BYTES) {
            throw new OperationFailedException("the exported outputs are larger than 64 KiB");
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (String entry : new String(bytes, UTF_8).split("\0", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                values.put(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return values;
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(file);
    }

    private static String quoted(Path path) {
        return "'" + path.toAbsolutePath().toString().replace("'", "'\\''") + "'";
    }
}
