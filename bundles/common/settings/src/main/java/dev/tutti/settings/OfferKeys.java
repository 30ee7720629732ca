package dev.tutti.settings;

import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.Units;
import dev.tutti.tosca.model.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The keys of {@code agent.yaml} that say what a gateway offers to deployments, and at what price. */
final class OfferKeys {
    private static final String NUMBER = "\\d{1,6}(\\.\\d{1,3})?";
    private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);
    private static final int MOST_DIGITS = 12;

    private OfferKeys() {}

    /** As facts, such as {@code capacity.memory}. */
    static Map<String, String> read(Yaml file, Map<String, String> below) {
        Map<String, String> facts = new HashMap<>(below);
        file.get("capacity").allowOnly(List.of("cpus", "memory", "disk"));
        file.get("price").allowOnly(List.of("base", "load", "fullness"));
        for (String section : List.of("capacity", "price")) {
            for (Yaml entry : file.get(section).entries()) {
                boolean isSize = List.of("memory", "disk").contains(entry.name());
                entry.text()
                        .ifPresent(text -> facts.put(
                                section + "." + entry.name(), isSize ? mebibytes(text, entry) : number(text, entry)));
            }
        }
        return facts;
    }

    private static String number(String text, Yaml entry) {
        if (!text.matches(NUMBER)) {
            entry.problem(entry.name() + " must be a number from 0 to 999999, such as 2 or 0.5");
        }
        return text;
    }

    private static String mebibytes(String text, Yaml entry) {
        BigDecimal bytes = Units.of(new Value.Text("scalar-unit.size")).magnitude(text);
        String whole =
                bytes == null ? "" : bytes.divide(MIB, 0, RoundingMode.DOWN).toPlainString();
        if (!whole.matches("\\d{1," + MOST_DIGITS + "}")) {
            entry.problem(entry.name() + " must be a size with its unit, such as 512 MiB");
        }
        return whole;
    }
}
