package dev.tutti.planner.split;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Gathering;
import dev.tutti.planner.unit.SecretNode;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds each use of a secret that would take it off its gateway, onto a command line, or into a form that is not masked. */
final class SecretReads {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,62}");
    private static final Set<String> KEEP_IT_WHOLE = Set.of("concat", "join");
    private static final Set<String> KEPT_FROM_THE_ENGINES_OPTIONS = Set.of("environment", "credential", "credentials");

    private final Topology model;
    private final Placement placement;
    private final Set<Slot> secrets = new HashSet<>();
    private final Set<Problem> problems = new LinkedHashSet<>();

    private SecretReads(Topology model, Placement placement) {
        this.model = model;
        this.placement = placement;
    }

    static Set<Problem> check(Topology model, Placement placement, Units units) {
        var reads = new SecretReads(model, placement);
        units.byId().values().forEach(reads::checkNode);
        if (!reads.secrets.isEmpty()) {
            units.byId().values().forEach(unit -> unit.steps().forEach(step -> reads.checkStep(unit, step)));
            reads.checkOutsideOperations();
        }
        return reads.problems;
    }

    private void checkNode(Unit unit) {
        SecretNode secret = SecretNode.of(unit);
        Node node = model.node(unit.node());
        if (secret == null) {
            if (!unit.isLink() && node.type().isA(TuttiTypes.SECRET)) {
                refuse(
                        node.position(),
                        "the secret '%s' cannot be selected, or have a start of its own; declare a plain %s",
                        node.name(),
                        TuttiTypes.SECRET);
            }
            return;
        }
        Slot slot = secret.attribute().slot();
        secrets.add(slot);
        if (!model.parameter(slot).value().equals(Value.NULL)) {
            // At the node, since a problem quotes its line.
            refuse(node.position(), "a model cannot give %s a value; remove it, and use `tutti secret set`", slot);
        }
        Parameter name = node.values().properties().get("name");
        if (name != null && !Reading.behind(model, name.value().references()).isEmpty()) {
            refuse(name.position(), "a secret's name must be a fixed value or an input");
        } else if (!NAME.matcher(secret.name()).matches()) {
            refuse(
                    node.position(),
                    "'%s' cannot be a secret's name; set the property name to up to 63 letters, digits, '_', '.' and '-'",
                    secret.name());
        }
    }

    private void checkStep(Unit unit, Step step) {
        for (Attribute output : step.outputs().values()) {
            if (secrets.contains(output.slot())
                    && !(step.isNothing() && unit.node().equals(output.slot().entity()))) {
                refuse(
                        step.operation().position(),
                        "an operation cannot set %s; use `tutti secret set`",
                        output.slot());
            }
        }
        step.operation().inputs().forEach((name, input) -> {
            checkFunctions(input);
            for (Reference.Read read : secretsIn(input)) {
                String holder = placement.agents().get(read.slot().entity());
                if (!placement.agentOf(unit).equals(holder)) {
                    refuse(
                            read.position(),
                            "%s is a secret of %s, and never leaves its gateway; give %s a %s of its own",
                            read.slot(),
                            String.valueOf(holder),
                            placement.agentOf(unit),
                            TuttiTypes.SECRET);
                } else if (reachesCommandLine(step, name)) {
                    refuse(
                            read.position(),
                            "the secret %s would be on a command line, which every user of the gateway can read; move it from '%s' to 'environment'",
                            read.slot(),
                            name);
                } else if (Gathering.isPassedAsFile(name, input)) {
                    refuse(
                            read.position(),
                            "the secret %s would be written to a file; give it an input of its own",
                            read.slot());
                }
            }
        });
    }

    private static boolean reachesCommandLine(Step step, String input) {
        Type executor = TuttiTypes.typeOf(step.operation().primary());
        return executor.isA(TuttiTypes.PROCESS)
                ? input.equals("command")
                : executor.isA(TuttiTypes.CONTAINERS) && !KEPT_FROM_THE_ENGINES_OPTIONS.contains(input);
    }

    private void checkFunctions(Expression expression) {
        if (expression instanceof Expression.ListOf list) {
            list.items().forEach(this::checkFunctions);
        } else if (expression instanceof Expression.MapOf map) {
            map.entries().values().forEach(this::checkFunctions);
        } else if (expression instanceof Expression.Call call && KEEP_IT_WHOLE.contains(call.function())) {
            call.arguments().forEach(this::checkFunctions);
        } else if (!(expression instanceof Reference.Read whole && whole.path().isEmpty())) {
            String what = expression instanceof Expression.Call call
                            && !call.function().contains(".")
                    ? call.function()
                    : "this";
            secretsIn(expression)
                    .forEach(read -> refuse(
                            read.position(),
                            "%s cannot be worked out from the secret %s; only concat, join, lists and maps can take one",
                            what,
                            read.slot()));
        }
    }

    private List<Reference.Read> secretsIn(Expression expanded) {
        return Expansion.reads(expanded).stream()
                .filter(read -> secrets.contains(read.slot()))
                .toList();
    }

    private void checkOutsideOperations() {
        model.outputs().values().forEach(output -> refuseIn("an output", output.value()));
        model.policies()
                .forEach(policy -> policy.triggers().forEach(trigger -> refuseIn("a trigger", trigger.condition())));
        model.workflows()
                .values()
                .forEach(workflow -> workflow.expressions().forEach(each -> refuseIn("a workflow", each)));
    }

    private void refuseIn(String reader, Expression written) {
        for (Reading reading : Reading.behind(model, written.references())) {
            if (secrets.contains(reading.slot())) {
                refuse(
                        reading.root().position(),
                        "%s cannot read the secret %s; only an operation's own inputs can",
                        reader,
                        reading.describe());
            }
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void refuse(Position position, String format, Object... words) {
        problems.add(new Problem(position, format.formatted(words)));
    }
}
