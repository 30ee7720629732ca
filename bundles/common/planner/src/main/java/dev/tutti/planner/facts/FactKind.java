package dev.tutti.planner.facts;

import java.math.BigDecimal;

/** How the values of a fact compare, which follows from its name. */
public enum FactKind {
    NUMBER,
    /** Compares part by part, so 1.10 is above 1.9. */
    VERSION,
    /** Two numbers are in the order of numbers, and two versions of three parts in that of versions. */
    TEXT;

    public static FactKind of(String fact) {
        if (isChanging(fact)
                || fact.equals("cores")
                || fact.equals("memory.total")
                || (fact.startsWith("disk.") && fact.endsWith(".size"))) {
            return NUMBER;
        }
        return fact.endsWith("version") || fact.startsWith("plugin.") ? VERSION : TEXT;
    }

    /** Whether it moves by itself, as load and free space do. */
    public static boolean isChanging(String fact) {
        return fact.equals("load")
                || fact.equals("memory.free")
                || fact.startsWith("reserved.")
                || (fact.startsWith("disk.") && fact.endsWith(".free"));
    }

    /** Whether it is read off the hardware: a hot board takes cores offline, and drives swap names at a boot. */
    public static boolean isHardware(String fact) {
        return of(fact) == NUMBER || fact.startsWith("disk.");
    }

    /** With leading zeros it is a name, such as 0142. */
    static boolean isNumber(String text) {
        return text.matches("-?(0|[1-9]\\d{0,17})(\\.\\d{1,18})?");
    }

    boolean areEqual(String one, String other) {
        return this == TEXT ? one.equals(other) : compare(one, other) == 0;
    }

    int compare(String one, String other) {
        if (this != VERSION && isNumber(one) && isNumber(other)) {
            return new BigDecimal(one).compareTo(new BigDecimal(other));
        }
        return this == VERSION || (isDotted(one) && isDotted(other))
                ? compareVersions(one, other)
                : one.compareTo(other);
    }

    private static boolean isDotted(String text) {
        return text.matches("v?\\d+(\\.\\d+){0,8}");
    }

    /** A part that is left out is 0. Any other than a number is above all numbers, as OSGi's qualifiers are. */
    private static int compareVersions(String one, String other) {
        String[] these = one.replaceFirst("^v", "").split("[.-]", -1);
        String[] those = other.replaceFirst("^v", "").split("[.-]", -1);
        int order = 0;
        for (int i = 0; order == 0 && i < Math.max(these.length, those.length); i++) {
            order = sortable(these, i).compareTo(sortable(those, i));
        }
        return order;
    }

    private static String sortable(String[] parts, int index) {
        String part = index < parts.length ? parts[index] : "0";
        return part.matches("\\d{1,20}") ? "0".repeat(21 - part.length()) + part : "~" + part;
    }
}
