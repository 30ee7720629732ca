package dev.tutti.client.catalogue;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.model.Published;
import dev.tutti.client.model.Source;
import dev.tutti.client.policy.Gate;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.policy.Scene;
import dev.tutti.planner.unit.Lifecycle;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the nodes that are of published types, unchanged. A model's word counts for nothing here, since anyone can
 * give a type any name: each node is made again from the published files, and compared.
 */
public record Provenance(String organisation, Listings listings, Published published, List<Path> plugins)
        implements Gate.Origins {
    /** The profiles that a node may be of. */
    public interface Listings {
        List<Listing> all() throws IOException, InterruptedException;
    }

    /** A stand-in runs nothing but the agent's own code. */
    private static final Resident.Origin BUILT_IN = new Resident.Origin("", "", true);

    @Override
    public Map<String, Resident.Origin> in(Scene scene) throws IOException, InterruptedException {
        Collection<Node> nodes = scene.topology().nodes().values();
        Set<String> namespaces = nodes.stream()
                .map(node -> node.type().name())
                .map(type -> type.substring(0, type.lastIndexOf(':') + 1))
                .collect(Collectors.toCollection(TreeSet::new));
        Map<String, Resident.Origin> origins = new HashMap<>();
        for (Listing listing : candidates()) {
            ProfileName name = listing.name();
            var origin = new Resident.Origin(name.family(), name.version(), isOwn(listing));
            for (String namespace : namespaces) {
                var twin = new Twin(scene, listing, namespace);
                if (nodes.stream()
                        .anyMatch(node ->
                                twin.covers(node) && !scene.isStandIn(node) && !origins.containsKey(node.name()))) {
                    matches(twin).forEach(node -> origins.putIfAbsent(node, origin));
                }
            }
        }
        nodes.stream().filter(scene::isStandIn).forEach(node -> origins.put(node.name(), BUILT_IN));
        Set<String> spoiled = spoiled(scene, origins.keySet());
        while (origins.keySet().removeAll(spoiled)) {
            spoiled = spoiled(scene, origins.keySet());
        }
        return origins;
    }

    /** The organisation's own first, and of each profile the newest. A later copy must not lend its name to the original's nodes. */
    private List<Listing> candidates() throws IOException, InterruptedException {
        List<Listing> all = listings.all();
        Map<String, Long> since =
                all.stream().collect(Collectors.toMap(each -> each.name().family(), Listing::epochSecond, Math::min));
        return all.stream()
                .sorted(Comparator.comparing(this::isOwn)
                        .thenComparing(
                                each -> requireNonNull(since.get(each.name().family())), Comparator.reverseOrder())
                        .thenComparing(Listing::name, ProfileName.ORDER)
                        .reversed())
                .toList();
    }

    private boolean isOwn(Listing listing) {
        return listing.name().organisation().equals(organisation);
    }

    private List<String> matches(Twin twin) throws IOException {
        Path folder = Files.createTempDirectory("tutti-twin");
        try (Source twins = read(twin.lines(), folder.resolve("twin.yaml"))) {
            var likeness = new Likeness(twin, twins);
            return twin.scene().own().stream()
                    .map(twin.scene().topology()::node)
                    .filter(node -> twin.covers(node) && likeness.holdsFor(node))
                    .map(Node::name)
                    .toList();
        } catch (InvalidModelException notOfThatVersion) {

            return List.of();
        } finally {
            Disk.REAL.delete(folder);
        }
    }

    /** A property that the type fixes cannot be given. Left out, it is still compared with what the type makes it. */
    private Source read(List<String> lines, Path file) throws IOException, InvalidModelException {
        try {
            return Source.read(Files.write(file, lines), plugins, published, Inputs.NONE);
        } catch (InvalidModelException e) {
            e.problems().stream()
                    .map(Problem::position)
                    .filter(at -> at.file().equals(file.toString()) && at.line() <= lines.size())
                    .map(at -> at.line() - 1)
                    .filter(line -> lines.get(line).startsWith(Twin.PROPERTY))
                    .toList()
                    .forEach(line -> lines.set(line, ""));
            return Source.read(Files.write(file, lines), plugins, published, Inputs.NONE);
        }
    }

    /** The nodes that the rest of the model has a hand in, and those that read the values of one that is not sound. */
    private static Set<String> spoiled(Scene scene, Set<String> sound) {
        Topology model = scene.topology();
        Set<String> spoiled = new HashSet<>();
        Consumer<Map<String, Interface>> writer = interfaces -> operationsIn(interfaces)
                .forEach(operation -> operation.outputs().values().forEach(slot -> spoiled.add(slot.entity())));
        model.nodes().values().stream()
                .filter(node -> !sound.contains(node.name()))
                .forEach(node -> writer.accept(node.interfaces()));
        for (Relationship each : model.relationships().values()) {
            if (!sound.contains(each.source())) {
                writer.accept(each.interfaces());
                if (each.interfaces().values().stream()
                        .flatMap(operations -> operations.operations().keySet().stream())
                        .anyMatch(Lifecycle::runsAtTarget)) {
                    spoiled.add(each.target());
                }
            } else if (!sound.contains(each.target()) && Twin.readsThrough(model.node(each.source()), each)) {
                spoiled.add(each.source());
            }
        }
        // A trigger calls operations with inputs of its own.
        if (model.policies().stream().anyMatch(policy -> !policy.triggers().isEmpty())) {
            model.workflows()
                    .values()
                    .forEach(workflow -> workflow.steps().values().forEach(step -> {
                        spoiled.add(step.node());
                        scene.outgoing(step.node()).stream()
                                .filter(each -> each.name().equals(step.relationship()))
                                .forEach(each -> spoiled.add(each.target()));
                    }));
        }
        return spoiled;
    }

    static Stream<Operation> operationsIn(Map<String, Interface> interfaces) {
        return interfaces.values().stream().flatMap(each -> each.operations().values().stream());
    }
}
