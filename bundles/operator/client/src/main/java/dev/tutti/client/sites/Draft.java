package dev.tutti.client.sites;

import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * One instance's own values, and the cells that have a say in them.
 *
 * @param refused the inputs whose values have been found fault with
 */
record Draft(Map<String, Value> values, Map<String, Cell> cells, Set<String> refused) {
    Draft() {
        this(new TreeMap<>(), new HashMap<>(), new HashSet<>());
    }
}
