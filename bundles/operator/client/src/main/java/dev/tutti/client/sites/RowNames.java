package dev.tutti.client.sites;

import static java.util.stream.Collectors.joining;

import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Names;
import dev.tutti.protocol.content.Buckets;
import dev.tutti.tosca.Yaml;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the instance that each row of a file is for. Where it could be another, it says so and picks none. */
final class RowNames {
    private static final int MOST_SUGGESTED = 5;

    private final DeploymentId id;
    private final Map<String, Set<String>> inputsByAgent;
    private final Map<String, Set<String>> known;
    private final Set<String> written = new HashSet<>();

    /** By the form that a spreadsheet may give their names, the known instances, or else those that have had a row. */
    private final Map<Site, Set<String>> namesakes = new HashMap<>();

    /** By agent, the lengths of the names that are numbers. */
    private final Map<String, Set<Integer>> widths = new HashMap<>();

    RowNames(
            DeploymentId id,
            Map<String, Set<String>> inputsByAgent,
            Map<String, Set<String>> known,
            Tables former,
            InputsFile file) {
        this.id = id;
        this.inputsByAgent = inputsByAgent;
        this.known = known;
        file.lines.forEach(line -> written.add(textOf(line.name()).replaceAll("^.*/|@.*$", "")));
        known.forEach((agent, names) -> names.forEach(name -> note(agent, name)));
        Set<Site> taken = Set.copyOf(namesakes.keySet());
        former.byAgent()
                .forEach((agent, table) -> table.rows().keySet().stream()
                        .filter(name -> !taken.contains(plain(agent, name)))
                        .forEach(name -> note(agent, name)));
    }

    private void note(String agent, String name) {
        namesakes.computeIfAbsent(plain(agent, name), any -> new TreeSet<>()).add(name);
        if (name.matches("\\d+")
                && (name.startsWith("0") || known.getOrDefault(agent, Set.of()).contains(name))) {
            widths.computeIfAbsent(agent, any -> new HashSet<>()).add(name.length());
        }
    }

    private static Site plain(String agent, String name) {
        return new Site(agent, Buckets.withoutZeros(name).toLowerCase(Locale.ROOT));
    }

    /** An apostrophe keeps a spreadsheet from dropping zeros, and some save it. */
    private static String textOf(Cell cell) {
        return Csv.trim(cell.text()).replaceFirst("^'", "");
    }

    /** {@code inputs} are those that the row has values for. Throws {@link IllegalArgumentException} with a message for the user. */
    Site of(Cell cell, Set<String> inputs) {
        String text = textOf(cell);
        if (text.isEmpty()) {
            throw new IllegalArgumentException("this row names no instance; name one, as in store/0142");
        } else if (Notation.isFailedFormula(text)) {
            throw new IllegalArgumentException("the spreadsheet has left " + text + " for this name; mend its formula");
        } else if (text.matches("\\d[.,]\\d+E\\+\\d+")) {
            throw new IllegalArgumentException(
                    "a spreadsheet has rounded this name; write it with its agent, as in store/0142");
        }
        int slash = text.indexOf('/');
        int at = text.indexOf('@', slash);
        String name = Names.check("instance", text.substring(slash + 1, at < 0 ? text.length() : at));
        String agent = slash < 0
                ? agentWith(name, inputs)
                : agentCalled(text.substring(0, slash), at < 0 ? "" : text.substring(at + 1));
        if (slash < 0 && at >= 0) {
            throw new IllegalArgumentException("an organisation goes with an agent; write " + new Site(agent, name));
        }
        return new Site(agent, meant(agent, name, slash < 0));
    }

    private String agentCalled(String name, String organisation) {
        if (organisation.isEmpty() && inputsByAgent.containsKey(name)) {
            return name;
        }
        List<String> fitting = inputsByAgent.keySet().stream()
                .filter(agent -> id.addressOf(agent).name().equals(name)
                        && (organisation.isEmpty()
                                || id.addressOf(agent).organisation().equals(organisation)))
                .toList();
        if (fitting.size() != 1) {
            throw new IllegalArgumentException(name + " is not an agent that reads any of these inputs; "
                    + Yaml.choices(name, inputsByAgent.keySet()));
        }
        return fitting.get(0);
    }

    private String agentWith(String name, Set<String> inputs) {
        if (inputsByAgent.containsKey(name) && !namesakes.containsKey(plain(name, name))) {
            throw new IllegalArgumentException(name + " is an agent; name one of its instances, as in "
                    + new Site(
                            name,
                            known.getOrDefault(name, Set.of()).stream()
                                    .min(String::compareTo)
                                    .orElse("0142")));
        }
        List<String> readers = inputsByAgent.keySet().stream()
                .filter(agent ->
                        inputs.isEmpty() || !Collections.disjoint(inputsByAgent.getOrDefault(agent, Set.of()), inputs))
                .toList();
        // Another organisation's instances are not all known here.
        List<String> fitting = readers.size() == 1
                ? readers
                : readers.stream()
                        .filter(agent -> agent.contains("@") || namesakes.containsKey(plain(agent, name)))
                        .toList();
        if (fitting.size() != 1 || (readers.size() > 1 && !namesakes.containsKey(plain(fitting.get(0), name)))) {
            throw new IllegalArgumentException("it cannot be told whose instance " + name + " is; write "
                    + (readers.isEmpty() ? inputsByAgent.keySet() : readers)
                            .stream()
                                    .limit(MOST_SUGGESTED)
                                    .map(agent -> new Site(agent, name).toString())
                                    .collect(joining(" or ")));
        }
        return fitting.get(0);
    }

    /** Dropped zeros are put back only where all names are numbers of one length, so that no other can be meant. */
    private String meant(String agent, String name, boolean bare) {
        Set<String> alike = namesakes.getOrDefault(plain(agent, name), Set.of());
        List<String> others =
                alike.stream().filter(other -> !written.contains(other)).toList();
        boolean number = bare && name.matches("0|[1-9]\\d*");
        if (others.isEmpty() || (alike.contains(name) && !number)) {
            return name;
        } else if (number
                && alike.size() == 1
                && others.get(0).length() > name.length()
                && widths.getOrDefault(agent, Set.of()).size() == 1) {
            return others.get(0);
        }
        throw new IllegalArgumentException(
                "this may be meant for %s, which has no row%s; write that, or give it a row too"
                        .formatted(
                                new Site(agent, others.get(0)), number ? ": a spreadsheet drops leading zeros" : ""));
    }
}
