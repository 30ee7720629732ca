package dev.tutti.cli.manual;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command's man page. Picocli's own generator writes AsciiDoc, which would bring Ruby into the build. */
public record ManPage(CommandSpec command) {
    public String name() {
        return command.qualifiedName("-");
    }

    /** Its subcommands, each once whatever its aliases. */
    public List<ManPage> below() {
        return command.subcommands().values().stream()
                .distinct()
                .map(CommandLine::getCommandSpec)
                .filter(each -> !each.usageMessage().hidden())
                .map(ManPage::new)
                .toList();
    }

    String summary() {
        return plain(command.usageMessage().description()).lines().findFirst().orElse("");
    }

    public String roff() {
        List<String> lines = new ArrayList<>();
        lines.add(".TH " + name().toUpperCase(Locale.ROOT) + " 1 \"\" Tutti \"Tutti Manual\"");
        section(lines, "NAME", List.of(name() + " \\- " + escaped(summary())));
        String synopsis = new Help(command, Help.defaultColorScheme(Help.Ansi.OFF)).synopsis(0);
        section(lines, "SYNOPSIS", List.of(escaped(synopsis.strip().replaceAll("\\s+", " "))));
        section(
                lines,
                "DESCRIPTION",
                List.of(escaped(plain(command.usageMessage().description()))));
        section(
                lines,
                "COMMANDS",
                below().stream()
                        .map(page -> entry(page.command().name(), page.summary() + " See " + page.name() + "(1)."))
                        .toList());
        section(lines, "ARGUMENTS", entries(command.positionalParameters()));
        section(lines, "OPTIONS", entries(command.options()));
        String footer = plain(command.usageMessage().footer()).replaceFirst("^\\s*Example:\n", "");
        section(lines, "EXAMPLE", footer.isBlank() ? List.of() : List.of(".nf", escaped(footer), ".fi"));
        if (command.parent() != null) {
            section(lines, "SEE ALSO", List.of(new ManPage(command.parent()).name() + "(1)"));
        }
        return lines.stream().collect(joining("\n", "", "\n"));
    }

    private static void section(List<String> lines, String title, List<String> body) {
        if (!body.isEmpty()) {
            lines.add(".SH " + title);
            lines.addAll(body);
        }
    }

    private static List<String> entries(List<? extends ArgSpec> arguments) {
        return arguments.stream()
                .filter(argument -> !argument.hidden())
                .map(argument -> entry(label(argument), plain(argument.description())))
                .toList();
    }

    private static String label(ArgSpec argument) {
        return argument instanceof OptionSpec option
                ? String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "")
                : argument.paramLabel();
    }

    private static String entry(String label, String text) {
        return ".TP\n\\fB" + escaped(label) + "\\fR\n" + escaped(text);
    }

    /** Picocli's texts are format strings. */
    static String plain(String... lines) {
        return String.join("\n", lines).replace("%n", "\n").replace("%%", "%").stripTrailing();
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replaceAll("(?m)^\\.", "\\\\&.");
    }
}
