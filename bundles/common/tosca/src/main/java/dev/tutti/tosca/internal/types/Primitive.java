package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.model.Kind;
import org.jspecify.annotations.Nullable;

/** The data types that the grammar itself knows (TOSCA 2.0 section 9.1; Simple Profile 1.3 section 3.3). */
public enum Primitive {
    STRING("string", Kind.STRING, "a string"),
    INTEGER("integer", Kind.INTEGER, "an integer"),
    FLOAT("float", Kind.FLOAT, "a number"),
    BOOLEAN("boolean", Kind.BOOLEAN, "true or false"),
    BYTES("bytes", Kind.STRING, "a string in Base64"),
    NIL("nil", Kind.ANY, "null"),
    TIMESTAMP("timestamp", Kind.STRING, "a timestamp, such as 2030-01-31T12:00:00Z"),
    VERSION("version", Kind.STRING, "a version, such as \"1.0\" or 1.2.3.beta-4"),
    LIST("list", Kind.LIST, "a list"),
    MAP("map", Kind.MAP, "a map"),
    SCALAR("scalar", Kind.STRING, "a number with a unit"),
    RANGE("range", Kind.LIST, "a range, such as [1, 4] or [1, UNBOUNDED]"),
    SIZE("scalar-unit.size", Kind.STRING, "a size, such as 10 GB"),
    TIME("scalar-unit.time", Kind.STRING, "a time, such as 30 s"),
    FREQUENCY("scalar-unit.frequency", Kind.STRING, "a frequency, such as 2.4 GHz"),
    BITRATE("scalar-unit.bitrate", Kind.STRING, "a bit rate, such as 10 Mbps");

    private final String keyword;
    private final Kind kind;
    private final String wanted;

    Primitive(String keyword, Kind kind, String wanted) {
        this.keyword = keyword;
        this.kind = kind;
        this.wanted = wanted;
    }

    public static @Nullable Primitive named(String name) {
        for (Primitive primitive : values()) {
            if (primitive.keyword.equals(name)) {
                return primitive;
            }
        }
        return null;
    }

    public String keyword() {
        return keyword;
    }

    public Kind kind() {
        return kind;
    }

    /** What a value must be, for a message. */
    public String wanted() {
        return wanted;
    }

    public boolean hasUnits() {
        return this == SCALAR || compareTo(SIZE) >= 0;
    }

    /** TOSCA 2.0 dropped these. They still work there, unless a model takes the name for a type of its own. */
    public boolean isSimpleProfileOnly() {
        return compareTo(RANGE) >= 0;
    }
}
