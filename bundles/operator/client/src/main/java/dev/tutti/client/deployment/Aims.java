package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Roster;
import dev.tutti.client.twin.Overrides;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.bid.HostFilters;
import dev.tutti.planner.select.Selections;
import dev.tutti.planner.split.Ledger;
import dev.tutti.planner.split.Strategy;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Head;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What each command makes the next revision of: a model that is read now, a recorded one, or none. */
record Aims(Chronicle chronicle, Assessor assessor, Roster roster, Neighbours neighbours) {
    private interface Draft {
        Proposal of(Drafter.Aim aim) throws IOException, InterruptedException, InvalidModelException;
    }

    Reviser.Drafting deploy(
            String commit, Deployment.ModelSupplier model, @Nullable String fallback, @Nullable Strategy strategy) {
        return (drafter, before) -> {
            String agent = fallback != null || !commit.isEmpty() ? fallback : before.fallback();
            Source source = new Sites(chronicle.id(), chronicle.session(), roster, assessor::reporters)
                    .read(drafter.formerTables(), commit.isEmpty(), agent, byInstance -> {
                        Source read = model.read(before.inputValues(), byInstance);
                        if (Selections.areIn(read.topology())) {
                            read.replace(HostFilters.resolve(read.topology()));
                        }
                        if (Selections.areIn(read.topology())) {
                            read.replace(Selections.bind(read.topology(), neighbours.offers(), before.uses()));
                        }
                        return read;
                    });
            Map<String, String> inputs = new TreeMap<>();
            source.givenInputs().forEach((name, value) -> inputs.put(name, value.json()));

            Strategy way = strategy != null ? strategy : before.strategy();
            return drafter.draft(
                    new Drafter.Aim("deploy", commit, source, inputs, agent, way, Ledger.EMPTY, Head.Urgency.NONE));
        };
    }

    Reviser.Drafting undeploy(boolean force) {
        return (drafter, before) -> restore(drafter, "undeploy", null, urgency(force, force, before));
    }

    Reviser.Drafting prune(String commit) {
        return (drafter, before) -> drafter.draft(nothing("undeploy", commit, Head.Urgency.NONE));
    }

    Reviser.Drafting retry(boolean force) {
        return (drafter, before) ->
                restore(drafter, "retry", chronicle.history().current(), urgency(true, force, before));
    }

    Reviser.Drafting again(History.Entry entry) {
        return (drafter, before) -> restore(drafter, "deploy", entry, Head.Urgency.NONE);
    }

    Reviser.Drafting rollback(@Nullable Integer to) {
        return (drafter, before) ->
                restore(drafter, "rollback", chronicle.history().earlier(to), Head.Urgency.NONE);
    }

    /** The current model again. What is meant for one instance {@code alone} has no waves to go in. */
    Reviser.Drafting override(Deployment.OverrideChange change, boolean alone) {
        return (drafter, before) -> {
            History.Entry current = chronicle.history().current();
            boolean interrupts = drafter.interruptsRollout();
            if (interrupts && !current.isOverride()) {
                throw new RefusedException(
                        "revision %d has not reached every instance, and an override would take it further; finish it with `tutti rollout resume %s`, or go back with `tutti rollback %2$s`"
                                .formatted(
                                        current.revision().number(),
                                        chronicle.id().id()));
            }
            Overrides next = change.to(before.devices().overrides());
            return restore(
                    drafter,
                    History.OVERRIDE,
                    current,
                    Head.Urgency.NONE,
                    aim -> drafter.draft(aim, next, interrupts || !alone));
        };
    }

    private static Drafter.Aim nothing(String action, String commit, Head.Urgency urgency) {
        return new Drafter.Aim(action, commit, null, Map.of(), null, Strategy.DEFAULT, Ledger.EMPTY, urgency);
    }

    private Proposal restore(Drafter drafter, String action, History.@Nullable Entry entry, Head.Urgency urgency)
            throws IOException, InterruptedException, InvalidModelException {
        return restore(drafter, action, entry, urgency, drafter::draft);
    }

    private Proposal restore(
            Drafter drafter, String action, History.@Nullable Entry entry, Head.Urgency urgency, Draft draft)
            throws IOException, InterruptedException, InvalidModelException {
        if (!drafter.adopts()) {
            chronicle.history();
        } else if (!action.equals("undeploy")) {
            throw new RefusedException(drafter.lostRecord() + "; deploy its current model first");
        }
        Content model = entry == null ? null : entry.model();
        if (model == null && action.equals(History.OVERRIDE)) {
            throw new RefusedException(chronicle.id().id() + " has been undeployed");
        } else if (entry == null || model == null) {
            return drafter.draft(nothing(action, "", urgency));
        }
        History history = chronicle.history();
        Archive archive = chronicle.archive();
        Details then = archive.details(history, entry);
        neighbours.checkOffered(then.uses());
        // An earlier strategy could disclose more than the deployment does now.
        Strategy strategy = chronicle.details(history).strategy();
        return archive.inScratch(scratch -> {
            try (Source source = archive.source(history, model, scratch)) {
                source.use(archive.tables(history, entry));
                return draft.of(new Drafter.Aim(
                        action,
                        // These leave it at its commit, so no server takes them for a change by hand.
                        List.of("deploy", History.OVERRIDE).contains(action) ? entry.commit() : "",
                        source,
                        then.inputs(),
                        then.fallback(),
                        strategy,
                        then.ledger(),
                        urgency));
            }
        });
    }

    private Head.Urgency urgency(boolean cancel, boolean force, Details before)
            throws IOException, InterruptedException {
        DeploymentId id = chronicle.id();
        List<String> absent = new ArrayList<>();
        if (force) {
            List<Address> agents =
                    before.heads().keySet().stream().sorted().map(id::addressOf).toList();
            roster.callRoll(agents, Reviser.ROLL_CALL_PATIENCE);
            for (Address agent : agents) {
                List<Instance> offline = roster.instancesOf(agent).stream()
                        .filter(each -> !roster.isOnline(each))
                        .toList();
                boolean all = offline.equals(roster.instancesOf(agent));
                absent.addAll(
                        all
                                ? List.of(id.nameOf(agent))
                                : offline.stream().map(Instance::toString).toList());
            }
            before.ledger().peers().keySet().stream()
                    .filter(name -> AgentPattern.is(name)
                            && absent.containsAll(
                                    AgentPattern.expand(name, before.heads().keySet())))
                    .forEach(absent::add);
        }
        return new Head.Urgency(cancel, force, absent);
    }
}
