package dev.tutti.tosca.internal.yaml;

import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A piece of YAML that knows its name and place. Asking it for a shape that it does not have records a problem and
 * gives an empty answer, so that reading goes on and one run finds every mistake.
 */
public final class Element {
    /** What an element holds. */
    sealed interface Content permits Absent, Scalar, Sequence, Mapping {}

    record Absent() implements Content {}

    record Scalar(String text, boolean plain) implements Content {}

    record Sequence(List<Element> items) implements Content {}

    private static final Content ABSENT = new Absent();

    private final Source source;
    final String name;
    private final @Nullable Element key;
    private final int line;
    private final int column;
    final Content content;
    boolean anchored;

    Element(Source source, String name, @Nullable Element key, int line, int column, Content content) {
        this.source = source;
        this.name = name;
        this.key = key;
        this.line = line;
        this.column = column;
        this.content = content;
    }

    /** Stands for a text that is empty or could not be read. */
    public static Element nothing(Source source) {
        return new Element(source, "the file", null, 1, 1, ABSENT);
    }

    /** The same at the same place, for another reading with problems of its own. */
    public Element copyFor(Source other) {
        Content copied = content;
        if (content instanceof Sequence list) {
            copied = new Sequence(
                    list.items().stream().map(item -> item.copyFor(other)).toList());
        } else if (content instanceof Mapping map) {
            var entries = new Mapping();
            map.entries.forEach(entry -> entries.add(entry.copyFor(other)));
            copied = entries;
        }
        var copy = new Element(other, name, key == null ? null : key.copyFor(other), line, column, copied);
        copy.anchored = anchored;
        return copy;
    }

    public Source source() {
        return source;
    }

    public boolean isTosca2() {
        return source.grammar() == Grammar.TOSCA_2;
    }

    /** The key that this is the value of, or that its list is. */
    public String name() {
        return unescape(name);
    }

    /** The key as an element of its own; this element, if it has none. */
    public Element key() {
        return key == null ? this : key;
    }

    /** Where a scalar starts. Anything else starts on a later line or nowhere, so its key is the better place. */
    public Position position() {
        Element at = isScalar() ? this : key();
        return source.position(at.line, at.column);
    }

    public void problem(String message) {
        source.problems().add(position(), message);
    }

    /** It is valid TOSCA, but a model that has it cannot be deployed. */
    public void cannotRun(String message) {
        source.problems().addObstacle(position(), message);
    }

    /** Whether it is written at all, even as null. */
    public boolean exists() {
        return !(content instanceof Absent);
    }

    /** Whether it is absent or null. */
    public boolean isEmpty() {
        return content instanceof Scalar scalar
                ? scalar.plain()
                        && scalar.text().length() <= "null".length()
                        && switch (scalar.text()) {
                            case "", "~", "null", "Null", "NULL" -> true;
                            default -> false;
                        }
                : !exists();
    }

    public boolean isAnchored() {
        return anchored;
    }

    public boolean isScalar() {
        return content instanceof Scalar && !isEmpty();
    }

    public boolean isList() {
        return content instanceof Sequence;
    }

    public boolean isMap() {
        return content instanceof Mapping;
    }

    /** A scalar as it is written, but for the dollar that escapes another; empty for anything else. */
    public String text() {
        return unescape(escaped());
    }

    /** The same with that dollar, which tells text from a function. */
    public String escaped() {
        return content instanceof Scalar scalar ? scalar.text() : "";
    }

    /** A scalar's value; unset for anything else. */
    public Value scalar() {
        if (!(content instanceof Scalar scalar)) {
            return Value.NULL;
        }
        try {
            String text = unescape(scalar.text());
            return scalar.plain() ? Scalars.resolve(text, source.grammar()) : new Value.Text(text);
        } catch (EvaluationException e) {
            problem(String.valueOf(e.getMessage()));
            return new Value.Whole(0);
        }
    }

    /** A string that has to be there. */
    public @Nullable String string() {
        if (scalar() instanceof Value.Text text) {
            return text.value();
        }
        problem(
                !exists()
                        ? name() + " is missing; add it"
                        : name() + " must be a string" + (isScalar() ? "; put " + text() + " in quotes" : ""));
        return null;
    }

    public boolean flag(boolean otherwise) {
        if (scalar() instanceof Value.Bool bool) {
            return bool.value();
        } else if (exists()) {
            problem(name() + " must be true or false");
        }
        return otherwise;
    }

    public boolean has(String child) {
        return content instanceof Mapping map && find(map, child) != null;
    }

    /** The value of a key, which need not exist. */
    public Element get(String child) {
        Element found = content instanceof Mapping map ? find(map, child) : null;
        return found != null ? found : new Element(source, child, null, key().line, key().column, ABSENT);
    }

    /** The value of a key; or this element, where the short notation gives that value alone. */
    public Element getOrSelf(String child) {
        return isMap() ? get(child) : this;
    }

    public Collection<Element> entries() {
        if (content instanceof Mapping map) {
            return map.entries;
        } else if (!isEmpty()) {
            problem(name() + " must be a map; write it as lines of 'name: value'");
        }
        return List.of();
    }

    public List<Element> items() {
        if (content instanceof Sequence list) {
            return list.items();
        } else if (!isEmpty()) {
            problem(name() + " must be a list; start each item with '- '");
        }
        return List.of();
    }

    /** The entries of a list of one-entry maps, which is how TOSCA keeps order and repeats a name. */
    public List<Element> namedItems() {
        List<Element> named = new ArrayList<>();
        for (Element item : items()) {
            if (item.isMap() && item.entries().size() == 1) {
                named.addAll(item.entries());
            } else {
                item.problem("each item of " + name() + " must be one 'name: value'; indent what belongs to the name");
            }
        }
        return named;
    }

    private @Nullable Element find(Mapping map, String child) {
        if (!child.startsWith("$") || !isTosca2()) {
            return map.find(child);
        }
        Element found = map.find("$" + child);
        return found != null || child.startsWith("$$") ? found : map.find(child);
    }

    /** TOSCA 2.0 section 10.1: a doubled dollar at the start stands for one. */
    private String unescape(String text) {
        return (isTosca2() && text.startsWith("$$")) ? text.substring(1) : text;
    }
}
