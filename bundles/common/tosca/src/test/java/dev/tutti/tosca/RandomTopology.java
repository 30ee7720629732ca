package dev.tutti.tosca;

import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Trigger;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import dev.tutti.tosca.model.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Builds topologies as a planner might, from awkward names and values. */
final class RandomTopology {
    private static final Position NOWHERE = new Position("", 0, 0);
    private static final List<String> NAMES = List.of(
            "a",
            "b",
            "a.b",
            "type",
            "value",
            "$x",
            "$$x",
            "007",
            "no",
            "é 😀",
            "<<",
            "get_input",
            "HOST",
            "tosca_name",
            "x:y");
    private static final List<String> TEXTS = List.of(
            "",
            " ",
            "$",
            "$value",
            "1.0",
            "0x1F",
            "null",
            "True",
            "~",
            "a: b #c",
            "- x",
            "\n",
            "'\"\\",
            "x".repeat(2000));

    private final Random random;
    private final List<Slot> slots = new ArrayList<>();

    RandomTopology(long seed) {
        random = new Random(seed);
    }

    Topology build() {
        Map<String, Node> nodes = new LinkedHashMap<>();
        for (String name : names(5)) {
            Map<String, Capability> capabilities = new LinkedHashMap<>();
            for (String capability :
                    Stream.concat(Stream.of("feature"), names(2).stream()).toList()) {
                capabilities.put(capability, new Capability(type(), values(Slot.Owner.CAPABILITY, name, capability)));
            }
            nodes.put(
                    name,
                    new Node(
                            name,
                            type(),
                            values(Slot.Owner.NODE, name, ""),
                            capabilities,
                            some(this::anInterface),
                            some(this::artifact),
                            null,
                            NOWHERE));
        }
        List<String> all = List.copyOf(nodes.keySet());
        Map<String, Relationship> relationships = new LinkedHashMap<>();
        for (int i = 0; i < 2 * all.size(); i++) {
            String source = pick(all);
            String requirement = pick(NAMES.subList(0, 6));
            Node target = nodes.get(pick(all));
            String name = source + "." + requirement + pick(List.of("", "", ".2", ".3", " named"));
            relationships.computeIfAbsent(
                    name,
                    free -> new Relationship(
                            name,
                            type(),
                            source,
                            requirement,
                            target.name(),
                            pick(List.copyOf(target.capabilities().keySet())),
                            values(Slot.Owner.RELATIONSHIP, name, ""),
                            some(this::anInterface),
                            NOWHERE));
        }
        Map<String, Workflow> workflows = new LinkedHashMap<>();
        for (String name : all.isEmpty() ? List.<String>of() : names(2)) {
            workflows.put(
                    name, workflow(name, nodes, List.copyOf(relationships.values()), List.copyOf(workflows.keySet())));
        }
        return new Topology(
                Map.of("open", new Parameter(pick(List.of(Kind.values())), Value.NULL, NOWHERE)),
                nodes,
                relationships,
                Map.of("$g", new Group("$g", type(), all, some(this::parameter), NOWHERE)),
                List.of(
                        new Policy("p", type(), List.of("$g"), some(this::parameter), List.of(), NOWHERE),
                        new Policy(
                                "p",
                                type(),
                                all,
                                some(this::parameter),
                                triggers(List.copyOf(workflows.keySet())),
                                NOWHERE)),
                some(this::parameter),
                workflows);
    }

    /** Steps lead only to earlier ones, and so do inlines. */
    private Workflow workflow(
            String name, Map<String, Node> nodes, List<Relationship> relationships, List<String> earlier) {
        Map<String, Workflow.Step> steps = new LinkedHashMap<>();
        for (String step : names(3)) {
            Relationship link = pick(relationships);
            boolean ofNode = random.nextBoolean();
            List<Workflow.Activity> activities = new ArrayList<>();
            (ofNode ? nodes.get(link.source()).interfaces() : link.interfaces())
                    .forEach((owner, each) -> each.members(false).keySet().stream()
                            .filter(operation -> !operation.contains("."))
                            .forEach(operation -> activities.add(new Workflow.Activity(
                                    Workflow.Verb.CALL_OPERATION,
                                    owner + "." + operation,
                                    some(() -> expression(1))))));
            activities.add(new Workflow.Activity(Workflow.Verb.SET_STATE, "started", Map.of()));
            activities.add(
                    earlier.isEmpty()
                            ? new Workflow.Activity(Workflow.Verb.DELEGATE, "deploy", Map.of())
                            : new Workflow.Activity(Workflow.Verb.INLINE, pick(earlier), Map.of()));
            List<String> before = List.copyOf(steps.keySet());
            int cut = random.nextInt(before.size() + 1);
            steps.put(
                    step,
                    new Workflow.Step(
                            link.source(),
                            ofNode ? "" : link.name(),
                            condition(),
                            activities,
                            before.subList(0, cut),
                            before.subList(cut, before.size()),
                            NOWHERE));
        }
        Map<String, Parameter> inputs = Map.of(
                "$needed", new Parameter(Kind.INTEGER, Value.NULL, NOWHERE),
                "007", new Parameter(Kind.STRING, new Value.Text(text()), NOWHERE));
        return new Workflow(
                name, inputs, Set.of("$needed"), Map.of(), condition(), steps, some(() -> expression(1)), NOWHERE);
    }

    private List<Trigger> triggers(List<String> workflows) {
        List<Slot> counts = slots.stream()
                .filter(slot -> slot.attribute() && slot.owner() == Slot.Owner.NODE)
                .toList();
        return (counts.isEmpty() || workflows.isEmpty() ? List.<String>of() : names(2))
                .stream()
                        .map(name -> new Trigger(name, pick(counts), condition(), pick(workflows), NOWHERE))
                        .toList();
    }

    private Expression condition() {
        Expression version = new Expression.Call("as.version", List.of(reference()));
        return random.nextBoolean()
                ? Workflow.ALWAYS
                : new Expression.Call("less_than", List.of(version, new Value.Text(text())));
    }

    /** Values read only the slots made before them, so there is no cycle. */
    private Values values(Slot.Owner owner, String entity, String capability) {
        Values values = new Values(some(this::parameter), some(this::parameter));
        values.properties().keySet().forEach(name -> slots.add(new Slot(owner, entity, capability, false, name)));
        values.attributes().keySet().forEach(name -> slots.add(new Slot(owner, entity, capability, true, name)));
        return values;
    }

    private Interface anInterface() {
        List<Slot> attributes = slots.stream().filter(Slot::attribute).toList();
        Map<String, Operation> operations = some(() -> operation(attributes));
        // Interfaces of one type must agree on which names are notifications.
        if (random.nextBoolean()) {
            operations.put("heard", operation(attributes));
        }
        if (!attributes.isEmpty() && random.nextBoolean()) {
            Artifact none = new Artifact(null, "", NOWHERE);
            operations.put(
                    "$told",
                    new Operation(none, List.of(), null, Map.of(), Map.of(pick(NAMES), pick(attributes)), NOWHERE));
        }
        return new Interface(type(), Map.of(), Set.of("heard", "$told")).with(operations);
    }

    private Operation operation(List<Slot> attributes) {
        return new Operation(
                artifact(),
                List.copyOf(some(this::artifact).values()),
                random.nextBoolean() ? null : Duration.ofMillis(1 + random.nextInt(100_000)),
                some(() -> expression(2)),
                attributes.isEmpty() ? Map.of() : some(() -> pick(attributes)),
                NOWHERE);
    }

    private Artifact artifact() {
        return new Artifact(
                random.nextBoolean() ? null : type(),
                pick(NAMES) + pick(List.of("", "/run.sh")),
                null,
                null,
                random.nextInt(4) == 0 ? "etc/" + pick(NAMES) : "",
                NOWHERE);
    }

    private Type type() {
        return pick(List.of(Type.of("Base"), Type.of("ns:Leaf", "Base"), Type.of("Base.1", "Base"), Type.of("$Lone")));
    }

    private Parameter parameter() {
        Expression value = expression(2);
        Kind kind = value instanceof Value constant
                ? Kind.of(constant)
                : value instanceof Expression.ListOf ? Kind.LIST : Kind.MAP;
        return new Parameter(
                (value instanceof Value.Null && random.nextBoolean()) ? Kind.STRING : kind, value, NOWHERE);
    }

    private Expression expression(int depth) {
        return switch (random.nextInt(depth == 0 ? 7 : 10)) {
            case 0 -> Value.NULL;
            case 1 -> new Value.Whole(random.nextLong());
            case 2 ->
                new Value.Decimal(
                        pick(List.of(1.0, -0.0, 1e300, Double.NaN, Double.NEGATIVE_INFINITY, random.nextDouble())));
            case 3 -> new Value.Bool(random.nextBoolean());
            case 4, 5 -> new Value.Text(text());
            case 6 -> reference();
            case 7 ->
                Expression.list(List.copyOf(some(() -> expression(depth - 1)).values()));
            case 8 ->
                Expression.map(
                        random.nextBoolean() ? some(() -> expression(depth - 1)) : Map.of(text(), expression(0)));
            default -> new Expression.Call("concat", List.of(reference(), new Value.Text(text())));
        };
    }

    private Reference reference() {
        List<Value> path = pick(List.of(List.of(), List.of(new Value.Whole(0)), List.of(new Value.Text(pick(NAMES)))));
        return (slots.isEmpty() || random.nextInt(4) == 0)
                ? new Reference.Input("open", path, NOWHERE)
                : new Reference.Read(pick(slots), path, NOWHERE);
    }

    private String text() {
        StringBuilder text = new StringBuilder(pick(TEXTS));
        for (int i = random.nextInt(3); i > 0; i--) {
            text.appendCodePoint(pick(List.of(
                    random.nextInt(0x100),
                    // Half of a surrogate pair is no character.
                    random.nextInt(Character.MIN_SURROGATE),
                    0xE000 + random.nextInt(0x2000),
                    0x10000 + random.nextInt(0x100000),
                    0x85,
                    0xA0,
                    0x2028,
                    0x2029,
                    0xFEFF)));
        }
        return text.toString();
    }

    private <T> Map<String, T> some(Supplier<T> maker) {
        Map<String, T> map = new LinkedHashMap<>();
        names(2).forEach(name -> map.put(name, maker.get()));
        return map;
    }

    private List<String> names(int most) {
        return Stream.generate(() -> pick(NAMES))
                .limit(random.nextInt(most + 1))
                .distinct()
                .toList();
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
