package dev.tutti.tosca.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.yaml.Composer;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

/** Writes an expression as the YAML that TOSCA 2.0 reads it from. */
final class Emitter {
    /** Text that no version of YAML takes for anything else. */
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)\\z)[A-Za-z_$][\\w./$-]*+");

    private static final ImplicitTuple UNTAGGED = new ImplicitTuple(true, true);

    /** A map that has been written out, and what it adds to the document's size. */
    private record Shared(Anchor anchor, long size) {}

    private final List<Event> events = new ArrayList<>();
    private final Spelling spelling;
    private final Set<Expression> shareable;
    private final Map<String, Anchor> anchors = new HashMap<>();
    private final IdentityHashMap<Expression, Shared> shared = new IdentityHashMap<>();
    private final Map<String, Boolean> plainness = new HashMap<>();
    private long written;
    private long aliased;

    private Emitter(Spelling spelling, Set<Expression> shareable) {
        this.spelling = spelling;
        this.shareable = shareable;
    }

    /** Of the {@code shareable} maps that are alike, the first gets an anchor and the others are aliases. */
    static byte[] emit(Expression document, Spelling spelling, Set<Expression> shareable) {
        Emitter emitter = new Emitter(spelling, shareable);
        emitter.events.add(new StreamStartEvent());
        emitter.events.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
        emitter.write(document);
        emitter.events.add(new DocumentEndEvent(false));
        emitter.events.add(new StreamEndEvent());
        DumpSettings settings = DumpSettings.builder()
                .setSplitLines(false)
                .setUseUnicodeEncoding(false)
                .build();
        return new Present(settings).emitToString(emitter.events.iterator()).getBytes(UTF_8);
    }

    /** Most nodes of a type have the same operations, which would be most of the file if each spelled them out. */
    private void share(Expression map) {
        Shared known = shared.get(map);
        if (known == null) {
            shareFirst(map);
        } else if (!alias(known)) {
            writeOut(map);
        }
    }

    private boolean alias(Shared map) {
        boolean allowed = Composer.allowsAliased(aliased + map.size(), written);
        if (allowed) {
            aliased += map.size();
            events.add(new AliasEvent(Optional.of(map.anchor())));
        }
        return allowed;
    }

    private void shareFirst(Expression map) {
        int start = events.size();
        long before = written;
        writeOut(map);
        List<Event> block = events.subList(start, events.size());
        String text = block.stream()
                .map(event -> event instanceof ScalarEvent scalar
                        ? scalar.getValue().length() + (scalar.isPlain() ? ":" : "'") + scalar.getValue()
                        : event.getEventId().name())
                .collect(joining());
        Anchor earlier = anchors.get(text);
        if (earlier == null) {
            // Named for its content, so that a change elsewhere in the model leaves these bytes alone.
            var anchor = new Anchor("same-"
                    + UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(24));
            anchors.put(text, anchor);
            block.set(0, new MappingStartEvent(Optional.of(anchor), Optional.empty(), true, FlowStyle.BLOCK));
            shared.put(map, new Shared(anchor, written - before));
        } else {
            shared.put(map, new Shared(earlier, written - before));
            block.clear();
            written = before;
            share(map);
        }
    }

    private void write(Expression expression) {
        if (shareable.contains(expression)) {
            share(expression);
        } else {
            writeOut(expression);
        }
    }

    private void writeOut(Expression expression) {
        if (expression instanceof Reference reference) {
            write(spelling.call(reference));
        } else if (expression instanceof Expression.Call call) {
            mapping(() -> {
                scalar("$" + call.function(), true);
                list(call.arguments());
            });
        } else if (expression instanceof Expression.MapOf map) {
            map(map.entries());
        } else if (expression instanceof Value.Entries map) {
            map(map.entries());
        } else if (expression instanceof Expression.ListOf list) {
            list(list.items());
        } else if (expression instanceof Value.Items list) {
            list(list.items());
        } else if (expression instanceof Value.Text text) {
            text(text.value());
        } else if (expression instanceof Value.Decimal decimal) {
            scalar(
                    (Double.isFinite(decimal.value()) ? decimal.text() : Double.toString(decimal.value()))
                            .replace("Infinity", ".inf")
                            .replace("NaN", ".nan"),
                    true);
        } else {
            scalar(String.valueOf(((Value) expression).plain()), true);
        }
    }

    private void map(Map<String, ? extends Expression> entries) {
        mapping(() -> entries.forEach((key, value) -> {
            text(key);
            write(value);
        }));
    }

    private void mapping(Runnable content) {
        written++;
        events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
        content.run();
        events.add(new MappingEndEvent());
    }

    private void list(List<? extends Expression> items) {
        written++;
        events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
        items.forEach(this::write);
        events.add(new SequenceEndEvent());
    }

    /** Section 10.1: a dollar at the start is doubled, or it would call a function. */
    private void text(String text) {
        scalar(
                text.startsWith("$") ? "$" + text : text,
                plainness.computeIfAbsent(text, first -> PLAIN.matcher(first).matches()));
    }

    private void scalar(String text, boolean plain) {
        written += 1 + Composer.surcharge(text);
        events.add(new ScalarEvent(
                Optional.empty(),
                Optional.empty(),
                UNTAGGED,
                text,
                plain ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED));
    }
}
