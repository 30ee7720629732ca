package dev.tutti.tosca.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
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

    private final List<Event> events = new ArrayList<>();
    private final Function<Reference, Expression.Call> spelling;

    private Emitter(Function<Reference, Expression.Call> spelling) {
        this.spelling = spelling;
    }

    static byte[] emit(Expression document, Function<Reference, Expression.Call> spelling) {
        Emitter emitter = new Emitter(spelling);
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

    private void write(Expression expression) {
        if (expression instanceof Reference reference) {
            write(spelling.apply(reference));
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
            scalar(Double.toString(decimal.value()).replace("Infinity", ".inf").replace("NaN", ".nan"), true);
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
        events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
        content.run();
        events.add(new MappingEndEvent());
    }

    private void list(List<? extends Expression> items) {
        events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
        items.forEach(this::write);
        events.add(new SequenceEndEvent());
    }

    /** Section 10.1: a dollar at the start is doubled, or it would call a function. */
    private void text(String text) {
        scalar(text.startsWith("$") ? "$" + text : text, PLAIN.matcher(text).matches());
    }

    private void scalar(String text, boolean plain) {
        events.add(new ScalarEvent(
                Optional.empty(),
                Optional.empty(),
                UNTAGGED,
                text,
                plain ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED));
    }
}
