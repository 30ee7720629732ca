package dev.tutti.planner.bid;

import java.math.BigDecimal;
import java.util.function.LongBinaryOperator;

/**
 * Amounts of what can be reserved.
 *
 * @param cpus in thousandths of a core
 * @param memory in MiB, as is the disk
 */
public record Resources(long cpus, long memory, long disk) {
    public static final Resources NONE = new Resources(0, 0, 0);

    /** More than any machine has, and far from overflowing. */
    static final long MOST = 1L << 40;

    public Resources plus(Resources other) {
        return with(other, Long::sum);
    }

    /** What this has more than another. */
    public Resources beyond(Resources other) {
        return with(other, (own, others) -> Math.max(0, own - others));
    }

    public Resources atLeast(Resources other) {
        return with(other, Math::max);
    }

    Resources atMost(Resources other) {
        return with(other, Math::min);
    }

    private Resources with(Resources other, LongBinaryOperator each) {
        return new Resources(
                each.applyAsLong(cpus, other.cpus),
                each.applyAsLong(memory, other.memory),
                each.applyAsLong(disk, other.disk));
    }

    static String cores(long thousandths) {
        return BigDecimal.valueOf(thousandths, 3).stripTrailingZeros().toPlainString();
    }
}
