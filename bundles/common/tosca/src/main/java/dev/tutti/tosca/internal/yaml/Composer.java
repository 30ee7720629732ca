package dev.tutti.tosca.internal.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private static final String CORE_TAG = "tag:yaml.org,2002:";
    private static final Set<String> CORE_TAGS = Set.of("str", "int", "float", "bool", "null", "seq", "map");

    private record Anchored(Element.Content content, long size, int height) {}

    private final Source source;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long written;
    private long aliased;
    private int deepest;
    private boolean inMappings;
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
    }

    /** The one document in a stream, which is closed; nothing, if a problem was recorded instead. */
    public static Optional<Element> compose(Source source, InputStream stream) throws IOException {
        try (stream) {
            byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                Element.nothing(source).problem("the file is larger than 64 MiB; move large data into artifacts");
                return Optional.empty();
            }
            boolean wide = bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE && (bytes[1] & 0xFE) == 0xFE;
            Charset charset = wide ? StandardCharsets.UTF_16 : UTF_8;
            String text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return compose(source, text.startsWith("\uFEFF") ? text.substring(1) : text);
        } catch (CharacterCodingException e) {
            Element.nothing(source).problem("the file is not Unicode text; save it as UTF-8");
            return Optional.empty();
        }
    }

    public static Optional<Element> compose(Source source, String text) {
        Composer composer = new Composer(source, text);
        try {
            return Optional.of(composer.document());
        } catch (MarkedYamlEngineException e) {
            e.getProblemMark().ifPresent(composer::moveTo);
            String problem = e.getProblem().replaceAll("\\s+", " ");
            composer.problem("this is not valid YAML: " + problem + "; check the indentation and quotes up to here");
        } catch (ReaderException e) {
            int at = text.indexOf(e.getCodePoint());
            composer.line = (int) text.substring(0, at + 1).lines().count();
            composer.column = at - text.lastIndexOf('\n', at);
            composer.problem(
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
        next();
        if (next().getEventId() != Event.ID.StreamEnd) {
            throw new YamlEngineException("a second YAML document starts here; move it to a file of its own");
        }
        return root;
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

    private Element.Content expand(String alias, int depth) {
        Anchored anchored = anchors.get(alias);
        if (anchored == null) {
            throw new YamlEngineException("no anchor &" + alias + " ends before this alias; define it first");
        }
        aliased += anchored.size();
        if (!allowsAliased(aliased, written)) {
            throw new YamlEngineException("aliases expand to too much data; nest fewer of them in each other");
        }
        reach(depth + anchored.height());
        return anchored.content();
    }

    private Element.Content anchored(NodeEvent event, String name, int depth) {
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
            boolean plain =
                    scalar.getTag().map(tag -> !coreTag(tag).equals("str")).orElse(scalar.isPlain());
            return new Element.Scalar(scalar.getValue(), plain);
        }
        ((CollectionStartEvent) event).getTag().ifPresent(this::coreTag);
        if (event.getEventId() == Event.ID.MappingStart) {
            return mapping(depth + 1);
        }
        List<Element> items = new ArrayList<>();
        for (Event item = next(); item.getEventId() != Event.ID.SequenceEnd; item = next()) {
            items.add(element(item, name, null, depth + 1));
        }
        return new Element.Sequence(items);
    }

    private Element.Content mapping(int depth) {
        Map<String, Element> entries = new LinkedHashMap<>(4);
        List<Element> merged = new ArrayList<>();
        for (Event event = next(); event.getEventId() != Event.ID.MappingEnd; event = next()) {
            Element key = element(event, "a name", null, depth);
            // TOSCA 2.0 sections 15.2 to 15.5: a substitution mapping may have a path as its key.
            boolean path = inMappings && key.isList() && key.items().stream().allMatch(Element::isScalar);
            String name =
                    path ? key.items().stream().map(Element::text).toList().toString() : key.text();
            boolean outer = inMappings;
            inMappings |= name.equals("substitution_mappings");
            Element value = element(next(), name, key, depth);
            inMappings = outer;
            if (!path && !(key.content instanceof Element.Scalar)) {
                key.unsupported("a list, map or function as a key", "use a string");
            } else if (name.equals("<<") && key.content instanceof Element.Scalar scalar && scalar.plain()) {
                merged.addAll(value.isList() ? value.items() : List.of(value));
            } else {
                Element first = entries.putIfAbsent(name, value);
                if (first != null) {
                    key.problem("duplicate key " + name + ", first on line "
                            + first.key().position().line() + "; remove or rename one");
                }
            }
        }
        // Written keys win over merged ones, and an earlier merge over a later.
        merged.forEach(map ->
                map.entries().forEach(entry -> entries.putIfAbsent(entry.key().text(), entry)));
        return new Element.Mapping(entries);
    }

    private String coreTag(String tag) {
        String name = tag.equals("!") ? "str" : tag.startsWith(CORE_TAG) ? tag.substring(CORE_TAG.length()) : "";
        if (!CORE_TAGS.contains(name)) {
            problem("the YAML tag " + tag.replace(CORE_TAG, "!!") + " has no meaning in TOSCA; remove it");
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
        event.getStartMark().ifPresent(this::moveTo);
        return event;
    }

    private void moveTo(Mark mark) {
        line = mark.getLine() + 1;
        column = mark.getColumn() + 1;
    }

    private void problem(String message) {
        source.problems().add(source.position(line, column), message);
    }
}
