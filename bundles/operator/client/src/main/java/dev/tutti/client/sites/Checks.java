package dev.tutti.client.sites;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Inventory;
import dev.tutti.planner.split.InstanceReads;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Holds each instance's values, taken together, to the model. */
record Checks(Tabulation.Basis basis, Readers readers, Map<Site, Draft> drafts, Set<Problem> problems) {

    /** The model may have changed since the values that are kept were given. */
    void check(Site site, Draft draft) {
        for (String input : List.copyOf(draft.values().keySet())) {
            if (!draft.cells().containsKey(input)) {
                draft.values()
                        .computeIfPresent(
                                input,
                                (any, kept) -> readers.open()
                                        .conform(input, kept, fault -> {
                                            problems.add(new Problem(
                                                    readers.placeOf(input),
                                                    site + " keeps a value that no longer fits: " + fault));
                                            draft.refused().add(input);
                                        })
                                        .orElse(null));
            }
        }
        Map<String, Value> values = readers.fallbacksOf(site.agent());
        values.keySet().removeAll(draft.refused());
        values.putAll(draft.values());
        readers.open().tryOut(values).forEach((problem, causes) -> {
            if (readers.inputsOf(site.agent()).containsAll(causes)) {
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

    /** Each must have what it needs, and what it falls back on must fit. */
    void checkKnownInstances() throws RefusedException {
        readers.inputsByAgent().keySet().forEach(agent -> check(new Site(agent, ""), new Draft()));
        Map<String, List<String>> lacking = new TreeMap<>();
        Map<String, Predicate<Inventory.Item>> filters = new HashMap<>();
        for (String selector : readers.uses().values().stream()
                .flatMap(List::stream)
                .flatMap(use -> use.selectors().stream())
                .distinct()
                .toList()) {
            filters.put(selector, Inventory.matching(selector));
        }
        for (Inventory.Item item : basis.known()) {
            Site site = Site.of(item, basis.id());
            Draft draft = Objects.requireNonNullElseGet(drafts.get(site), Draft::new);
            readers.uses().getOrDefault(site.agent(), List.of()).stream()
                    .filter(use -> readers.open().fallback(use.input()).isEmpty()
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
                readers.placeOf(input),
                "input " + input + " has no value for " + Site.some(sites)
                        + "; add a row for each to the instance inputs, or give the input a default")));
    }

    /** A gateway that finds a row only under its name with other leading zeros takes no default, and would wait. */
    void checkNamesakes() {
        Map<Site, Site> plain = new HashMap<>();
        drafts.keySet().forEach(site -> plain.put(site.withoutZeros(), site));
        for (Inventory.Item item : basis.known()) {
            Site site = Site.of(item, basis.id());
            Site namesake = plain.get(site.withoutZeros());
            if (namesake != null && !drafts.containsKey(site)) {
                problems.add(new Problem(
                        readers.placeOf(
                                readers.inputsOf(site.agent()).iterator().next()),
                        site + " would wait, since the row of " + namesake
                                + " may be meant for it; give it a row too, which may be empty"));
            }
        }
    }
}
