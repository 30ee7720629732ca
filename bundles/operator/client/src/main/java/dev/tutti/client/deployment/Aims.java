package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Roster;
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

    private static Drafter.Aim nothing(String action, String commit, Head.Urgency urgency) {
        return new Drafter.Aim(action, commit, null, Map.of(), null, Strategy.DEFAULT, Ledger.EMPTY, urgency);
    }

    private Proposal restore(Drafter drafter, String action, History.@Nullable Entry entry, Head.Urgency urgency)
            throws IOException, InterruptedException, InvalidModelException {
        if (!drafter.adopts()) {
            chronicle.history();
        } else if (!action.equals("undeploy")) {
            throw new RefusedException(drafter.lostRecord() + "; deploy its current model first");
        }
        Content model = entry == null ? null : entry.model();
        if (entry == null || model == null) {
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
                return drafter.draft(new Drafter.Aim(
                        action,
                        action.equals("deploy") ? entry.commit() : "",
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
