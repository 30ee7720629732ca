package dev.tutti.twins.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/** A value's recent past, for a plot: the last reading of each five seconds, at a float's precision. */
final class History {
    static final int MOST_POINTS = 120;
    /** For all values of a gateway together: 8 MB. */
    private static final int MOST_POINTS_IN_ALL = 1_000_000;

    private static final long SLOT_MILLIS = 5_000;

    /** Oldest first. The high half of each holds the seconds since 1970, and the low half the value. */
    private long[] points = new long[0];

    private long slot;
    private final IntSupplier values;

    /** It shares its room with all of the gateway's {@code values}. */
    History(IntSupplier values) {
        this.values = values;
    }

    void add(long millis, float value) {
        int last = points.length - 1;
        if (last >= 0 && millis / SLOT_MILLIS < slot) {
            // The clock has been set back, and a plot cannot go back with it.
            points = new long[1];
        } else if (last < 0 || millis / SLOT_MILLIS > slot) {
            int room = Math.min(MOST_POINTS, 1 + MOST_POINTS_IN_ALL / (1 + values.getAsInt()));
            points = Arrays.copyOfRange(points, Math.max(0, points.length + 1 - room), points.length + 1);
        }
        slot = millis / SLOT_MILLIS;
        points[points.length - 1] = (millis / 1000) << 32 | Integer.toUnsignedLong(Float.floatToIntBits(value));
    }

    /** Each is a time in milliseconds, and a value. */
    List<List<Number>> points() {
        List<List<Number>> all = new ArrayList<>();
        for (long point : points) {
            all.add(List.of((point >>> 32) * 1000, Float.intBitsToFloat((int) point)));
        }
        return all;
    }
}
