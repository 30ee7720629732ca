package dev.tutti.tosca.internal.load;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first block of a TOSCA.meta file (TOSCA 2.0 section 17.2; Simple Profile 1.3 section 6.2). */
final class Meta {
    private static final String ENTRY = "Entry-Definitions";
    private static final String OTHERS = "Other-Definitions";
    private static final Pattern PAIR = Pattern.compile("([^:\\s][^:]*+):(?: (.*))?");
    private static final Pattern FILE_NAME = Pattern.compile("\"([^\"]*+)\"|\\S++");
    private static final List<String> VERSIONS = List.of("1.0", "1.1", "2.0");

    private record Pair(String value, int line) {}

    private final Location folder;
    private final Location file;
    private final Map<String, Pair> pairs = new HashMap<>();
    private final List<Problem> problems = new ArrayList<>();

    private Meta(Location folder, Location file) {
        this.folder = folder;
        this.file = file;
    }

    /** Names no file if the model has no TOSCA.meta. */
    static Meta in(Location folder) throws InvalidModelException, IOException {
        List<Location> files = Stream.of(Origin.META, "TOSCA-Metadata/" + Origin.META)
                .map(folder::resolve)
                .filter(each -> each.isFile() && !each.escapes())
                .toList();
        if (files.isEmpty()) {
            return new Meta(folder, folder);
        }
        Meta meta = new Meta(folder, files.get(0).used());
        if (files.size() > 1) {
            meta.problem(1, "there is another TOSCA.meta in TOSCA-Metadata; remove one");
        }
        meta.parse();
        meta.check();
        if (!meta.problems.isEmpty()) {
            throw new InvalidModelException(meta.problems);
        }
        return meta;
    }

    /** Section 17.1: it need not name one. */
    @Nullable
    Location entry() {
        Pair entry = pairs.get(ENTRY);
        return entry == null ? null : folder.resolve(entry.value());
    }

    /** The files with templates that can be substituted. */
    List<Location> others() {
        return FILE_NAME
                .matcher(pairs.getOrDefault(OTHERS, new Pair("", 0)).value())
                .results()
                .map(name -> folder.resolve(Objects.requireNonNullElse(name.group(1), name.group())))
                .toList();
    }

    private void parse() throws IOException {
        List<String> lines = Origin.peek(file.file(), 1 << 20).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            int start = i + 1;
            if (lines.get(i).isBlank()) {
                // Some tools put Entry-Definitions after a blank line, so the later blocks count until it is found.
                if (pairs.containsKey(ENTRY)) {
                    return;
                }
                continue;
            }
            StringBuilder text = new StringBuilder(lines.get(i).strip());
            while (i + 1 < lines.size()
                    && lines.get(i + 1).startsWith(" ")
                    && !lines.get(i + 1).isBlank()) {
                text.append(' ').append(lines.get(++i).strip());
            }
            Matcher pair = PAIR.matcher(text);
            if (pair.matches()) {
                pairs.putIfAbsent(
                        pair.group(1),
                        new Pair(Objects.requireNonNullElse(pair.group(2), "").strip(), start));
            } else if (text.charAt(0) != '#') {
                problem(start, "this line is not 'Name: value'; start it with a space if it continues the one before");
            }
        }
    }

    private void check() {
        Pair version = pairs.get("CSAR-Version");
        if (version != null && !VERSIONS.contains(version.value())) {
            problem(version.line(), "unknown CSAR-Version " + version.value() + "; " + Problems.choices(VERSIONS));
        }
        others().forEach(other -> checkInside(OTHERS, other));
        Stream.ofNullable(entry()).forEach(entry -> checkInside(ENTRY, entry));
    }

    private void checkInside(String key, Location named) {
        if (named.escapes() || !named.isFile()) {
            problem(
                    requireNonNull(pairs.get(key)).line(),
                    key + " must name a file inside the model; correct " + named.path());
        }
        named.used();
    }

    private void problem(int line, String message) {
        problems.add(new Problem(new Position(file.shown(), line, 1), message));
    }
}
