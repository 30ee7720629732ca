package dev.tutti.console;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.LocalSecrets;
import dev.tutti.identity.Names;
import dev.tutti.terminal.SecretInput;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code tutti-agent secret}. It works on the agent's folder, so the agent need not be running. */
public final class SecretCommand {
    private static final String USAGE = """
            Usage: tutti-agent secret set NAME [--file FILE] [--dir AGENT_DIR] [--json]
                   tutti-agent secret list [--dir AGENT_DIR] [--json]
                   tutti-agent secret remove NAME [--dir AGENT_DIR] [--json]

            Keeps a secret on this gateway alone, in place of any that an admin has set under its name.
            A running agent takes it up within two seconds. Run it as the agent's user.

              --file FILE       Holds the value. Default: stdin, or a prompt that does not echo.
              --dir AGENT_DIR   Default: $TUTTI_AGENT_DIR, or else /var/lib/tutti.
              --json            Print the result as JSON.

            Example: tutti-agent secret set db_password
            """;

    private final List<String> operands = new ArrayList<>();
    private Path folder = Path.of(System.getenv().getOrDefault("TUTTI_AGENT_DIR", "/var/lib/tutti"));
    private @Nullable Path file;
    private boolean json;

    private SecretCommand(Deque<String> words) {
        while (!words.isEmpty()) {
            String[] word = words.pop().split("=", 2);
            switch (word[0]) {
                case "--dir" -> folder = pathIn(word, words);
                case "--file" -> file = pathIn(word, words);
                case "--json" -> json = true;
                default -> operands.add(String.join("=", word));
            }
        }
        String verb = operands.isEmpty() ? "" : operands.get(0);
        if (verb.equals("set") && operands.size() > 2 && !operands.get(2).startsWith("--")) {
            throw new IllegalArgumentException(SecretInput.NO_ARGUMENT);
        } else if (!verb.matches(operands.size() == 1 ? "list" : "set|remove")
                || operands.size() > 2
                || (file != null && !verb.equals("set"))) {
            throw new IllegalArgumentException("expected set NAME, list or remove NAME");
        }
        operands.stream().skip(1).forEach(name -> Names.check("secret", name));
    }

    private static Path pathIn(String[] option, Deque<String> words) {
        if (option.length == 1 && words.isEmpty()) {
            throw new IllegalArgumentException(option[0] + " needs a value");
        }
        return Path.of(option.length == 1 ? words.pop() : option[1]);
    }

    public static void main(String[] arguments) {
        List<String> words = List.of(arguments);
        try {
            if (words.contains("--help") || words.contains("-h")) {
                System.out.print(USAGE);
            } else {
                new SecretCommand(new ArrayDeque<>(words)).run();
            }
        } catch (IllegalArgumentException e) {
            System.err.println("tutti-agent: " + e.getMessage() + "\nSee `tutti-agent secret --help`.");
            System.exit(2);
        } catch (IOException e) {
            System.err.println("tutti-agent: " + (e instanceof AccessDeniedException ? "permission denied: " : "")
                    + e.getMessage());
            System.exit(1);
        }
    }

    private void run() throws IOException {
        checkFolder();
        var secrets = new LocalSecrets(folder);
        if (operands.size() == 1) {
            list(secrets);
            return;
        }
        String name = operands.get(1);
        boolean set = operands.get(0).equals("set");
        if (set) {
            secrets.set(name, SecretInput.read(name, file));
        } else if (!secrets.remove(name)) {
            throw new IOException(
                    "no secret '" + name + "' has been set on this gateway; `tutti-agent secret list` shows them");
        }
        System.out.println(
                json
                        ? JSON.std.asString(Map.of("name", name))
                        : name + (set ? " is set on" : " is removed from") + " this gateway.");
    }

    /** A file that root made would be closed to the agent. */
    private void checkFolder() throws IOException {
        UserPrincipal owner = Files.exists(folder) ? Files.getOwner(folder) : null;
        if (owner != null && !owner.equals(Files.getOwner(Path.of("/proc/self/")))) {
            throw new IOException(folder + " belongs to " + owner.getName() + "; run this as that user");
        } else if (!Files.exists(folder.resolve(Credentials.FILE))) {
            throw new IOException(folder + " is not an agent's folder; name it with --dir");
        }
    }

    private void list(LocalSecrets secrets) throws IOException {
        List<Map<String, String>> rows = new ArrayList<>();
        for (String name : secrets.names()) {
            LocalSecrets.Secret secret = secrets.get(name);
            if (secret != null) {
                rows.add(new TreeMap<>(Map.of(
                        "name",
                        name,
                        "changed",
                        Instant.ofEpochSecond(secret.changed()).toString())));
            }
        }
        if (json) {
            System.out.println(JSON.std.asString(rows));
        } else {
            rows.forEach(row -> System.out.println(row.get("changed") + "  " + row.get("name")));
        }
    }
}
