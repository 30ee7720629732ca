package dev.tutti.planner.unit;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.bid.Lot;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One revision of what one agent is to run. */
public final class Blueprint {
    private final long revision;
    private final Lineage lineage;
    private final Map<String, Unit> units;
    private final List<String> plugins;
    private final Set<String> entangled;
    private final Map<String, String> digests;
    private final Map<String, Set<String>> audiences = new LinkedHashMap<>();
    private final Map<String, String> sources = new HashMap<>();
    private final Map<String, String> remoteNames = new HashMap<>();
    private final Map<String, Set<String>> dependants = new HashMap<>();
    private final Map<List<String>, Parts> released = new HashMap<>();
    private final Map<String, String> constants = new LinkedHashMap<>();
    private final Set<String> peers = new TreeSet<>();
    private final Map<Attribute, String> secrets = new HashMap<>();
    private final Map<Attribute, Value> wanted = new LinkedHashMap<>();
    private final Map<Attribute, String> descriptions = new HashMap<>();
    private Set<String> openInputs = Set.of();
    private Automation automation = Automation.NONE;
    private final List<ConditionalGroup> conditionalGroups;
    private List<String> selectors = List.of();
    private long retireAfter;
    private List<Lot> lots = List.of();
    private @Nullable Window window;

    /** Nothing at all. */
    public Blueprint(long revision, Lineage lineage) {
        this(revision, lineage, Map.of(), List.of(), Set.of(), Map.of());
    }

    private Blueprint(
            long revision,
            Lineage lineage,
            Map<String, Unit> units,
            List<ConditionalGroup> conditionalGroups,
            Set<String> entangled,
            Map<String, String> digests) {
        this.revision = revision;
        this.lineage = lineage;
        this.plugins = Plugins.in(units);
        this.conditionalGroups = conditionalGroups;
        this.units = Plugins.first(plugins, units, conditionalGroups);
        this.entangled = entangled;
        this.digests = digests;
        units.values().stream()
                .flatMap(unit -> Stream.ofNullable(SecretNode.of(unit)))
                .forEach(secret -> secrets.put(secret.attribute(), secret.name()));
        units.values().stream()
                .flatMap(unit -> unit.lane().stream())
                .filter(Step::describesInstance)
                .forEach(step -> step.outputs().forEach((name, attribute) -> descriptions.put(attribute, name)));
    }

    public static Blueprint of(long revision, Lineage lineage, Topology subgraph) {
        Terms terms = Terms.of(subgraph);
        var units = new Units(subgraph, terms.scope(), lineage);
        List<ConditionalGroup> groups =
                subgraph.groups().size() > 1 ? ConditionalGroup.in(subgraph, lineage) : List.of();
        var blueprint = new Blueprint(revision, lineage, units.byId(), groups, terms.entangled(), terms.digests());
        blueprint.automation = Automation.of(subgraph, units, lineage);
        blueprint.openInputs = subgraph.inputs().keySet();
        if (!groups.isEmpty()) {
            blueprint.selectors = ConditionalGroup.selectorsOf(subgraph);
        }
        for (Group group : subgraph.groups().values()) {
            Parameter given = group.properties().get(TuttiTypes.RETIRE_AFTER);
            if (given != null && given.value() instanceof Value.Whole seconds) {
                blueprint.retireAfter = seconds.value();
            }
        }
        blueprint.lots = Terms.lotsOf(subgraph, lineage);
        for (Policy policy : subgraph.policies()) {
            if (blueprint.window == null && policy.type().isA(TuttiTypes.ROLLOUT_POLICY)) {
                blueprint.window = Window.of(policy);
            }
        }
        terms.exchanges().forEach((peer, exchange) -> blueprint.add(peer, exchange, units));
        for (String node : terms.own()) {
            blueprint.wanted.putAll(units.wantedOf(subgraph.node(node)));
        }
        lineage.announcements().forEach((id, agents) -> agents.forEach(agent -> blueprint.send(Signals.up(id), agent)));
        return blueprint;
    }

    private void add(String peer, Exchange exchange, Units all) {
        peers.add(peer);
        for (String node : exchange.awaits()) {
            sources.put(Signals.up(lineage.idOf(node)), peer);
            remoteNames.put(lineage.idOf(node), node + " on " + peer);
            send(Signals.hold(lineage.idOf(node)), peer);
        }
        for (String node : exchange.announces()) {
            send(Signals.up(lineage.idOf(node)), peer);
            send(Signals.standsBy(lineage.idOf(node)), peer);
            dependants
                    .computeIfAbsent(lineage.idOf(node), any -> new TreeSet<>())
                    .add(peer);
        }
        exchange.reads().forEach(slot -> sources.put(all.attribute(slot).signal(), peer));
        exchange.sends().forEach((slot, value) -> {
            String signal = Signals.value(lineage.idOf(slot.entity()), slot);
            send(signal, peer);
            constants.put(signal, value.json());
        });
        exchange.releases().forEach((slot, parts) -> {
            send(all.attribute(slot).signal(), peer);
            send(Signals.standsBy(all.attribute(slot).owner()), peer);
            released.put(List.of(all.attribute(slot).signal(), peer), parts);
            if (!peer.equals(Exchange.OPERATORS) && isFed(all.attribute(slot))) {
                send(Signals.live(all.attribute(slot)), peer);
            }
        });
    }

    private void send(String signal, String peer) {
        peers.add(peer);
        audiences.computeIfAbsent(signal, any -> new TreeSet<>()).add(peer);
    }

    public long revision() {
        return revision;
    }

    public Lineage lineage() {
        return lineage;
    }

    public Map<String, Unit> units() {
        return units;
    }

    /** Whether a feed of one of its own units supplies the attribute. */
    public boolean isFed(Attribute attribute) {
        Unit owner = units.get(attribute.owner());
        return owner != null && owner.isFed(attribute);
    }

    /** The signals that carry the twins of its devices. */
    public List<String> twins() {
        return units.values().stream()
                .flatMap(unit -> Stream.ofNullable(unit.feed()))
                .flatMap(feed -> Stream.ofNullable(feed.outputs().get(TuttiTypes.TWIN)))
                .map(Attribute::signal)
                .toList();
    }

    /** The ids of the units that install plugins. */
    public List<String> plugins() {
        return plugins;
    }

    /** The names of the secrets that it uses, by the attributes that stand for them. */
    public Map<Attribute, String> secrets() {
        return secrets;
    }

    /** See {@link Units#wantedOf}. */
    public Map<Attribute, Value> wanted() {
        return wanted;
    }

    /** The attributes that describe this instance, each with what it says: name, labels or facts. */
    public Map<Attribute, String> descriptions() {
        return descriptions;
    }

    /** The inputs that differ by instance. A step refers to one only if this instance has no value for it. */
    public Set<String> openInputs() {
        return openInputs;
    }

    public Automation automation() {
        return automation;
    }

    /** The groups that have a selector or a count. */
    public List<ConditionalGroup> conditionalGroups() {
        return conditionalGroups;
    }

    /** See {@link ConditionalGroup#selectorsOf}. */
    public List<String> selectors() {
        return selectors;
    }

    /** After how many seconds of silence an instance has left; 0 for never. */
    public long retireAfter() {
        return retireAfter;
    }

    /** The nodes that have needs, or are placed by bids. */
    public List<Lot> lots() {
        return lots;
    }

    /** Null if its workloads may be disturbed at any time. */
    public @Nullable Window window() {
        return window;
    }

    public Set<String> peers() {
        return peers;
    }

    /** JSON of the fixed values that peers are sent, by signal. They wait for no unit. */
    public Map<String, String> constants() {
        return constants;
    }

    /** The peers that get each signal. */
    public Map<String, Set<String>> audiences() {
        return audiences;
    }

    /** What a peer gets of a signal's value: of an attribute, only the parts that it reads. */
    public UnaryOperator<String> releaseOf(String signal, String peer) {
        Parts parts = released.get(List.of(signal, peer));
        return parts == null ? value -> value : json -> ((Value) parts.of(Value.fromJson(json))).json();
    }

    /** The one peer that is believed about a signal; null if the signal arises here. */
    public @Nullable String sourceOf(String signal) {
        return sources.get(signal);
    }

    /** The peers that have something which waits for a unit. */
    public Set<String> dependantsOf(String unit) {
        return dependants.getOrDefault(unit, Set.of());
    }

    public boolean isEntangled(Unit unit) {
        return entangled.contains(unit.name());
    }

    public String digestOf(Artifact artifact) {
        return digests.getOrDefault(artifact.file(), artifact.file());
    }

    /** A unit that is waited for, in the user's words. */
    public String describe(String unit) {
        Unit own = units.get(unit);
        return own != null ? own.name() : remoteNames.getOrDefault(unit, unit);
    }

    public String describe(Attribute attribute) {
        String peer = sourceOf(attribute.signal());
        return attribute.slot() + (peer == null ? "" : " from " + peer);
    }
}
