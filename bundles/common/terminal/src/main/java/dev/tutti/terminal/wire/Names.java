package dev.tutti.terminal.wire;

import java.util.List;
import java.util.Map;

/**
 * All that a shell needs to prompt and to complete by itself.
 *
 * @param commands each as {@code scope:name}
 * @param nodes by deployment
 */
public record Names(String instance, List<String> commands, Map<String, List<String>> nodes) {
    public static final Names NONE = new Names("", List.of(), Map.of());
}
