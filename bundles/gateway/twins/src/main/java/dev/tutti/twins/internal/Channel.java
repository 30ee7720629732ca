package dev.tutti.twins.internal;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One value of one device: what is wanted of it and by whom, and what it has reported. */
final class Channel {
    final Definition definition;
    final History history;
    private final @Nullable Object modelled;
    private final @Nullable Object override;
    private @Nullable Object setHere;
    private long wantedAt;
    private @Nullable Object reported;
    private long reportedAt;

    Channel(Definition definition, @Nullable Object modelled, @Nullable Object override, History history) {
        this.definition = definition;
        this.modelled = modelled;
        this.override = override;
        this.history = history;
    }

    /** Takes over from what {@link #describe} once gave, as far as that fits the model of today. */
    void restore(Fields earlier, long now) {
        reported = fitting(earlier.get("reported"));
        reportedAt = earlier.number("at");
        // A value that was set on the gateway gives way to a new one in the model.
        setHere = definition.isWritable() && Objects.equals(fitting(earlier.get("model")), modelled)
                ? fitting(earlier.get("gateway"))
                : null;
        wantedAt = Objects.equals(fitting(earlier.get("wanted")), wanted()) ? earlier.number("since") : now;
    }

    private @Nullable Object fitting(@Nullable Object stored) {
        try {
            return stored == null ? null : definition.parse(stored);
        } catch (Refusal outdated) {
            return null;
        }
    }

    @Nullable
    Object wanted() {
        return override != null ? override : setHere != null ? setHere : modelled;
    }

    @Nullable
    Object reported() {
        return reported;
    }

    long reportedAt() {
        return reportedAt;
    }

    boolean isOverridden() {
        return override != null;
    }

    boolean differs() {
        return wanted() != null && !Objects.equals(wanted(), reported);
    }

    /** Returns whether that is news. Under an override it waits until that is cleared. */
    boolean set(Object value, long now) {
        wantedAt = isOverridden() || value.equals(wanted()) ? wantedAt : now;
        boolean news = !value.equals(setHere != null ? setHere : modelled);
        setHere = news ? value : setHere;
        return news;
    }

    /** Returns whether the value is another than before. */
    boolean report(Object value, long now) {
        boolean news = !value.equals(reported);
        reported = value;
        reportedAt = now;
        if (value instanceof Number number && Float.isFinite(number.floatValue())) {
            history.add(now, number.floatValue());
        } else if (value instanceof Boolean flag) {
            history.add(now, flag ? 1 : 0);
        }
        return news;
    }

    /** For operators, and for {@link #restore}. */
    Fields describe() {
        var fields = new Fields()
                .with("type", definition.type())
                .with("unit", definition.facets().get("unit"))
                .with("writable", definition.isWritable());
        if (wanted() != null) {
            fields.with("wanted", wanted())
                    .with("by", isOverridden() ? "override" : setHere != null ? "gateway" : "model")
                    .with("since", wantedAt);
        }
        if (setHere != null) {
            fields.with("gateway", setHere).with("model", modelled);
        }
        return reported == null ? fields : fields.with("reported", reported).with("at", reportedAt);
    }

    /** As KubeEdge's {@code MsgTwin}, whose versions never appear on the bus. */
    Fields onTheBus(boolean withExpected, boolean withActual) {
        return new Fields()
                .with("expected", withExpected ? side(wanted(), wantedAt) : null)
                .with("actual", withActual ? side(reported, reportedAt) : null)
                .with("optional", false)
                .with("metadata", new Fields().with("type", definition.busType()));
    }

    Fields onTheBus() {
        return onTheBus(true, true);
    }

    private static @Nullable Fields side(@Nullable Object value, long time) {
        return value == null
                ? null
                : new Fields()
                        .with("value", Definition.text(value))
                        .with("metadata", new Fields().with("timestamp", time));
    }
}
