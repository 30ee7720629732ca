package dev.tutti.planner.unit;

import dev.tutti.planner.Care;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The units of a topology. The operator builds them for the whole model, and each agent again for its subgraph. */
public final class Units {
    private final Topology topology;
    private final Scope scope;
    private final Lineage lineage;
    private final Naming naming;
    private final Expansion expansion;
    private final UndeclaredOutputs undeclared;
    private final Set<Problem> problems = new LinkedHashSet<>();
    private final Map<Slot, Attribute> attributes = new HashMap<>();
    private final Map<String, Unit> byId = new LinkedHashMap<>();

    public Units(Topology topology, Scope scope, Lineage lineage) {
        this.topology = topology;
        this.scope = scope;
        this.lineage = lineage;
        naming = new Naming(topology, lineage);
        List<Draft> drafts = Weaving.of(topology, scope, naming);
        Set<Slot> dynamic = new HashSet<>(scope.remoteAttributes());
        drafts.forEach(draft -> draft.entries.forEach(
                entry -> dynamic.addAll(entry.operation().outputs().values())));
        undeclared = new UndeclaredOutputs(topology, drafts, dynamic);
        dynamic.addAll(undeclared.all());
        expansion = new Expansion(topology, dynamic::contains, problems);

        var hosts = new Hosts(topology);
        Map<String, Care> care = Care.of(topology);
        for (Draft draft : drafts) {
            byId.put(draft.id, unit(draft, hosts, care.getOrDefault(draft.node, Care.DEFAULT)));
        }
    }

    /** Those of a whole model with no past, to find out what its values are made of. */
    public static Units ofAll(Topology model) {
        return new Units(
                model,
                new Scope(model.nodes().keySet(), Set.of(), Set.of(), Set.of(), Map.of()),
                Lineage.of("", Map.of()));
    }

    public Map<String, Unit> byId() {
        return byId;
    }

    public Expansion expansion() {
        return expansion;
    }

    /** What could not be worked out so far. */
    public Set<Problem> problems() {
        return problems;
    }

    /** Whether nothing but a playbook's undeclared output can set this attribute. */
    public boolean isUndeclared(Slot slot) {
        return undeclared.all().contains(slot);
    }

    /** The values of a node's properties whose attributes of the same name an operation sets, by attribute. */
    public Map<Attribute, Value> wantedOf(Node node) {
        Map<Attribute, Value> all = new LinkedHashMap<>();
        // What is wanted of a device is not for the model alone to say.
        for (String name : node.type().isA(TuttiTypes.DEVICE)
                ? Set.<String>of()
                : node.values().properties().keySet()) {
            var slot = new Slot(Slot.Owner.NODE, node.name(), "", true, name);
            if (expansion.isDynamic(slot)
                    && !isUndeclared(slot)
                    && expansion.valueOf(new Slot(Slot.Owner.NODE, node.name(), "", false, name))
                            instanceof Value wanted) {
                all.put(attribute(slot), wanted);
            }
        }
        return all;
    }

    public Attribute attribute(Slot slot) {
        return attributes.computeIfAbsent(slot, this::describe);
    }

    private Attribute describe(Slot slot) {
        boolean ofNode = slot.owner() != Slot.Owner.RELATIONSHIP;
        String owner = ofNode ? naming.id(slot.entity()) : naming.id(topology.relationship(slot.entity()));
        String lasting =
                ofNode ? naming.firstName(slot.entity()) : naming.firstName(topology.relationship(slot.entity()));
        String within = "/" + slot.capability() + "/" + slot.name();
        Parameter parameter = topology.parameter(slot);
        Expression initial = expansion.valueOf(slot);
        if (!Expansion.reads(initial).isEmpty()) {
            problems.add(new Problem(
                    parameter.position(),
                    "an operation sets " + slot + ", so it cannot start from another attribute that one sets;"
                            + " give it a fixed value, or none"));
        }
        Value value = initial instanceof Value fixed ? fixed : Value.NULL;
        return new Attribute(slot, Signals.value(owner, slot), lasting + within, owner, parameter.kind(), value);
    }

    private Unit unit(Draft draft, Hosts hosts, Care care) {
        var folder = new WorkFolder(topology.node(draft.node));
        List<Step> lane = new ArrayList<>();
        Map<Phase, Step> others = new EnumMap<>(Phase.class);
        Map<String, Step> calls = new TreeMap<>();
        Map<Attribute, Integer> sets = new LinkedHashMap<>();
        Set<Attribute> reads = new LinkedHashSet<>();
        for (Draft.Entry entry : draft.entries) {
            Step step = step(entry, folder.seenBy(entry.operation()), !entry.ofNode() && draft.ends.size() == 1);
            if (step.phase().compareTo(Phase.CHECK) < 0) {
                lane.add(step);
                settledBy(step).forEach(output -> sets.put(output, lane.size()));
            } else {
                if (step.phase().compareTo(Phase.CALL) >= 0) {
                    calls.put(step.title(), step);
                } else {
                    others.put(step.phase(), step);
                }
                int settled = step.phase() == Phase.CHECK ? lane.size() + 1 : 0;
                settledBy(step).forEach(output -> sets.merge(output, settled, Math::max));
            }
            // A property has to be at hand for whichever operation runs later.
            for (Attribute read : step.reads().values()) {
                if (step.phase().compareTo(Phase.STOP) < 0 || Attribute.carriesProperty(read.slot())) {
                    reads.add(read);
                }
            }
        }
        reads.removeAll(sets.keySet());
        return new Unit(
                draft.id,
                draft.name,
                draft.node,
                naming.id(draft.node),
                draft.ends,
                naming.firstName(hosts.rootOf(draft.node)),
                List.copyOf(draft.awaits),
                List.copyOf(lane),
                others,
                kept(calls),
                List.copyOf(reads),
                kept(sets),
                care,
                draft.position);
    }

    /** Readers of an attribute that some operation maps do not wait for each later playbook that might change it. */
    private List<Attribute> settledBy(Step step) {
        return step.outputs().isEmpty()
                ? List.of()
                : step.outputs().values().stream()
                        .filter(output -> isUndeclared(output.slot())
                                || step.operation().outputs().containsValue(output.slot()))
                        .toList();
    }

    private Step step(Draft.Entry entry, WorkFolder folder, boolean woven) {
        Operation written = entry.operation();
        Map<String, Expression> inputs = new TreeMap<>();
        written.inputs().forEach((name, input) -> inputs.put(name, expansion.expand(input, written.position())));
        inputs.values().removeIf(Value.NULL::equals);
        Map<Slot, Attribute> reads = new LinkedHashMap<>();
        for (Expression input : inputs.values()) {
            Expansion.reads(input).forEach(read -> reads.put(read.slot(), attribute(read.slot())));
        }
        Map<String, Attribute> outputs = new TreeMap<>();
        written.outputs().forEach((name, slot) -> outputs.put(name, attribute(slot)));
        Map<String, Artifact> files = folder.filesFor(entry, inputs);
        inputs.replaceAll((name, input) -> expansion.substitute(input, written.position(), folder::named));

        var fingerprint = new Fingerprint().add(entry.key()).add(digest(written.primary()));
        fingerprint.add(TuttiTypes.typeOf(written.primary()).name());
        files.forEach((place, file) -> fingerprint.add("file").add(place).add(digest(file)));
        for (Artifact file : written.dependencies()) {
            if (Companion.is(file)) {
                fingerprint.add("companion").add(file.file()).add(digest(file));
            }
        }
        inputs.forEach((name, input) -> fingerprint.add("input").add(name).add(input, this::attribute));
        outputs.forEach((name, output) -> fingerprint
                .add("output")
                .add(name)
                .add(output.name())
                .add(output.kind())
                .add(output.initial().json()));

        // These come after the fingerprint: an attribute that a type gains is no reason to run anything again.
        undeclared.of(entry).forEach(slot -> outputs.put(slot.name(), attribute(slot)));
        return new Step(
                entry.title(),
                entry.phase(),
                woven,
                lineage.fingerprintFor(fingerprint.finish()),
                new Operation(
                        written.primary(),
                        written.dependencies(),
                        written.timeout(),
                        kept(inputs),
                        kept(written.outputs()),
                        written.host(),
                        written.position()),
                kept(files),
                folder.places(),
                kept(reads),
                kept(outputs));
    }

    /** An agent keeps every step, and most of their maps have one entry or none. */
    private static <K, V> Map<K, V> kept(Map<K, V> map) {
        return map.isEmpty() ? Map.of() : map.size() == 1 ? Map.copyOf(map) : map;
    }

    private String digest(Artifact artifact) {
        return scope.digests().getOrDefault(artifact.file(), artifact.file());
    }
}
