package dev.tutti.client.twin;

import dev.tutti.tosca.model.Value;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One value of one device: what is wanted, beside what it has reported. A side that has none is {@link Value#NULL}.
 *
 * @param wantedBy {@link #MODEL}, {@link #GATEWAY} or {@link #OVERRIDE}; nothing if nothing is wanted
 * @param pending whether the gateway has yet to take up what is wanted
 * @param reportedAt by the gateway's clock
 */
public record TwinValue(
        DeviceValue declared,
        Value wanted,
        String wantedBy,
        boolean pending,
        Value reported,
        @Nullable Instant reportedAt) {
    public static final String MODEL = "model";
    public static final String GATEWAY = "gateway";
    public static final String OVERRIDE = "override";

    public String name() {
        return declared.name();
    }

    public boolean differs() {
        return !wanted.equals(Value.NULL) && !reported.equals(Value.NULL) && !DeviceValue.isSame(wanted, reported);
    }

    TwinValue reportingLaterOf(TwinValue other) {
        return other.reportedAt != null && (reportedAt == null || other.reportedAt.isAfter(reportedAt))
                ? new TwinValue(declared, wanted, wantedBy, pending, other.reported, other.reportedAt)
                : this;
    }

    /** With what its operators want, where the gateway does not. */
    TwinValue wanting(Value value, String by, boolean undelivered) {
        return new TwinValue(declared, value, value.equals(Value.NULL) ? "" : by, undelivered, reported, reportedAt);
    }
}
