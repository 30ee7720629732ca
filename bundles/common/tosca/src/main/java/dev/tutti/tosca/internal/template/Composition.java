package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Workflow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes one flat topology of a service template and of all those that take the place of its nodes (TOSCA 2.0 section 15). */
public final class Composition {
    private static final int MAX_DEPTH = 16;

    private final Scope top;
    private final Catalogue catalogue;
    private final List<Scope> scopes = new ArrayList<>();
    private final List<Substitution> substitutions = new ArrayList<>();

    public Composition(Blueprint blueprint, InputValues inputs, Catalogue catalogue) {
        this.top = new Scope(blueprint, inputs, new Registry(), null);
        this.catalogue = catalogue;
    }

    /** Only sound if no problem has been recorded. */
    public Topology topology() throws IOException {
        new Population(top).create(Map.of());
        new Linker(top).link(Map.of());
        scopes.add(top);
        for (int i = 0; i < scopes.size(); i++) {
            for (Entity node : scopes.get(i).graph.nodes.values()) {
                substitute(node);
            }
        }
        if (top.registry.isFull()) {
            catalogue.report();
            return Topology.NOTHING;
        }
        List<Assembly> assemblies = scopes.stream().map(Assembly::new).toList();
        List<Topology> parts = assemblies.stream().map(Assembly::topology).toList();
        Topology topology = substitutions.isEmpty() ? parts.get(0) : merge(parts);
        Cycles cycles = new Cycles(topology, top.blueprint.template().source().problems());
        assemblies.forEach(assembly -> assembly.values().forEach(cycles::check));
        scopes.forEach(scope -> scope.blueprint.clauses().finish(topology));
        catalogue.report();
        return topology;
    }

    /** Those of all the service templates that have a part in the topology. */
    public List<Clauses> clauses() {
        return scopes.stream()
                .map(scope -> scope.blueprint.clauses())
                .distinct()
                .toList();
    }

    private void substitute(Entity node) throws IOException {
        List<Directive> directives = node.template().directives();
        boolean asked = directives.indexOf(Directive.SUBSTITUTE) == 0;
        if (top.registry.isFull() || !(asked || (directives.isEmpty() && isAbstract(node)))) {
            return;
        }
        boolean undecided = false;
        for (Blueprint blueprint : catalogue.templatesFor(node, asked)) {
            Mappings mappings = requireNonNull(blueprint.mappings());
            // With no filter to end it, a template within itself would go on for ever.
            boolean endless = !mappings.section().has("substitution_filter")
                    && node.scope
                            .outwards()
                            .anyMatch(each -> each.blueprint
                                    .template()
                                    .position()
                                    .equals(blueprint.template().position()));
            EarlyValues.Verdict verdict = endless ? EarlyValues.Verdict.NO : Substitution.fits(mappings, node);
            undecided |= verdict == EarlyValues.Verdict.UNKNOWN;
            if (verdict == EarlyValues.Verdict.YES && !undecided) {
                if (top.registry.admits(
                        node.scope.outwards().count() <= MAX_DEPTH,
                        node.at(),
                        "substitutions are nested more than " + MAX_DEPTH + " deep here; flatten them")) {
                    catalogue.use(blueprint);
                    substitutions.add(Substitution.of(node, blueprint));
                    scopes.add(requireNonNull(node.inner));
                }
                return;
            }
        }
        // Section 7.2.1: the next directive is tried.
        if (undecided) {
            node.at()
                    .cannotRun(
                            "it cannot be told before anything runs which template substitutes this node; filter on properties only");
        } else if (asked && directives.size() == 1) {
            catalogue.explain(node);
            node.at()
                    .cannotRun(
                            "no template fits to substitute this " + node.type
                                    + "; put one with substitution_mappings for it in the model's folder, or check its substitution_filter");
        } else if (asked) {
            node.selected = directives.get(1) == Directive.SELECT;
        }
    }

    /** Simple Profile 1.0 to 1.2, section 2.10: no directive is needed for a node that nothing implements. */
    private static boolean isAbstract(Entity node) {
        return !node.at().isTosca2()
                && !node.scope
                        .blueprint
                        .library()
                        .main()
                        .get("tosca_definitions_version")
                        .text()
                        .endsWith("3")
                && node.artifacts.isEmpty()
                && node.interfaces.values().stream()
                        .flatMap(each -> each.operations().values().stream())
                        .allMatch(operation -> operation.primary() == null);
    }

    private Topology merge(List<Topology> parts) {
        Map<String, Node> nodes = new LinkedHashMap<>();
        Map<String, Relationship> relationships = new LinkedHashMap<>();
        Map<String, Group> groups = new LinkedHashMap<>();
        Map<String, Workflow> workflows = new LinkedHashMap<>();
        List<Policy> policies = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Topology part = parts.get(i);
            nodes.putAll(part.nodes());
            relationships.putAll(part.relationships());
            policies.addAll(part.policies());
            part.groups().forEach((name, group) -> putNew(groups, name, group, group.position()));
            part.workflows().forEach((name, workflow) -> putNew(workflows, name, workflow, workflow.position()));
            if (i > 0) {
                Substitution substitution = substitutions.get(i - 1);
                substitution.passOutputs(part.outputs());
                substitution
                        .operations(part.workflows())
                        .forEach(each -> putNew(workflows, each.name(), each, each.position()));
            }
        }
        new Stitching(nodes, relationships)
                .stitch(
                        substitutions,
                        scopes.stream()
                                .flatMap(scope -> scope.graph.links.stream())
                                .toList());
        Topology topology = new Topology(
                parts.get(0).inputs(),
                Collections.unmodifiableMap(nodes),
                Collections.unmodifiableMap(relationships),
                Collections.unmodifiableMap(groups),
                List.copyOf(policies),
                parts.get(0).outputs(),
                Collections.unmodifiableMap(workflows));
        new Lineages(problems()).check(topology);
        substitutions.forEach(new MappedLifecycle(topology)::check);
        return topology;
    }

    private <T> void putNew(Map<String, T> all, String name, T value, Position position) {
        if (all.put(name, value) != null) {
            problems().addObstacle(position, "with substitution, another is called " + name + " too; rename one");
        }
    }

    private Problems problems() {
        return top.blueprint.template().source().problems();
    }
}
