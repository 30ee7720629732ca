package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.tosca.model.Value;
import java.util.LinkedHashMap;
import java.util.Map;

/** An attribute's JSON by instance, as one text, so that it is kept and compared like any other reading. */
final class Table {
    static final String EMPTY = write(Map.of());

    private Table() {}

    /** What it is called among a unit's readings, and a job's attributes. */
    static String nameOf(Attribute attribute) {
        return "all " + attribute.name();
    }

    static String write(Map<String, String> rows) {
        Map<String, Value> entries = new LinkedHashMap<>();
        rows.forEach((instance, json) -> entries.put(instance, new Value.Text(json)));
        return new Value.Entries(entries).json();
    }

    static Map<String, String> read(String table) {
        Map<String, String> rows = new LinkedHashMap<>();
        ((Value.Entries) Value.fromJson(table)).entries().forEach((instance, json) -> rows.put(instance, json.text()));
        return rows;
    }
}
