package dev.tutti.client.sites;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies the cells of the user's file into the drafts of the instances that they are for. */
final class Transcript {
    private final Tabulation.Basis basis;
    private final Readers readers;
    private final Map<Site, Draft> drafts;
    private final Set<Problem> problems;
    private final Map<String, Set<String>> known = new HashMap<>();
    private final List<String> strangers = new ArrayList<>();
    private final List<String> padded = new ArrayList<>();

    Transcript(Tabulation.Basis basis, Readers readers, Map<Site, Draft> drafts, Set<Problem> problems) {
        this.basis = basis;
        this.readers = readers;
        this.drafts = drafts;
        this.problems = problems;
        basis.known().stream()
                .map(item -> Site.of(item, basis.id()))
                .forEach(site -> known.computeIfAbsent(site.agent(), any -> new HashSet<>())
                        .add(site.name()));
    }

    /** What the user should know of the names that it has taken, or nothing. */
    String caveat() {
        return Stream.of(
                        padded.isEmpty() ? "" : "leading zeros have been put back in " + Site.some(padded),
                        strangers.isEmpty()
                                ? ""
                                : "there are inputs for instances that are not known yet: " + Site.some(strangers))
                .filter(note -> !note.isEmpty())
                .collect(joining("; "));
    }

    void take(InputsFile file) {
        Map<String, String> columns = columnsOf(file);
        var names = new RowNames(basis.id(), readers.inputsByAgent(), known, basis.former(), file);
        var notation = new Notation(
                file.separator,
                columns.keySet().stream()
                        .filter(title -> readers.kindOf(requireNonNull(columns.get(title))) == Kind.FLOAT)
                        .flatMap(title -> file.lines.stream()
                                .flatMap(line -> Stream.ofNullable(line.cells().get(title)))));
        Map<Site, Cell> seen = new HashMap<>();
        for (InputsFile.Line line : readers.inputsByAgent().isEmpty() ? List.<InputsFile.Line>of() : file.lines) {
            Map<String, Cell> cells = new LinkedHashMap<>();
            columns.forEach((title, input) ->
                    cells.computeIfAbsent(input, any -> line.cells().get(title)));
            Site site = siteOf(line.name(), cells, names, seen);
            // The values of a row that is refused are checked all the same.
            Draft draft = site == null ? new Draft() : drafts.computeIfAbsent(site, any -> new Draft());
            cells.keySet().retainAll(site == null ? readers.open().names() : readers.inputsOf(site.agent()));
            cells.forEach((input, cell) -> take(input, cell, notation, draft));
        }
    }

    /** The open input of each title. */
    private Map<String, String> columnsOf(InputsFile file) {
        Map<String, String> columns = new LinkedHashMap<>();
        file.titles.forEach((title, cell) -> {
            String input = InputsFile.inputOf(title, readers.inputs().keySet());
            if (input == null || !readers.open().names().contains(input)) {
                return;
            } else if (columns.containsValue(input)) {
                problems.add(cell.problem("another column is input " + input + " too; keep one, and spell it so"));
            } else if (readers.inputsByAgent().values().stream().noneMatch(read -> read.contains(input))
                    && file.hasValuesFor(input)) {
                problems.add(
                        cell.problem("no agent reads input " + input + "; remove it here, or begin its title with #"));
            }
            columns.put(title, input);
        });
        return columns;
    }

    private @Nullable Site siteOf(Cell name, Map<String, Cell> cells, RowNames names, Map<Site, Cell> seen) {
        try {
            Site site = names.of(
                    name,
                    cells.entrySet().stream()
                            .filter(cell -> !cell.getValue().isEmpty())
                            .map(Map.Entry::getKey)
                            .collect(Collectors.toSet()));
            Cell first = seen.putIfAbsent(site, name);
            if (first != null) {
                throw new IllegalArgumentException(
                        site + " already has a row, on line " + first.position().line() + "; keep one");
            } else if (!name.text().contains(site.name())) {
                padded.add(site.toString());
            } else if (!site.agent().contains("@")
                    && !known.getOrDefault(site.agent(), Set.of()).contains(site.name())) {
                strangers.add(site.toString());
            }
            return site;
        } catch (IllegalArgumentException e) {
            problems.add(name.problem(String.valueOf(e.getMessage())));
            return null;
        }
    }

    private void take(String input, Cell cell, Notation notation, Draft draft) {
        draft.cells().put(input, cell);
        draft.values().remove(input);
        Consumer<String> refuse = message -> {
            problems.add(cell.problem(message));
            draft.refused().add(input);
        };
        try {
            if (!cell.isEmpty()) {
                readers.open()
                        .conform(input, notation.read(cell, readers.kindOf(input)), refuse)
                        .ifPresent(value -> draft.values().put(input, value));
            }
        } catch (IllegalArgumentException e) {
            refuse.accept(String.valueOf(e.getMessage()));
        }
    }
}
