package dev.tutti.client.sites;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Inventory;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.split.Placement;
import dev.tutti.protocol.document.Row;
import dev.tutti.storage.Json;
import dev.tutti.tosca.OpenInputs;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Makes a revision's tables from the user's file and those of the revision before, and finds all that is wrong with them. */
public final class Tabulation {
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

    private final Basis basis;
    private final Readers readers;
    private final Map<Site, Draft> drafts = new LinkedHashMap<>();
    private final Set<Problem> problems = new LinkedHashSet<>();

    private Tabulation(Basis basis, Readers readers) {
        this.basis = basis;
        this.readers = readers;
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
            var tabulation = new Tabulation(basis, Readers.in(source.topology(), open, agents));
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
            readers.inputsByAgent()
                    .forEach((agent, read) -> basis.former().of(agent).rows().forEach((name, row) -> {
                        Draft draft = drafts.computeIfAbsent(new Site(agent, name), any -> new Draft());
                        row.values().forEach((input, json) -> draft.values().put(input, Value.fromJson(json)));
                        draft.values().keySet().retainAll(read);
                    }));
        }
        var transcript = new Transcript(basis, readers, drafts, problems);
        transcript.take(file);
        if (drafts.size() > MOST_ROWS) {
            throw new RefusedException("there are inputs for more than 200,000 instances; split the deployment");
        }
        Map<String, Table> tables = new TreeMap<>();
        readers.inputsByAgent().forEach((agent, read) -> {
            Map<String, String> common = new TreeMap<>();
            readers.fallbacksOf(agent).forEach((input, value) -> common.put(input, value.json()));
            tables.put(agent, new Table(List.copyOf(read), common, new TreeMap<>()));
        });
        var checks = new Checks(basis, readers, drafts, problems);
        drafts.forEach((site, draft) -> {
            checks.check(site, draft);
            requireNonNull(tables.get(site.agent())).rows().put(site.name(), rowOf(site, draft));
        });
        checks.checkKnownInstances();
        if (problems.isEmpty()) {
            checks.checkNamesakes();
        }
        return new Tables(tables, transcript.caveat());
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
                            .orElseGet(() ->
                                    readers.placeOf(json.keySet().iterator().next())),
                    "the inputs of " + site + " are over 32 KiB; move large data into artifacts"));
        }
        return row;
    }
}
