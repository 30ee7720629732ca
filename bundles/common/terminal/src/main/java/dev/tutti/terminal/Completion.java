package dev.tutti.terminal;

import dev.tutti.terminal.wire.Names;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Offers a command, then a deployment, then one of its nodes. */
record Completion(Supplier<Names> names) implements Completer {
    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        List<String> before = line.words().subList(0, line.wordIndex());
        int start = before.size();
        while (start > 0 && !before.get(start - 1).matches(".*[|;]")) {
            start--;
        }
        after(before.subList(start, before.size()), names.get())
                .map(Screen::harmless)
                .distinct()
                .forEach(word -> candidates.add(new Candidate(word)));
    }

    private static Stream<String> after(List<String> words, Names known) {
        if (words.isEmpty() || words.equals(List.of("help"))) {
            return Stream.concat(
                    Stream.of("exit"),
                    known.commands().stream().flatMap(name -> Stream.of(name, name.substring(name.indexOf(':') + 1))));
        }
        List<String> nodes = known.nodes().get(words.get(words.size() - 1));
        return nodes != null ? nodes.stream() : known.nodes().keySet().stream();
    }
}
