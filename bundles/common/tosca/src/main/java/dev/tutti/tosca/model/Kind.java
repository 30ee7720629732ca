package dev.tutti.tosca.model;

/** The shape of a value once its data type has been checked. Versions, timestamps and scalar units are strings. */
public enum Kind {
    STRING,
    INTEGER,
    FLOAT,
    BOOLEAN,
    LIST,
    MAP,
    /** An input or output that declares no type. */
    ANY;

    /**
     * Reads text, such as an operation's output, as a value of this kind. Lists and maps are JSON.
     *
     * @throws EvaluationException if it is not one
     */
    public Value parse(String text) {
        if (this == STRING || this == ANY) {
            return new Value.Text(text);
        }
        try {
            Value value = this == INTEGER ? new Value.Whole(Long.parseLong(text.strip())) : Value.fromJson(text);
            if (this == FLOAT && value instanceof Value.Whole whole) {
                return new Value.Decimal((double) whole.value());
            }
            if (of(value) == this) {
                return value;
            }
        } catch (NumberFormatException | EvaluationException e) {
            throw mismatch(text);
        }
        throw mismatch(text);
    }

    /** The kind of a value; {@link #ANY} if it is unset. */
    public static Kind of(Value value) {
        if (value instanceof Value.Text) {
            return STRING;
        } else if (value instanceof Value.Whole) {
            return INTEGER;
        } else if (value instanceof Value.Decimal) {
            return FLOAT;
        } else if (value instanceof Value.Bool) {
            return BOOLEAN;
        } else if (value instanceof Value.Items) {
            return LIST;
        }
        return value instanceof Value.Entries ? MAP : ANY;
    }

    private EvaluationException mismatch(String text) {
        String wanted = switch (this) {
            case INTEGER -> "an integer";
            case FLOAT -> "a number";
            case BOOLEAN -> "true or false";
            case LIST -> "a JSON list";
            default -> "a JSON map";
        };
        return new EvaluationException(new Value.Text(text).brief() + " is not " + wanted);
    }
}
