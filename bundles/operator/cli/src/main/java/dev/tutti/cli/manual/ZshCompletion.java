package dev.tutti.cli.manual;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A completion of zsh's own kind. Picocli's is for bash: zsh can only emulate it, and does not find it by itself. */
public final class ZshCompletion {
    private static final String LEAF = """
            %s() {
              _arguments %s '*:argument:_files'
            }
            """;
    private static final String GROUP = """
            %s() {
              local curcontext=$curcontext state state_descr line
              local -A opt_args
              local -a commands=(%s)
              _arguments -C %s '1:command:->command' '*::argument:->argument'
              case $state:$words[1] in
                command:*) _describe command commands ;;
            %s  esac
            }
            """;

    private ZshCompletion() {}

    public static String of(CommandSpec top) {
        var page = new ManPage(top);
        return "#compdef " + top.name() + "\n" + functions(page) + functionOf(page) + " \"$@\"\n";
    }

    private static String functions(ManPage page) {
        List<ManPage> below = page.below();
        String options = page.command().options().stream()
                .filter(option -> !option.hidden())
                .map(ZshCompletion::specOf)
                .collect(joining(" "));
        if (below.isEmpty()) {
            return LEAF.formatted(functionOf(page), options);
        }
        String commands = below.stream()
                .map(each -> quoted(each.command().name() + ":" + each.summary()))
                .collect(joining(" "));
        String cases = below.stream()
                .flatMap(each -> each.command().names().stream()
                        .map(name -> "    argument:" + name + ") " + functionOf(each) + " ;;\n"))
                .collect(joining());
        return below.stream().map(ZshCompletion::functions).collect(joining())
                + GROUP.formatted(functionOf(page), commands, options, cases);
    }

    private static String specOf(OptionSpec option) {
        String help = ManPage.plain(option.description()).replace('\n', ' ').replaceAll("[\\[\\]\\\\]", "\\\\$0");
        boolean takesFile = Stream.of(option.auxiliaryTypes()).anyMatch(Path.class::equals);
        String value = option.arity().max() == 0
                ? "[" + help + "]"
                : "=[" + help + "]:" + option.paramLabel().replace(":", "\\:") + ":" + (takesFile ? "_files" : " ");
        return quoted((option.isMultiValue() ? "*" : "") + option.longestName() + value);
    }

    private static String functionOf(ManPage page) {
        return "_" + page.name().replace('-', '_');
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
