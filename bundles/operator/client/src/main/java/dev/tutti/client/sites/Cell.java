package dev.tutti.client.sites;

import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Value;
import org.jspecify.annotations.Nullable;

/**
 * One name or value in the user's file.
 *
 * @param data what YAML makes of it; null in a CSV file, where only the input's type can say
 */
record Cell(String text, @Nullable Value data, Position position) {
    boolean isEmpty() {
        return data == null ? text.isEmpty() : data instanceof Value.Null;
    }

    Problem problem(String message) {
        return new Problem(position, message);
    }
}
