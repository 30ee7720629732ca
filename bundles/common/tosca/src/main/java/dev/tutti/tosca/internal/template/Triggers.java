package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Trigger;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a policy's triggers (TOSCA 2.0 section 16.5; Simple Profile 1.3 section 3.6.22). Each node that can raise the
 * event gets a trigger of its own, and each action becomes a workflow.
 */
record Triggers(
        Artifacts artifacts,
        Graph graph,
        Element template,
        Function<@Nullable Entity, Resolver> resolvers,
        Map<String, Workflow> workflows) {
    private static final List<String> OVER_TIME = List.of("schedule", "period", "evaluations", "method");

    List<Trigger> of(Element policy, TypeDefinition type) {
        Map<String, Element> written = new LinkedHashMap<>();
        policy.get("triggers").entries().forEach(trigger -> written.put(trigger.name(), trigger));
        for (TypeDefinition each = type; each != null; each = each.parent()) {
            each.body().get("triggers").entries().forEach(trigger -> written.putIfAbsent(trigger.name(), trigger));
        }
        if (written.isEmpty()) {
            return List.of();
        }
        List<Element> named = policy.get("targets").items();
        List<Entity> targets = named.isEmpty()
                ? List.copyOf(graph.nodes.values())
                : named.stream()
                        .flatMap(target -> graph.nodesCalled(target.text(), template.get("groups")).stream())
                        .distinct()
                        .toList();
        return written.values().stream()
                .flatMap(trigger -> read(trigger, policy.name(), targets).stream())
                .toList();
    }

    private List<Trigger> read(Element trigger, String policy, List<Entity> targets) {
        Keynames.TRIGGER.check(trigger);
        Element event =
                trigger.get(trigger.has("event_type") ? "event_type" : "event").getOrSelf("type");
        String name = event.string();
        List<Element> action = trigger.get("action").namedItems();
        if (!trigger.has("action")) {
            trigger.problem("a trigger needs an action; add one");
        }
        Element condition = trigger.get("condition");
        Stream.of(trigger, condition)
                .flatMap(holder -> OVER_TIME.stream().filter(holder::has).map(holder::get))
                .forEach(key -> key.key()
                        .cannotRun(
                                key.name() + " cannot be run: a trigger looks at each event as it comes; remove it"));
        var activities = new Activities(template.get("workflows"));
        activities.check(action, targets);

        Entity counted =
                graph.nodes.get(trigger.get("metadata").get(Trigger.COUNTED_AT).text());
        Map<Entity, Slot> counts = new LinkedHashMap<>();
        if (counted != null && name != null && counted.has(true, name)) {
            counts.put(counted, counted.slot(true, name));
        } else if (name != null) {
            sourcesOf(name, watched(trigger.get("target_filter"), targets), action)
                    .forEach((node, notification) -> counts.put(
                            node, count(node, notification, "events." + policy + "." + trigger.name(), event)));
        }
        if (counts.isEmpty()) {
            event.cannotRun("no target of " + policy + " has a notification " + name
                    + ", so this would never fire; name one as Interface.notification");
            targets.stream().limit(1).forEach(target -> activities.of(action, target, resolvers.apply(target)));
        }
        List<Trigger> triggers = new ArrayList<>();
        counts.forEach((source, count) -> {
            String own = counts.size() == 1 ? trigger.name() : trigger.name() + " of " + source.name;
            Element clause = (OVER_TIME.stream().anyMatch(condition::has) || condition.has("constraint"))
                    ? condition.get("constraint")
                    : condition;
            Expression test = Assertions.of(clause, resolvers.apply(source), ownerIn(trigger.get("target_filter")));
            triggers.add(new Trigger(
                    own,
                    count,
                    test,
                    workflowFor(policy + "." + own, action, source, targets, trigger),
                    trigger.key().position()));
        });
        return triggers;
    }

    /** Section 3.6.21 of 1.3. */
    private List<Entity> watched(Element filter, List<Entity> targets) {
        if (!filter.exists()) {
            return targets;
        }
        Keynames.EVENT_FILTER.check(filter);
        String name = filter.get("node").text();
        List<Entity> nodes = graph.nodesCalled(name, template.get("groups"));
        if (nodes.isEmpty()) {
            nodes = targets.stream()
                    .filter(node -> node.type.type().lineage().stream()
                            .anyMatch(type -> type.equals(name) || type.endsWith("." + name)))
                    .toList();
        }
        return !filter.has("requirement")
                ? nodes
                : nodes.stream()
                        .flatMap(node ->
                                node
                                        .requirements
                                        .getOrDefault(filter.get("requirement").text(), List.of())
                                        .stream())
                        .map(Link::target)
                        .distinct()
                        .toList();
    }

    private static List<Value> ownerIn(Element filter) {
        return filter.has("capability")
                ? List.of(
                        Workflows.SELF.get(0),
                        new Value.Text(filter.get("capability").text()))
                : Workflows.SELF;
    }

    /** An event that names none of their interfaces comes from outside, to those that the action can be done to. */
    private static Map<Entity, List<String>> sourcesOf(String event, List<Entity> watched, List<Element> action) {
        String owner = event.substring(0, Math.max(0, event.lastIndexOf('.')));
        Map<Entity, List<String>> sources = new LinkedHashMap<>();
        watched.forEach(node -> sources.compute(
                node,
                (any, none) -> Activities.memberOf(
                        node, event, each -> each.notifications().keySet())));
        if (sources.isEmpty()
                && watched.stream()
                        .noneMatch(node ->
                                node.interfaces.containsKey(owner) || node.interfaces.containsKey(Trigger.OUTSIDE))) {
            watched.stream()
                    .filter(node -> watched.size() == 1
                            || action.stream().allMatch(activity -> Activities.appliesTo(activity, node)))
                    .forEach(node -> sources.put(node, List.of(Trigger.OUTSIDE, event)));
        }
        return sources;
    }

    private static Slot count(Entity node, List<String> notification, String attribute, Element at) {
        Slot slot = node.slot(true, attribute);
        node.attributes.put(attribute, new Parameter(Kind.INTEGER, new Value.Whole(0), at.position()));
        node.outputs.computeIfAbsent(notification, any -> new LinkedHashMap<>()).put(Trigger.COUNTER + attribute, slot);
        return slot;
    }

    /** Adds the interface for a node's events from outside, if it has any. */
    static void addOutside(Entity node, Map<String, Interface> interfaces) {
        Map<String, Operation> events = new TreeMap<>();
        node.outputs.forEach((member, outputs) -> {
            if (!node.interfaces.containsKey(member.get(0))) {
                events.put(member.get(1), unimplemented(node, outputs));
            }
        });
        if (!events.isEmpty()) {
            interfaces.put(
                    Trigger.OUTSIDE, new Interface(Type.of(Trigger.OUTSIDE), events, Set.copyOf(events.keySet())));
        }
    }

    static Operation unimplemented(Entity entity, Map<String, Slot> outputs) {
        Position at = entity.templates.get(0).position();
        return new Operation(new Artifact(null, "", at), List.of(), null, Map.of(), outputs, at);
    }

    /** Only a container has a start that is not written, and only what has a start has such a stop. */
    private boolean isIdle(List<Workflow.Activity> activities, Entity node) {
        return activities.stream().allMatch(each -> {
            int dot = each.subject().lastIndexOf('.');
            String owner = each.subject().substring(0, Math.max(dot, 0));
            return each.verb() == Workflow.Verb.CALL_OPERATION
                    && !node.outputs.containsKey(List.of(owner, each.subject().substring(dot + 1)))
                    && !node.outputs.containsKey(List.of(owner, "start"))
                    && !artifacts.isCreatedFromAnImage(node);
        });
    }

    /** An operation is called on the event's node if that implements it, and else on each target that does. */
    private String workflowFor(String wanted, List<Element> action, Entity source, List<Entity> targets, Element at) {
        if (action.size() == 1
                && action.get(0).name().equals(Workflow.Verb.INLINE.keyname())
                && workflows.containsKey(action.get(0).text())) {
            return action.get(0).text();
        }
        var activities = new Activities(template.get("workflows"));
        List<Map.Entry<Entity, List<Workflow.Activity>>> chain = new ArrayList<>();
        for (Element activity : action) {
            boolean implemented = !isIdle(activities.of(List.of(activity), source, resolvers.apply(source)), source);
            // All devices have the same operation, so there it is the values that say which are meant.
            List<Entity> fit = implemented && !Mirror.misfits(activity, source)
                    ? List.of(source)
                    : targets.stream()
                            .filter(node -> !Mirror.misfits(activity, node) && Activities.appliesTo(activity, node))
                            .toList();
            for (Entity node : !fit.isEmpty() ? fit : implemented ? List.of(source) : targets) {
                List<Workflow.Activity> done = activities.of(List.of(activity), node, resolvers.apply(source));
                if (!isIdle(done, node)) {
                    chain.add(Map.entry(node, done));
                }
            }
        }
        Map<String, Workflow.Step> steps = new LinkedHashMap<>();
        for (int i = 1; i <= chain.size(); i++) {
            List<String> next = i < chain.size() ? List.of("step " + (i + 1)) : List.of();
            steps.put(
                    "step " + i,
                    Workflows.step(
                            chain.get(i - 1).getKey(),
                            Workflow.ALWAYS,
                            chain.get(i - 1).getValue(),
                            next,
                            List.of(),
                            at));
        }
        String name = wanted;
        while (workflows.containsKey(name)) {
            name += "'";
        }
        workflows.put(
                name,
                new Workflow(
                        name,
                        Map.of(),
                        Set.of(),
                        Map.of(),
                        Workflow.ALWAYS,
                        steps,
                        Map.of(),
                        at.key().position()));
        return name;
    }
}
