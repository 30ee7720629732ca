package dev.tutti.client.twin;

import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.summary.Shapes;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One device behind one instance.
 *
 * @param id what its mapper calls it; nothing until the gateway has said
 * @param state as its mapper has reported it
 * @param note what there is to know in order to read the rest, or nothing
 */
public record DeviceTwin(
        String deployment,
        InstanceStatus gateway,
        String device,
        String id,
        String state,
        @Nullable Instant lastOnline,
        Knowledge knowledge,
        String note,
        List<TwinValue> values) {
    /** Where the reported side comes from. */
    public enum Knowledge {
        /** The gateway has just been asked. */
        LIVE,
        /** Its last report, which follows the readings at its own pace. */
        REPORTED,
        /** Its last report before it went offline. */
        LAST_KNOWN,
        NONE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    DeviceTwin only(Predicate<TwinValue> kept) {
        return with(values.stream().filter(kept).toList());
    }

    DeviceTwin with(List<TwinValue> others) {
        return new DeviceTwin(deployment, gateway, device, id, state, lastOnline, knowledge, note, others);
    }

    /** The same for the CLI and the API. */
    public Map<String, @Nullable Object> shape() {
        return Shapes.object(
                "deployment", deployment,
                "device", device,
                "agent", gateway.agent().toString(),
                "instance", Shapes.orNull(gateway.instance()),
                "id", Shapes.orNull(id),
                "state", state,
                "lastOnline", textOf(lastOnline),
                "source", knowledge.toString(),
                "note", Shapes.orNull(note),
                "values", values.stream().map(DeviceTwin::shapeOf).toList());
    }

    private static Map<String, @Nullable Object> shapeOf(TwinValue value) {
        DeviceValue declared = value.declared();
        return Shapes.object(
                "name", value.name(),
                "type", declared.type(),
                "unit", Shapes.orNull(declared.unit()),
                "writable", declared.isWritable(),
                "range", Shapes.orNull(declared.range()),
                "wanted", value.wanted().plain(),
                "wantedBy", Shapes.orNull(value.wantedBy()),
                "pending", value.pending(),
                "reported", value.reported().plain(),
                "reportedAt", textOf(value.reportedAt()),
                "differs", value.differs());
    }

    private static @Nullable String textOf(@Nullable Instant time) {
        return time == null ? null : time.toString();
    }
}
