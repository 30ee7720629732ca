package dev.tutti.tosca;

import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.yaml.Composer;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Encoding;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.internal.yaml.Source;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A piece of a YAML file that is not TOSCA, read as a model is. Asking it for a shape that it does not have records a
 * problem and gives an empty answer, so that one run finds every mistake.
 */
public final class Yaml {
    private final Element element;

    private Yaml(Element element) {
        this.element = element;
    }

    /** What the reader makes of the stream, which is closed. {@code name} is the file's, for messages. */
    public static <T> T read(String name, InputStream stream, Function<Yaml, T> reader)
            throws IOException, InvalidModelException {
        var source = new Source(name, new Problems());
        T result = reader.apply(new Yaml(Composer.compose(source, stream).orElseGet(() -> Element.nothing(source))));
        source.problems().throwIfAny();
        return result;
    }

    /** The same for a stream of any number of documents. The reader is given each that is not empty. */
    public static void readEach(String name, InputStream stream, Consumer<Yaml> reader)
            throws IOException, InvalidModelException {
        var source = new Source(name, new Problems());
        Composer.composeAll(source, stream).stream()
                .filter(document -> !document.isEmpty())
                .map(Yaml::new)
                .forEach(reader);
        source.problems().throwIfAny();
    }

    /** The text of a file, in whichever encoding YAML allows. */
    public static String decode(byte[] bytes) {
        return Encoding.decode(bytes);
    }

    Element element() {
        return element;
    }

    /** The key that this is the value of. */
    public String name() {
        return element.name();
    }

    public Yaml key() {
        return new Yaml(element.key());
    }

    /** The value of a key, which need not exist. */
    public Yaml get(String key) {
        return new Yaml(element.get(key));
    }

    public boolean exists() {
        return element.exists();
    }

    /** The values of a map. */
    public List<Yaml> entries() {
        return element.entries().stream().map(Yaml::new).toList();
    }

    /** Demands a map with no keys but these, or nothing. */
    public void allowOnly(Collection<String> keys) {
        for (Yaml entry : entries()) {
            if (!keys.contains(entry.name())) {
                entry.key()
                        .problem("unknown key " + entry.name() + " in " + name() + "; "
                                + Problems.choices(entry.name(), keys));
            }
        }
    }

    /** The items of a list, where a scalar stands for a list of one. */
    public List<Yaml> items() {
        return element.isScalar()
                ? List.of(this)
                : element.items().stream().map(Yaml::new).toList();
    }

    public Position position() {
        return element.position();
    }

    public boolean isList() {
        return element.isList();
    }

    public boolean isMap() {
        return element.isMap();
    }

    /** Whether it is left out, or null. */
    public boolean isEmpty() {
        return element.isEmpty();
    }

    /** All that it holds, as data. A number that is spelled in a way of its own, such as 0142, is text. */
    public Value value() {
        return element.isScalar() ? (Value) Expressions.asWritten(element, element.scalar()) : dataIn(element);
    }

    /** As in a model, a float within a list or map has no spelling to keep. */
    private static Value dataIn(Element at) {
        if (at.isList()) {
            return new Value.Items(at.items().stream().map(Yaml::dataIn).toList());
        } else if (at.isMap()) {
            Map<String, Value> entries = new LinkedHashMap<>();
            at.entries().forEach(entry -> entries.put(entry.name(), dataIn(entry)));
            return new Value.Entries(entries);
        }
        return at.scalar() instanceof Value.Whole whole ? (Value) Expressions.asWritten(at, whole) : at.scalar();
    }

    /** The end of a message about an unknown name: the one that was probably meant, or else those that there are. */
    public static String choices(String wrong, Collection<String> known) {
        return Problems.choices(wrong, known);
    }

    /** A value for a message or a plan, which may end up in a log. */
    public static String unlessSecret(String name, String value) {
        return Problems.unlessSecret(name, value);
    }

    public boolean flag(boolean otherwise) {
        return element.flag(otherwise);
    }

    /** A scalar as it is written; empty if the key is left out. */
    public Optional<String> text() {
        if (exists() && !element.isScalar()) {
            problem(name() + (element.isEmpty() ? " has no value; give it one, or remove it" : " must be one value"));
        }
        return element.isScalar() ? Optional.of(element.text()) : Optional.empty();
    }

    /** A scalar that has to be one of some words. {@code what} names their kind. */
    public Optional<String> oneOf(String what, Collection<String> words) {
        Optional<String> word = text();
        if (word.isPresent() && !words.contains(word.get())) {
            problem("unknown " + what + " " + word.get() + "; " + Problems.choices(word.get(), words));
        }
        return word.filter(words::contains);
    }

    public void problem(String message) {
        element.problem(message);
    }

    /**
     * A problem so many characters into this scalar. {@code file} is the whole text, where quotes, indents and folded lines come between them.
     */
    public void problemWithin(String file, int offset, String message) {
        Position start = element.position();
        int at = 0;
        for (int line = 1; line < start.line(); line++) {
            at = file.indexOf('\n', at) + 1;
        }
        at += start.column() - 2;
        for (char each : element.text()
                .substring(0, Math.min(offset + 1, element.text().length()))
                .toCharArray()) {
            at = Character.isWhitespace(each) ? at : file.indexOf(each, at + 1);
            if (at < 0 && !Character.isWhitespace(each)) {
                problem(message);
                return;
            }
        }
        String before = file.substring(0, Math.max(0, at));
        int line = 1 + (int) before.chars().filter(each -> each == '\n').count();
        int column = 1 + before.codePointCount(before.lastIndexOf('\n') + 1, before.length());
        element.source().problems().add(element.source().position(line, column), message);
    }
}
