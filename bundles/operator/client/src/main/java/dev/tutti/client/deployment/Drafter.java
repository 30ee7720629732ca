package dev.tutti.client.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.AgentNames;
import dev.tutti.client.model.Source;
import dev.tutti.client.policy.Gate;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.rollout.Schedule;
import dev.tutti.client.rollout.Scheduler;
import dev.tutti.client.session.Session;
import dev.tutti.client.sites.Tables;
import dev.tutti.client.twin.DevicePlan;
import dev.tutti.client.twin.Devices;
import dev.tutti.client.twin.Overrides;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.bid.Tender;
import dev.tutti.planner.select.Selections;
import dev.tutti.planner.split.Change;
import dev.tutti.planner.split.Ledger;
import dev.tutti.planner.split.Placement;
import dev.tutti.planner.split.Plan;
import dev.tutti.planner.split.Selector;
import dev.tutti.planner.split.Strategy;
import dev.tutti.planner.split.Subgraph;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.storage.Json;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the revision that follows a deployment's newest, and puts its content into the archive. */
final class Drafter {

    /**
     * What the revision is for.
     *
     * @param commit see {@link History.Entry}
     * @param source null for an undeploy
     * @param inputs JSON, by name
     * @param restored see {@link Plan.Basis}
     */
    record Aim(
            String action,
            String commit,
            @Nullable Source source,
            Map<String, String> inputs,
            @Nullable String fallback,
            Strategy strategy,
            Ledger restored,
            Head.Urgency urgency) {}

    private final Session session;
    private final DeploymentId id;
    private final Archive archive;
    private final @Nullable History history;
    private final Details before;
    private final Survey survey;
    private final Set<String> upToDate;
    private final Clearance.State earlier;
    private final Gate gate;
    private final String salt;
    private final Revision revision;

    /** {@code upToDate} names the agents that are known to have run their subgraphs, and {@code earlier} is how far the last rollout is. */
    Drafter(
            Session session,
            DeploymentId id,
            Archive archive,
            Survey survey,
            Set<String> upToDate,
            Clearance.State earlier,
            Gate gate) {
        this.earlier = earlier;
        this.gate = gate;
        this.session = session;
        this.id = id;
        this.archive = archive;
        this.survey = survey;
        history = survey.history();
        before = survey.before();
        this.upToDate = upToDate;
        salt = history == null ? session.newName() + session.newName() : history.salt();
        revision = new Revision(survey.nextNumber(), session.newName().substring(0, 8));
    }

    /** Whether it starts from what agents report, for want of a record. */
    boolean adopts() {
        return !lostRecord().isEmpty();
    }

    String lostRecord() {
        return survey.lostRecord();
    }

    Tables formerTables() throws IOException, InterruptedException {
        return archive.tables(history);
    }

    /** Whether the last revision is staged, and has not reached every instance. */
    boolean interruptsRollout() {
        return !earlier.clearsAll();
    }

    Proposal draft(Aim aim) throws IOException, InterruptedException, InvalidModelException {
        return draft(aim, before.devices().overrides(), true);
    }

    /** Unless it is {@code staged}, no policy makes a rollout of it. */
    Proposal draft(Aim aim, Overrides overrides, boolean staged)
            throws IOException, InterruptedException, InvalidModelException {
        Source source = aim.source();
        if (source == null) {
            return draft(aim, DevicePlan.NONE, staged);
        }
        var agents = new Placement.Agents(
                aim.fallback(), new AgentNames(id.owner(), session.keyring().directories()));
        DevicePlan devices =
                DevicePlan.of(id.id(), source.topology(), agents, overrides, before.ledger(), restored(aim));
        source.replace(devices.overridden());
        try {
            return draft(aim, devices, staged);
        } finally {
            source.replace(devices.written());
        }
    }

    private Proposal draft(Aim aim, DevicePlan devices, boolean staged)
            throws IOException, InterruptedException, InvalidModelException {
        Source source = aim.source();
        ChunkStore.Source whole = source == null ? null : source.packAhead(devices.written());
        var names = new AgentNames(id.owner(), session.keyring().directories());
        Plan plan = Plan.of(
                new Plan.Basis(before.ledger(), restored(aim), revision.number(), revision.rank()),
                source == null ? Topology.NOTHING : source.topology(),
                new Placement.Agents(aim.fallback(), names),
                source == null ? Map.of() : source.digests(),
                aim.strategy());
        Tables tables = source == null ? Tables.NONE : source.tables();
        var lineup = new Lineup(before, plan.ledger(), names, tables.byAgent().keySet());
        List<Change> planned =
                devices.explain(lineup.changes(plan.changes()), before.devices().overrides());
        List<String> protectedNodes = plan.protectedDeletions(planned);
        if (!protectedNodes.isEmpty()) {
            throw new RefusedException("this would delete " + String.join(", ", protectedNodes)
                    + ", which a policy protects; first deploy the model without 'protect'");
        }
        Tables former = formerTables();
        Map<String, Sheet> sheets = tables.store(archive.chunks());
        List<Change> changes = source == null
                ? planned
                : tables.addTo(planned, former, source.topology(), new Placement.Agents(aim.fallback(), names));
        Content model = whole == null ? null : archive.chunks().add(whole);
        boolean same = history != null
                && !adopts()
                && !lineup.hasNewcomers()
                && Objects.equals(model, history.current().model())
                && sheets.equals(history.current().sheets())
                && plan.ledger().nodes().equals(before.ledger().nodes())
                && devices.devices().overrides().equals(before.devices().overrides())
                && aim.strategy() == before.strategy()
                && aim.inputs().equals(before.inputs());
        boolean overrides = aim.action().equals(History.OVERRIDE);
        if (same && (overrides || aim.action().equals("deploy"))) {
            return new Proposal(
                    changes,
                    Proposal.Disclosure.in(plan.split()),
                    false,
                    requireNonNull(history),
                    before,
                    "",
                    List.of(),
                    Selector.in(plan.split()));
        }
        Policies policies = gate.policies();
        Scrutiny scrutiny = policies == null
                ? Scrutiny.NONE
                : Scrutiny.of(
                        policies,
                        id,
                        aim,
                        changes,
                        former,
                        () -> history == null || adopts()
                                ? Map.of()
                                : archive.residents(history, history.current(), policies));
        History kept = history == null ? new History(salt, List.of()) : history.beforeAdding(source == null);
        Details details = details(
                aim,
                plan,
                lineup,
                scrutiny,
                sheets,
                devices.devices(),
                staged,
                Stream.of(
                                kept.contents().stream(),
                                Stream.ofNullable(model),
                                sheets.values().stream().map(Sheet::rows))
                        .flatMap(each -> each)
                        .toList());
        var entry = new History.Entry(
                revision,
                aim.action(),
                session.self().toString(),
                aim.commit(),
                session.line().date().getEpochSecond(),
                overrides
                        ? devices.devices()
                                .overrides()
                                .summarySince(before.devices().overrides())
                        : summary(changes),
                model,
                archive.add(details, source == null ? null : history),
                sheets,
                !details.uses().isEmpty());
        return new Proposal(
                changes,
                Proposal.Disclosure.in(plan.split()),
                true,
                kept.with(entry),
                details,
                Stream.of(survey.caveat(), tables.caveat(), devices.caveat())
                        .filter(note -> !note.isEmpty())
                        .collect(joining("; ")),
                scrutiny.findingsGiven(details),
                Selector.in(plan.split()));
    }

    /** Most instances still run the stable revision, so taking an unfinished one back by hand must delete nothing there. */
    private Ledger restored(Aim aim) throws IOException, InterruptedException {
        Schedule unfinished = earlier.clearsAll() ? null : before.schedule();
        Source source = aim.source();
        if (unfinished != null
                && source != null
                && history != null
                && aim.restored().nodes().isEmpty()) {
            for (Head head : unfinished.stable().heads().values()) {
                History.Entry stable = history.kept(head.revision().number());
                if (stable != null) {
                    return archive.details(history, stable)
                            .ledger()
                            .undoing(before.ledger(), source.topology().nodes().keySet());
                }
            }
        }
        return aim.restored();
    }

    private Details details(
            Aim aim,
            Plan plan,
            Lineup lineup,
            Scrutiny scrutiny,
            Map<String, Sheet> sheets,
            Devices devices,
            boolean staged,
            List<Content> keptForOperators)
            throws IOException {
        Map<String, Head> heads = new TreeMap<>();
        Map<String, Long> owed = new TreeMap<>();
        Map<String, List<String>> stock = new TreeMap<>();
        Map<String, List<String>> garbage = new TreeMap<>();
        Map<String, Content> packed = new HashMap<>();
        UnaryOperator<String> roles = plan.ledger().roles();
        ToIntFunction<String> instances = survey.instancesOf(lineup.agents());
        Map<String, Integer> replicas =
                lineup.agents().stream().collect(Collectors.groupingBy(roles, Collectors.summingInt(instances)));
        for (String agent : lineup.agents()) {
            Head head = head(agent, aim, plan, lineup, packed)
                    .with(sheets.get(agent))
                    .among(instances.applyAsInt(agent) == 0 ? 0 : replicas.getOrDefault(roles.apply(agent), 0));

            Head former = before.heads().get(agent);
            boolean changed = former == null || !former.digest().equals(head.digest()) || plan.reshapes(agent);
            heads.put(agent, head.demanding(scrutiny.demandsOn(agent, former, upToDate.contains(agent), changed)));
            // An agent that has left a living deployment, and has been forced past, may never come back.
            boolean writtenOff = head.subgraph() == null
                    && aim.source() != null
                    && aim.urgency().absent().contains(agent);
            boolean settled = writtenOff || (!changed && upToDate.contains(agent));
            owed.put(
                    agent,
                    settled ? 0 : changed ? revision.rank() : before.owed().getOrDefault(agent, 0L));
            stock.put(agent, List.copyOf(chunksOf(head.contents())));
            Address address = id.addressOf(agent);
            if (!address.organisation().equals(id.owner())) {
                // Its own operators get a copy, to approve.
                stock.merge(
                        address.operators().toString(),
                        List.copyOf(chunksOf(head.copies())),
                        (some, more) -> Stream.concat(some.stream(), more.stream())
                                .distinct()
                                .toList());
            }
        }
        Map<String, List<String>> served = before.served();
        stock.forEach((reader, chunks) ->
                garbage.put(reader, without(served.getOrDefault(reader, List.of()), Set.copyOf(chunks))));
        garbage.put(
                Exchange.OPERATORS,
                without(chunksOf(history == null ? List.of() : history.contents()), chunksOf(keptForOperators)));
        Topology model = aim.source() == null ? Topology.NOTHING : aim.source().topology();
        Topology outputs =
                requireNonNull(plan.split().subgraphs().get(Exchange.OPERATORS)).topology();
        Schedule schedule = staged ? new Scheduler(revision, before, earlier).stage(aim.action(), plan, heads) : null;
        return new Details(
                plan.ledger(),
                aim.inputs(),
                aim.fallback(),
                aim.strategy(),
                heads,
                owed,
                outputs.outputs().isEmpty() ? "" : new String(TemplateWriter.write(outputs), UTF_8),
                plan.lineageFor(Exchange.OPERATORS),
                stock,
                garbage,
                Selections.usesOf(model),
                List.copyOf(model.workflows().keySet()),
                plan.split().gauges(),
                Tender.in(plan.split()),
                devices,
                schedule);
    }

    /** {@code packed} keeps the subgraphs, of which the agents of a pattern share one. */
    private Head head(String agent, Aim aim, Plan plan, Lineup lineup, Map<String, Content> packed) throws IOException {
        String role = AgentPattern.among(plan.split().subgraphs().keySet(), agent);
        Subgraph subgraph = plan.split().subgraphs().get(role);
        if (subgraph != null && !packed.containsKey(role)) {
            packed.put(role, pack(requireNonNull(aim.source()), subgraph.topology()));
        }
        Lineage lineage = plan.lineageFor(agent);

        // Refused here, before anything is sent, if there is no such agent.
        session.keyOf(id.addressOf(agent));
        return new Head(
                        revision,
                        history == null ? null : history.current().revision(),
                        packed.get(role),
                        salt,
                        new String(Json.write(lineage), UTF_8),
                        lineup.peersOf(agent, lineage),
                        session.keyring().identity().person(),
                        aim.commit(),
                        aim.urgency())
                .selecting(subgraph == null ? List.of() : ConditionalGroup.selectorsOf(subgraph.topology()))
                .madeAt(session.line().date().getEpochSecond());
    }

    /** Not compressed as a whole, or a small change would alter every chunk after it. */
    private Content pack(Source source, Topology part) throws IOException {
        return archive.chunks().add(out -> source.pack(part, out));
    }

    private Set<String> chunksOf(List<Content> contents) throws IOException {
        return archive.chunks().chunksOf(contents);
    }

    private static List<String> without(Collection<String> chunks, Set<String> kept) {
        return chunks.stream().filter(chunk -> !kept.contains(chunk)).toList();
    }

    private static String summary(List<Change> changes) {
        Map<Change.Action, Long> counts = changes.stream()
                .filter(change -> change.action() != Change.Action.UNCHANGED)
                .collect(Collectors.groupingBy(Change::action, TreeMap::new, Collectors.counting()));
        return counts.isEmpty()
                ? "no node changed"
                : counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .collect(joining(", "));
    }
}
