package dev.tutti.tosca.internal.yaml;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Turns text into elements. It works on the parser's events, so that a limit holds before the memory is spent. */
public final class Composer {
    private static final int MAX_BYTES = 64 << 20;
    private static final int MAX_DEPTH = 200;
    private static final int ALIASED_ALLOWANCE = 1_000_000;
    private static final int ALIASED_PER_WRITTEN = 50;
    private static final int CHARACTERS_PER_ELEMENT = 256;
    private static final String CORE_TAG = "tag:yaml.org,2002:";
    private static final Set<String> CORE_TAGS = Set.of("str", "int", "float", "bool", "null", "seq", "map");

    private record Anchored(Element.Content content, long size, int height) {}

    private final Source source;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final Element.@Nullable Scalar[] recent = new Element.Scalar[1 << 10];
    private long written;
    private long aliased;
    private int deepest;
    private boolean inMappings;
    private boolean simpleProfile;
    private boolean inSimpleMetadata;
    private int line = 1;
    private int column = 1;

    private Composer(Source source, String text) {
        this.source = source;
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                // The scanner copies a long scalar once for each buffer that it spans.
                .setBufferSize(Math.min(text.length() + 16, 1 << 18))
                .build();
        this.events = new Parse(settings).parseString(text).iterator();
        source.holds(text);
    }

    /** The one document in a stream, which is closed; nothing, if a problem was recorded instead. */
    public static Optional<Element> compose(Source source, InputStream stream) throws IOException {
        return textOf(source, stream).flatMap(text -> compose(source, text));
    }

    /** All the documents in a stream, which is closed; none, if a problem was recorded instead. */
    public static List<Element> composeAll(Source source, InputStream stream) throws IOException {
        return textOf(source, stream)
                .flatMap(text -> parse(source, text, Composer::documents))
                .orElse(List.of());
    }

    private static Optional<String> textOf(Source source, InputStream stream) throws IOException {
        try (stream) {
            if (source.problems().allowance.isSpent()) {
                return Optional.empty();
            }
            byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                source.problems().allowance.spendAll();
                Element.nothing(source).problem("the file is larger than 64 MiB; move large data into artifacts");
                return Optional.empty();
            }
            String text = Encoding.decode(bytes);
            int fault = text.indexOf('\uFFFD') < 0 ? -1 : Encoding.firstFault(bytes);
            if (fault >= 0) {
                new Composer(source, text)
                        .problemAt(
                                text,
                                fault,
                                "this character is not " + Encoding.of(bytes)
                                        + ", so the file may be in Latin-1 or a Windows code page; save it as UTF-8");
            }
            return Optional.of(text);
        }
    }

    public static Optional<Element> compose(Source source, String text) {
        return parse(source, text, Composer::document);
    }

    private static <T> Optional<T> parse(Source source, String text, Function<Composer, T> reader) {
        Composer composer = new Composer(source, text);
        try {
            source.problems().allowance.takeText(text);
            return Optional.of(reader.apply(composer));
        } catch (MarkedYamlEngineException e) {
            Syntax.explain(e, source, text);
        } catch (ReaderException e) {
            composer.problemAt(
                    text,
                    Math.max(0, text.indexOf(e.getCodePoint())),
                    "YAML does not allow the character U+%04X; remove or escape it".formatted(e.getCodePoint()));
        } catch (YamlEngineException e) {
            composer.problem(String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            // The scanner lets these out for some malformed escapes.
            composer.problem("this is not valid YAML; check the escapes that follow");
        }
        return Optional.empty();
    }

    private Element document() {
        next();
        if (next().getEventId() == Event.ID.StreamEnd) {
            return Element.nothing(source);
        }
        Element root = element(next(), "the file", null, 0);
        // Some tools end a file with the line that starts a document.
        for (next(); next().getEventId() != Event.ID.StreamEnd; next()) {
            int start = line;
            if (!(next() instanceof ScalarEvent scalar && scalar.getValue().isEmpty())) {
                source.problems()
                        .add(
                                source.position(start, 1),
                                "a second YAML document starts here; move it to a file of its own");
                break;
            }
        }
        return root;
    }

    private List<Element> documents() {
        List<Element> roots = new ArrayList<>();
        for (next(); next().getEventId() != Event.ID.StreamEnd; next()) {
            roots.add(element(next(), "the document", null, 0));
        }
        return roots;
    }

    private Element element(Event event, String name, @Nullable Element key, int depth) {
        int startLine = line;
        int startColumn = column;
        Element.Content content = event instanceof AliasEvent alias
                ? expand(alias.getAlias().getValue(), depth)
                : anchored((NodeEvent) event, name, depth);
        Element element = new Element(source, name, key, startLine, startColumn, content);
        element.anchored = ((NodeEvent) event).getAnchor().isPresent();
        return element;
    }

    /** Whether so many elements may be reached through aliases, once so many have been written out. */
    public static boolean allowsAliased(long aliased, long written) {
        return aliased <= ALIASED_ALLOWANCE + ALIASED_PER_WRITTEN * written;
    }

    /** How many more elements a text counts for: an alias of a long one stands for as much as one of many. */
    public static int surcharge(String text) {
        return text.length() / CHARACTERS_PER_ELEMENT;
    }

    private Element.Content expand(String alias, int depth) {
        Anchored anchored = anchors.get(alias);
        if (anchored == null) {
            problem(
                    source.isQuotable()
                            ? "no anchor &" + alias + " ends before this alias; "
                                    + Problems.nearestOr(alias, anchors.keySet(), "define it first")
                            : "a value that starts with * is an alias, and this one has no anchor; put it in quotes");
            return new Element.Scalar("", true);
        }
        aliased += anchored.size();
        if (!allowsAliased(aliased, written)) {
            throw new YamlEngineException("aliases expand to too much data; nest fewer of them in each other");
        }
        reach(depth + anchored.height());
        return anchored.content();
    }

    private Element.Content anchored(NodeEvent event, String name, int depth) {
        source.problems().allowance.takeElement();
        long before = written++ + aliased;
        int deepestOutside = deepest;
        deepest = 0;
        reach(depth);
        Element.Content content = content(event, name, depth);
        if (event.getAnchor().isPresent()) {
            anchors.put(
                    event.getAnchor().get().getValue(),
                    new Anchored(content, written + aliased - before, deepest - depth));
        }
        reach(deepestOutside);
        return content;
    }

    private Element.Content content(Event event, String name, int depth) {
        if (event instanceof ScalarEvent scalar) {
            Optional<String> tag = scalar.getTag();
            written += surcharge(scalar.getValue());
            return shared(
                    scalar.getValue(), tag.isPresent() ? !coreTag(tag.get()).equals("str") : scalar.isPlain());
        }
        ((CollectionStartEvent) event).getTag().ifPresent(this::coreTag);
        if (event.getEventId() == Event.ID.MappingStart) {
            return mapping(depth + 1);
        }
        List<Element> items = new ArrayList<>(2);
        for (Event item = next(); item.getEventId() != Event.ID.SequenceEnd; item = next()) {
            items.add(element(item, name, null, depth + 1));
        }
        return new Element.Sequence(items);
    }

    /** Most scalars are the same few keys and names, and a copy of each would be half of a large model's memory. */
    private Element.Scalar shared(String text, boolean plain) {
        int slot = text.hashCode() & (recent.length - 1);
        Element.Scalar scalar = recent[slot];
        if (scalar == null || scalar.plain() != plain || !scalar.text().equals(text)) {
            scalar = new Element.Scalar(text, plain);
            recent[slot] = scalar;
        }
        return scalar;
    }

    private Element.Content mapping(int depth) {
        Mapping entries = new Mapping();
        List<Element> merged = new ArrayList<>();
        for (Event event = next(); event.getEventId() != Event.ID.MappingEnd; event = next()) {
            Element key = element(event, "a name", null, depth);
            if (key.text().startsWith("\u00A0") && column == 1) {
                throw new YamlEngineException(Syntax.NO_BREAK_SPACES);
            }
            // TOSCA 2.0 sections 15.2 to 15.5: a substitution mapping may have a path as its key.
            boolean path = inMappings && key.isList() && key.items().stream().allMatch(Element::isScalar);
            String name =
                    path ? key.items().stream().map(Element::text).toList().toString() : key.text();
            // Section 10.1: a function may be a key. It is not told from others until it has been worked out.
            boolean call = key.isMap()
                    && key.entries().stream()
                                    .map(entry -> entry.name)
                                    .filter(text -> text.startsWith("$"))
                                    .count()
                            == 1;
            name = call ? "the key at " + key.position() : name;
            boolean outer = inMappings;
            inMappings |= name.equals("substitution_mappings");
            if (depth == 1) {
                // The Simple Profile's own test files repeat keys there, where nothing depends on them.
                inSimpleMetadata = simpleProfile && name.equals("metadata");
            }
            Element value = element(next(), name, key, depth);
            simpleProfile |= depth == 1
                    && name.equals("tosca_definitions_version")
                    && value.text().contains("simple");
            inMappings = outer;
            if (!path && !call && !(key.content instanceof Element.Scalar)) {
                key.problem("a key cannot be a list or a map; use a string");
            } else if (name.equals("<<") && key.content instanceof Element.Scalar scalar && scalar.plain()) {
                merged.addAll(value.isList() ? value.items() : List.of(value));
            } else {
                Element first = entries.find(name);
                if (first == null) {
                    entries.add(value);
                } else if (depth == 1 || !inSimpleMetadata) {
                    key.problem("duplicate key " + name + ", first on line "
                            + first.key().position().line() + "; remove or rename one");
                }
            }
        }
        // Written keys win over merged ones, and an earlier merge over a later.
        for (int i = 0; i < merged.size(); i++) {
            merged.get(i).entries().stream()
                    .filter(entry -> entries.find(entry.name) == null)
                    .forEach(entries::add);
        }
        return entries;
    }

    private String coreTag(String tag) {
        String name = tag.equals("!") ? "str" : tag.startsWith(CORE_TAG) ? tag.substring(CORE_TAG.length()) : "";
        if (!CORE_TAGS.contains(name)) {
            problem(
                    source.isQuotable()
                            ? "the YAML tag " + tag.replace(CORE_TAG, "!!") + " has no meaning in TOSCA; remove it"
                            : "a value that starts with ! is a YAML tag; put it in quotes");
        }
        return name;
    }

    private void reach(int depth) {
        if (depth > MAX_DEPTH) {
            throw new YamlEngineException("this is nested more than " + MAX_DEPTH + " deep; flatten it");
        }
        deepest = Math.max(deepest, depth);
    }

    private Event next() {
        Event event = events.next();
        Mark mark = event.getStartMark().orElseThrow();
        line = mark.getLine() + 1;
        column = mark.getColumn() + 1;
        return event;
    }

    private void problemAt(String text, int offset, String message) {
        int start = text.lastIndexOf('\n', offset - 1) + 1;
        line = 1 + (int) text.substring(0, start).lines().count();
        column = 1 + text.codePointCount(start, offset);
        problem(message);
    }

    private void problem(String message) {
        source.problems().add(source.position(line, column), message);
    }
}
