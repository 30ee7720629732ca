package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.model.Expression;
import java.util.List;
import java.util.function.Supplier;

/** An expression, with as much as is known of its type. Few functions need that, so it is looked up on demand. */
record Operand(Expression value, Supplier<Schema> type) {
    static Operand untyped(Expression value) {
        return new Operand(value, () -> Schema.ANY);
    }

    static List<Expression> values(List<Operand> operands) {
        return operands.stream().map(Operand::value).toList();
    }
}
