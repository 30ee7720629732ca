package dev.tutti.shell.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The program that reads a script, and the argument that goes before the script's name. */
record Interpreter(List<String> words) {
    private static final Set<String> SHELLS = Set.of("sh", "ash", "dash", "bash", "ksh", "mksh");
    private static final Pattern BLANKS = Pattern.compile("[ \t]+");
    private static final Pattern LEADS_TO_ANOTHER_PROGRAM = Pattern.compile("env|busybox|-.*|.*=.*");

    /** Reads what follows {@code #!} as Linux does: a program, then all the rest as one argument. */
    static Interpreter parse(String line) {
        List<String> words = List.of(BLANKS.split(line.strip(), 2));
        if (words.size() == 1) {
            return new Interpreter(words);
        }
        String argument = words.get(1);
        if (argument.equals("-") || argument.equals("--")) {
            // These only end the options, and one may have to follow.
            return new Interpreter(words.subList(0, 1));
        }
        // Doing env's search here saves an exec, and a missing program is reported by its own name.
        boolean onlySearches = words.get(0).endsWith("/env") && !argument.startsWith("-");
        return new Interpreter(onlySearches ? List.of(argument) : words);
    }

    boolean isShell() {
        return words.stream()
                .flatMap(BLANKS::splitAsStream)
                .map(word -> word.contains("=") ? word : word.substring(word.lastIndexOf('/') + 1))
                .filter(name -> !LEADS_TO_ANOTHER_PROGRAM.matcher(name).matches())
                .limit(1)
                .anyMatch(SHELLS::contains);
    }

    List<String> with(String... arguments) {
        List<String> command = new ArrayList<>(words);
        command.addAll(List.of(arguments));
        return command;
    }
}
