package dev.tutti.client.sites;

import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A CSV or YAML file of inputs by instance, read with no model at hand. */
public final class InputsFile {
    private static final int LARGEST = 64 << 20;

    /** One instance. Its cells go by their columns' titles. */
    record Line(Cell name, Map<String, Cell> cells) {}

    final Map<String, Cell> titles = new LinkedHashMap<>();
    final List<Line> lines = new ArrayList<>();
    final List<Problem> problems = new ArrayList<>();

    /** Between cells. It hints at how numbers are written. */
    char separator = ',';

    InputsFile() {}

    /** Throws only if nothing can be made of it. Other problems are told together with those of its values. */
    public static InputsFile read(Path file) throws IOException, InvalidModelException {
        var top = new Position(file.toString(), 1, 1);
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw refusal(top, "there is no such file of instance inputs; check the path");
        }
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(LARGEST + 1);
        }
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (bytes.length > LARGEST) {
            throw refusal(top, "it is over 64 MiB; move large data into artifacts");
        } else if (name.matches(".*\\.(xls[xmb]?|ods|numbers)")) {
            throw refusal(top, "this is a workbook; save its sheet as CSV UTF-8");
        }
        return name.matches(".*\\.(ya?ml|json)")
                ? Yaml.read(file.toString(), new ByteArrayInputStream(bytes), InputsFile::ofYaml)
                : Csv.read(file.toString(), Yaml.decode(bytes));
    }

    static InvalidModelException refusal(Position at, String message) {
        return new InvalidModelException(List.of(new Problem(at, message)));
    }

    private static InputsFile ofYaml(Yaml top) {
        var file = new InputsFile();
        for (Yaml instance : top.entries()) {
            Map<String, Cell> cells = new LinkedHashMap<>();
            for (Yaml input : instance.entries()) {
                Value data = input.value();
                boolean scalar =
                        !(data instanceof Value.Null || data instanceof Value.Items || data instanceof Value.Entries);
                cells.put(input.name(), new Cell(scalar ? input.text().orElseThrow() : "", data, input.position()));
                file.titles.putIfAbsent(input.name(), keyOf(input));
            }
            file.lines.add(new Line(keyOf(instance), cells));
        }
        return file;
    }

    private static Cell keyOf(Yaml entry) {
        return new Cell(entry.name(), null, entry.key().position());
    }

    public boolean hasValuesFor(String input) {
        return titles.keySet().stream()
                .filter(title -> plain(title).equals(plain(input)))
                .anyMatch(title -> lines.stream()
                        .map(line -> line.cells().get(title))
                        .anyMatch(cell -> cell != null && !cell.isEmpty()));
    }

    /** What is wrong with it, as far as the names of a model's inputs can show. */
    public List<Problem> problemsGiven(Set<String> inputs) {
        List<Problem> all = new ArrayList<>(problems);
        titles.values().stream()
                .filter(title -> inputOf(title.text(), inputs) == null)
                .forEach(title -> all.add(title.problem("the model has no input " + title.text() + "; "
                        + Yaml.choices(title.text(), inputs) + " (a column whose title begins with # is left out)")));
        return all;
    }

    /** A title may be spelled as in a spreadsheet: Store Name is store_name. */
    static @Nullable String inputOf(String title, Set<String> inputs) {
        List<String> alike = inputs.stream()
                .filter(input -> plain(input).equals(plain(title)))
                .toList();
        return inputs.contains(title) ? title : alike.size() == 1 ? alike.get(0) : null;
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace(' ', '_').replace('-', '_');
    }
}
