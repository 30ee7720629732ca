package dev.tutti.client.sites;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Inventory;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.split.InstanceReads;
import dev.tutti.planner.split.Placement;
import dev.tutti.protocol.document.Row;
import dev.tutti.storage.Json;
import dev.tutti.tosca.OpenInputs;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a revision's tables from the user's file and those of the revision before, and finds all that is wrong with them. */
public final class Tabulation {
    private static final int MOST_NAMED = 10;
    private static final int MOST_ROWS = 200_000;

    /**
     * What it starts from.
     *
     * @param keeps whether an instance or a column that the file leaves out keeps its values
     * @param known the instances that there are, with no facts if those are unknown
     * @param nonces must not be guessable
     */
    public record Basis(
            DeploymentId id, Tables former, boolean keeps, List<Inventory.Item> known, Supplier<String> nonces) {}

    /** One instance's own values, and the cells that have a say in them. */
    private record Draft(Map<String, Value> values, Map<String, Cell> cells, Set<String> refused) {
        Draft() {
            this(new TreeMap<>(), new HashMap<>(), new HashSet<>());
        }
    }

    private final Basis basis;
    private final Map<String, Parameter> inputs;
    private final OpenInputs open;
    private final Map<String, List<InstanceReads.Use>> uses;
    private final Map<String, Set<String>> inputsByAgent = new TreeMap<>();
    private final Map<String, Set<String>> known = new HashMap<>();
    private final Map<Site, Draft> drafts = new LinkedHashMap<>();
    private final Set<Problem> problems = new LinkedHashSet<>();
    private final List<String> strangers = new ArrayList<>();
    private final List<String> padded = new ArrayList<>();

    private Tabulation(Basis basis, Topology model, OpenInputs open, Placement.Agents agents)
            throws InvalidModelException {
        this.basis = basis;
        this.open = open;
        inputs = model.inputs();
        uses = InstanceReads.in(model, agents, open.names()).stream()
                .collect(Collectors.groupingBy(InstanceReads.Use::agent));
        uses.forEach((agent, own) -> inputsByAgent.put(
                agent, own.stream().map(InstanceReads.Use::input).collect(Collectors.toCollection(TreeSet::new))));
        basis.known().stream()
                .map(this::siteOf)
                .forEach(site -> known.computeIfAbsent(site.agent(), any -> new HashSet<>())
                        .add(site.name()));
    }

    public static Tables of(Source source, Placement.Agents agents, Basis basis)
            throws InvalidModelException, RefusedException {
        OpenInputs open = source.model().openInputs();
        InputsFile file = Objects.requireNonNullElseGet(source.instanceInputs(), InputsFile::new);
        List<Problem> problems =
                new ArrayList<>(file.problemsGiven(source.topology().inputs().keySet()));
        file.titles.values().forEach(title -> {
            String input =
                    InputsFile.inputOf(title.text(), source.topology().inputs().keySet());
            if (input != null
                    && file.hasValuesFor(input)
                    && (open == null || !open.names().contains(input))) {
                problems.add(title.problem(
                        "input " + input + " has a fixed value in the model; make that a default, or remove this"));
            }
        });
        Tables tables = Tables.NONE;
        if (open != null) {
            var tabulation = new Tabulation(basis, source.topology(), open, agents);
            tables = tabulation.tabulate(file);
            problems.addAll(tabulation.problems);
        }
        if (!problems.isEmpty()) {
            problems.sort(Comparator.comparing(
                    Problem::position,
                    Comparator.comparing(Position::file)
                            .thenComparingInt(Position::line)
                            .thenComparingInt(Position::column)));
            throw new InvalidModelException(problems);
        }
        return tables;
    }

    private Tables tabulate(InputsFile file) throws RefusedException {
        if (basis.keeps()) {
            inputsByAgent.forEach((agent, read) -> basis.former()
                    .of(agent)
                    .rows()
                    .forEach((name, row) -> {
                        Draft draft = drafts.computeIfAbsent(new Site(agent, name), any -> new Draft());
                        row.values().forEach((input, json) -> draft.values().put(input, Value.fromJson(json)));
                        draft.values().keySet().retainAll(read);
                    }));
        }
        take(file);
        if (drafts.size() > MOST_ROWS) {
            throw new RefusedException("there are inputs for more than 200,000 instances; split the deployment");
        }
        Map<String, Table> tables = new TreeMap<>();
        inputsByAgent.forEach((agent, read) -> {
            Map<String, String> common = new TreeMap<>();
            fallbacksOf(agent).forEach((input, value) -> common.put(input, value.json()));
            tables.put(agent, new Table(List.copyOf(read), common, new TreeMap<>()));
        });
        drafts.forEach((site, draft) -> {
            check(site, draft);
            requireNonNull(tables.get(site.agent())).rows().put(site.name(), rowOf(site, draft));
        });
        checkKnownInstances();
        return new Tables(
                tables,
                Stream.of(
                                padded.isEmpty() ? "" : "leading zeros have been put back in " + some(padded),
                                strangers.isEmpty()
                                        ? ""
                                        : "there are inputs for instances that are not known yet: " + some(strangers))
                        .filter(note -> !note.isEmpty())
                        .collect(joining("; ")));
    }

    private void take(InputsFile file) {
        Map<String, String> columns = columnsOf(file);
        var names = new RowNames(basis.id(), inputsByAgent, known, basis.former(), file);
        var notation = new Notation(
                file.separator,
                columns.keySet().stream()
                        .filter(title -> kindOf(requireNonNull(columns.get(title))) == Kind.FLOAT)
                        .flatMap(title -> file.lines.stream()
                                .flatMap(line -> Stream.ofNullable(line.cells().get(title)))));
        Map<Site, Cell> seen = new HashMap<>();
        for (InputsFile.Line line : inputsByAgent.isEmpty() ? List.<InputsFile.Line>of() : file.lines) {
            Map<String, Cell> cells = new LinkedHashMap<>();
            columns.forEach((title, input) ->
                    cells.computeIfAbsent(input, any -> line.cells().get(title)));
            Site site = siteOf(line.name(), cells, names, seen);
            // The values of a row that is refused are checked all the same.
            Draft draft = site == null ? new Draft() : drafts.computeIfAbsent(site, any -> new Draft());
            cells.keySet().retainAll(site == null ? open.names() : requireNonNull(inputsByAgent.get(site.agent())));
            cells.forEach((input, cell) -> take(input, cell, notation, draft));
        }
    }

    /** The open input of each title. */
    private Map<String, String> columnsOf(InputsFile file) {
        Map<String, String> columns = new LinkedHashMap<>();
        file.titles.forEach((title, cell) -> {
            String input = InputsFile.inputOf(title, inputs.keySet());
            if (input == null || !open.names().contains(input)) {
                return;
            } else if (columns.containsValue(input)) {
                problems.add(cell.problem("another column is input " + input + " too; keep one, and spell it so"));
            } else if (inputsByAgent.values().stream().noneMatch(read -> read.contains(input))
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
                open.conform(input, notation.read(cell, kindOf(input)), refuse)
                        .ifPresent(value -> draft.values().put(input, value));
            }
        } catch (IllegalArgumentException e) {
            refuse.accept(String.valueOf(e.getMessage()));
        }
    }

    /** The model may have changed since the values that are kept were given. */
    private void check(Site site, Draft draft) {
        for (String input : List.copyOf(draft.values().keySet())) {
            if (!draft.cells().containsKey(input)) {
                draft.values()
                        .computeIfPresent(
                                input,
                                (any, kept) -> open.conform(input, kept, fault -> {
                                            problems.add(new Problem(
                                                    placeOf(input),
                                                    site + " keeps a value that no longer fits: " + fault));
                                            draft.refused().add(input);
                                        })
                                        .orElse(null));
            }
        }
        Map<String, Value> values = fallbacksOf(site.agent());
        values.keySet().removeAll(draft.refused());
        values.putAll(draft.values());
        open.tryOut(values).forEach((problem, causes) -> {
            if (requireNonNull(inputsByAgent.get(site.agent())).containsAll(causes)) {
                Optional<Cell> cell = causes.stream()
                        .map(draft.cells()::get)
                        .filter(Objects::nonNull)
                        .findFirst();
                problems.add(
                        cell.isPresent()
                                ? cell.get().problem(problem.message() + "; see " + problem.position())
                                : Collections.disjoint(causes, draft.values().keySet())
                                        ? problem
                                        : new Problem(problem.position(), "on " + site + ", " + problem.message()));
            }
        });
    }

    /** A row that is the same keeps its nonce, and so is not sent again. */
    private Row rowOf(Site site, Draft draft) {
        Map<String, String> json = new TreeMap<>();
        draft.values().forEach((input, value) -> json.put(input, value.json()));
        Row former = basis.former().of(site.agent()).rows().get(site.name());
        Row row = former != null && former.values().equals(json)
                ? former
                : new Row(site.name(), basis.nonces().get(), json);
        if (Json.write(row).length > Row.LARGEST) {
            problems.add(new Problem(
                    draft.cells().values().stream()
                            .map(Cell::position)
                            .findFirst()
                            .orElseGet(() -> placeOf(json.keySet().iterator().next())),
                    "the inputs of " + site + " are over 32 KiB; move large data into artifacts"));
        }
        return row;
    }

    /** Each must have what it needs, and what it falls back on must fit. */
    private void checkKnownInstances() throws RefusedException {
        inputsByAgent.keySet().forEach(agent -> check(new Site(agent, ""), new Draft()));
        Map<String, List<String>> lacking = new TreeMap<>();
        Map<String, Predicate<Inventory.Item>> filters = new HashMap<>();
        for (String selector : uses.values().stream()
                .flatMap(List::stream)
                .flatMap(use -> use.selectors().stream())
                .distinct()
                .toList()) {
            filters.put(selector, Inventory.matching(selector));
        }
        for (Inventory.Item item : basis.known()) {
            Site site = siteOf(item);
            Draft draft = Objects.requireNonNullElseGet(drafts.get(site), Draft::new);
            uses.getOrDefault(site.agent(), List.of()).stream()
                    .filter(use -> open.fallback(use.input()).isEmpty()
                            && !draft.values().containsKey(use.input())
                            && !draft.refused().contains(use.input()))
                    .filter(use -> use.selectors().stream()
                            .allMatch(selector -> !item.facts().isEmpty()
                                    && requireNonNull(filters.get(selector)).test(item)))
                    .map(InstanceReads.Use::input)
                    .distinct()
                    .forEach(input -> {
                        Cell empty = draft.cells().get(input);
                        if (empty != null) {
                            problems.add(empty.problem(site + " has no value for input " + input
                                    + "; give it one here, or give the input a default"));
                        } else {
                            lacking.computeIfAbsent(input, any -> new ArrayList<>())
                                    .add(site.toString());
                        }
                    });
        }
        lacking.forEach((input, sites) -> problems.add(new Problem(
                placeOf(input),
                "input " + input + " has no value for " + some(sites)
                        + "; add a row for each to the instance inputs, or give the input a default")));
    }

    private Map<String, Value> fallbacksOf(String agent) {
        Map<String, Value> values = new HashMap<>();
        requireNonNull(inputsByAgent.get(agent))
                .forEach(input -> open.fallback(input).ifPresent(value -> values.put(input, value)));
        return values;
    }

    private Site siteOf(Inventory.Item item) {
        return new Site(
                basis.id().nameOf(item.instance().address()), item.instance().name());
    }

    private Kind kindOf(String input) {
        return requireNonNull(inputs.get(input)).kind();
    }

    private Position placeOf(String input) {
        return requireNonNull(inputs.get(input)).position();
    }

    private static String some(List<String> names) {
        return names.stream().limit(MOST_NAMED).collect(joining(", "))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }
}
