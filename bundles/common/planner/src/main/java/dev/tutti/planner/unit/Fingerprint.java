package dev.tutti.planner.unit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A short digest of what a step would do, blind to positions and to the current names of nodes. */
public final class Fingerprint {
    /** Finding one among the providers costs more than using it. */
    private static final ThreadLocal<MessageDigest> DIGESTS = ThreadLocal.withInitial(Fingerprint::lookUp);

    private final StringBuilder text = new StringBuilder(256);

    public Fingerprint add(@Nullable Object part) {
        String value = String.valueOf(part);
        text.append(value.length()).append(':').append(value);
        return this;
    }

    Fingerprint add(Expression expression, Function<Slot, Attribute> attributes) {
        if (expression instanceof Value value) {
            add(value.json());
        } else if (expression instanceof Reference.Read read) {
            add("read").add(attributes.apply(read.slot()).name()).add(new Value.Items(read.path()).json());
        } else if (expression instanceof Reference.Input input) {
            add("input").add(input.name());
        } else if (expression instanceof Reference.ArtifactFile file) {
            add("artifact").add(file.artifact() + (file.location().isEmpty() ? "" : " at " + file.location()));
        } else if (expression instanceof Expression.ListOf list) {
            add("list").add(list.items().size());
            list.items().forEach(item -> add(item, attributes));
        } else if (expression instanceof Expression.MapOf map) {
            add("map").add(map.entries().size());
            map.entries().forEach((key, entry) -> add(key).add(entry, attributes));
        } else if (expression instanceof Expression.Call call) {
            add(call.function()).add(new Expression.ListOf(call.arguments()), attributes);
        }
        return this;
    }

    public String finish() {
        return HexFormat.of().formatHex(DIGESTS.get().digest(text.toString().getBytes(UTF_8)), 0, 12);
    }

    private static MessageDigest lookUp() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
