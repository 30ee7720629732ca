package dev.tutti.tosca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes models into a folder and reads them. */
record Models(Path folder) {
    static final String SIMPLE = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
    static final String TOSCA_2 = "tosca_definitions_version: tosca_2_0\n";
    static final ModelReader READER =
            new ModelReader(List.of(new Profile("example:1.0", Models.class.getResource("profile.yaml"))), List.of());

    Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    Topology read(String text) throws Exception {
        return read(text, Inputs.NONE);
    }

    Topology read(String text, Inputs inputs) throws Exception {
        return read(write("model.yaml", text), inputs);
    }

    static Topology read(Path path, Inputs inputs) throws Exception {
        try (Model model = READER.read(path, inputs)) {
            return model.topology();
        }
    }

    List<String> problems(String text) throws IOException {
        return problems(write("model.yaml", text), Inputs.NONE);
    }

    /** Each problem as it is printed, without the folder. */
    List<String> problems(Path path, Inputs inputs) {
        InvalidModelException invalid = catchThrowableOfType(InvalidModelException.class, () -> read(path, inputs));
        assertThat(invalid).as("the model is refused").isNotNull();
        return invalid.problems().stream()
                .map(problem -> problem.toString().replace(folder + "/", ""))
                .toList();
    }

    /** What keeps a model from being deployed: its problems, or else its obstacles. */
    List<String> refusals(String text) throws IOException {
        List<Problem> found;
        try (Model model = READER.read(write("model.yaml", text), Inputs.NONE)) {
            found = model.obstacles();
        } catch (InvalidModelException e) {
            found = e.problems();
        }
        return found.stream()
                .map(problem -> problem.toString().replace(folder + "/", ""))
                .toList();
    }

    static String shop() throws IOException {
        try (InputStream in = Models.class.getResourceAsStream("shop.yaml")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** A topology's text with no positions and with its maps sorted, to compare two of them. */
    static Object canonical(Object part) throws ReflectiveOperationException {
        if (part == null || part instanceof Position) {
            return "";
        }
        List<Object> parts = new ArrayList<>();
        if (part instanceof Map<?, ?> map) {
            for (var entry : new TreeMap<Object, Object>(map).entrySet()) {
                parts.add(List.of(entry.getKey(), canonical(entry.getValue())));
            }
        } else if (part instanceof List<?> list) {
            for (Object item : list) {
                parts.add(canonical(item));
            }
        } else if (part instanceof Set<?> set) {
            parts.addAll(new TreeSet<Object>(set));
        } else if (part instanceof Record && !(part instanceof Value)) {
            parts.add(part.getClass().getSimpleName());
            for (var component : part.getClass().getRecordComponents()) {
                parts.add(canonical(component.getAccessor().invoke(part)));
            }
        } else {
            return part;
        }
        return parts;
    }
}
