package dev.tutti.client.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Diagram;
import dev.tutti.client.model.Source;
import dev.tutti.client.policy.Gate;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.client.sites.Handout;
import dev.tutti.client.sites.Table;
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
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One deployment, as its operator reads and changes it. Nothing here is needed for it to go on. */
public final class Deployment implements Approvable {
    private static final Duration ROLL_CALL_PATIENCE = Duration.ofSeconds(5);

    /** Milliseconds by which an agent's reports may follow its presence. */
    private static final long REPORTS_WITHIN = 1_000;

    /** Reads the model, given the inputs that the deployment has so far. The caller closes what it returns. */
    public interface ModelSupplier {
        Source read(Map<String, Value> earlierInputs) throws IOException, InvalidModelException;

        /** The same, where instances have values of their own for some inputs. Unless it leaves those open, they are dropped. */
        default Source read(Map<String, Value> earlierInputs, Set<String> byInstance)
                throws IOException, InvalidModelException {
            return read(earlierInputs);
        }
    }

    /** Says whether a proposal is to be published. */
    public interface Decision {
        boolean approves(Proposal proposal) throws IOException;
    }

    private interface Drafting {
        Proposal draft(Drafter drafter, Details before) throws IOException, InterruptedException, InvalidModelException;
    }

    private final DeploymentId id;
    private final Session session;
    private final Roster roster;
    private final Archive archive;
    private final Watch watch;
    private final Absences absences;
    private final Publisher publisher;
    private final Stages stages;
    private final Neighbours neighbours;
    private final Doubts doubts;
    private final Gate gate;

    public Deployment(
            DeploymentId id,
            Session session,
            Roster roster,
            Disk disk,
            Path folder,
            Doubts doubts,
            Neighbours neighbours,
            Gate gate)
            throws IOException {
        this.gate = gate;
        this.id = id;
        this.neighbours = neighbours;
        this.doubts = doubts;
        this.session = session;
        this.roster = roster;
        archive = new Archive(session, id, disk, folder);
        watch = new Watch(session, roster, id);
        absences = new Absences(roster, disk, folder);
        publisher = new Publisher(session, roster, archive, watch, id);
        stages = new Stages(this, session, roster, watch, disk, folder);
        watch.know(archive.history());
    }

    public static boolean isRecordedIn(Path folder) {
        return Files.exists(Archive.historyIn(folder));
    }

    /** The inputs as this machine last knew them. It needs no broker, so the model can be read while that is dialled. */
    public Map<String, Value> lastKnownInputs() throws IOException, InterruptedException {
        History history = watch.newest();
        return history == null || !archive.isAtHand(history.current().details()) ? Map.of() : inputs(details(history));
    }

    public Proposal deploy(ModelSupplier model, @Nullable String fallback, Decision decision)
            throws IOException, InterruptedException, InvalidModelException {
        return deploy(model, fallback, null, decision);
    }

    /** An input, fallback agent or strategy that is left out keeps its value. */
    public Proposal deploy(
            ModelSupplier model, @Nullable String fallback, @Nullable Strategy strategy, Decision decision)
            throws IOException, InterruptedException, InvalidModelException {
        return deploy("", model, fallback, strategy, decision);
    }

    /** A commit is the whole truth, so a fallback agent that it leaves out does not keep its value. */
    public Proposal deploy(
            String commit,
            ModelSupplier model,
            @Nullable String fallback,
            @Nullable Strategy strategy,
            Decision decision)
            throws IOException, InterruptedException, InvalidModelException {
        return revise(decision, (drafter, before) -> {
            String agent = fallback != null || !commit.isEmpty() ? fallback : before.fallback();
            Source source = new Sites(id, session, roster, this::reporters)
                    .read(drafter.formerTables(), commit.isEmpty(), agent, byInstance -> {
                        Source read = model.read(inputs(before), byInstance);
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
        });
    }

    /** With {@code force}, no deletion waits for those that are offline now, nor stops at a failure. */
    public Proposal undeploy(boolean force, Decision decision)
            throws IOException, InterruptedException, InvalidModelException {
        return revise(decision, (drafter, before) -> restore(drafter, "undeploy", null, urgency(force, force, before)));
    }

    /** For a commit that no longer lists it. */
    public Proposal prune(String commit, Decision decision)
            throws IOException, InterruptedException, InvalidModelException {
        var aim = new Drafter.Aim(
                "undeploy", commit, null, Map.of(), null, Strategy.DEFAULT, Ledger.EMPTY, Head.Urgency.NONE);
        return revise(decision, (drafter, before) -> drafter.draft(aim));
    }

    /** Runs again what has failed or is stuck. */
    public Proposal retry(boolean force) throws IOException, InterruptedException, InvalidModelException {
        return revise(
                any -> true,
                (drafter, before) -> restore(drafter, "retry", history().current(), urgency(true, force, before)));
    }

    /** Deploys the current model again, for the agents that its patterns have come to cover. */
    Proposal extend(History of) throws IOException, InterruptedException, InvalidModelException {
        return revise(
                next -> next.history().parentRank() == of.rank()
                        && next.deletions().isEmpty(),
                (drafter, before) -> restore(drafter, "deploy", of.current(), Head.Urgency.NONE));
    }

    /** Deploys an earlier revision's model and inputs; by default, the last that differ from the current ones. */
    public Proposal rollback(@Nullable Integer to, Decision decision)
            throws IOException, InterruptedException, InvalidModelException {
        return revise(
                decision,
                (drafter, before) -> restore(drafter, "rollback", history().earlier(to), Head.Urgency.NONE));
    }

    private Proposal restore(Drafter drafter, String action, History.@Nullable Entry entry, Head.Urgency urgency)
            throws IOException, InterruptedException, InvalidModelException {
        if (!drafter.adopts()) {
            history();
        } else if (!action.equals("undeploy")) {
            throw new RefusedException(drafter.lostRecord() + "; deploy its current model first");
        }
        Content model = entry == null ? null : entry.model();
        if (entry == null || model == null) {
            return drafter.draft(
                    new Drafter.Aim(action, "", null, Map.of(), null, Strategy.DEFAULT, Ledger.EMPTY, urgency));
        }
        History history = history();
        Details then = archive.details(history, entry);
        neighbours.checkOffered(then.uses());
        // An earlier strategy could disclose more than the deployment does now.
        Strategy strategy = details(history).strategy();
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
        List<String> absent = new ArrayList<>();
        if (force) {
            List<Address> agents =
                    before.heads().keySet().stream().sorted().map(id::addressOf).toList();
            roster.callRoll(agents, ROLL_CALL_PATIENCE);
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

    private Proposal revise(Decision decision, Drafting drafting)
            throws IOException, InterruptedException, InvalidModelException {
        watch.watchHeads();
        Closeable lock = archive.lock();
        try (lock) {
            Survey survey = survey();
            Proposal proposal = draft(drafting, survey);
            if (!survey.isConclusive(proposal)) {
                survey = awaitAgents(survey, proposal);
                proposal = draft(drafting, survey);
                survey.checkHeard(proposal);
            }
            History history = survey.history();
            Details before = survey.before();
            Map<String, Set<String>> stock = history == null ? Map.of() : publisher.stockOf(history, before);
            neighbours.checkUnused(id.id(), before.ledger(), proposal.details().ledger());
            if (decision.approves(proposal)) {
                proposal.checkAllowed();
                if (!session.keyring().identity().mayDeploy(id)) {
                    throw new RefusedException("the credentials of " + session.self() + " do not allow deploying "
                            + id.id() + (id.holdsSettings() ? ", which needs the role admin" : ""));
                }
                // The last revision may not have been followed to its end, where this is done. No later one lists them.
                publisher.clear(proposal.history(), before.garbage(), stock);
                session.logbook().catchUp();
                session.logbook().write(proposal.events(id, session.line().date()));
                Handout former = archive.handout(history);
                archive.save(proposal.history(), proposal.details());
                watch.know(proposal.history());
                session.sync();
                publisher.publish(proposal.history(), proposal.details(), stock, former);
                stages.begin(proposal);
                session.logbook().send();
            }
            return proposal;
        }
    }

    private Survey survey() throws IOException, InterruptedException {
        session.sync();
        if (session.keyring().isBehind()) {
            throw new RefusedException(
                    session.self()
                            + " lacks the operators' newest key, and so cannot read what agents report; an admin mends that with `tutti org publish`");
        }
        watch.know(archive.history());
        History history = watch.newest();
        return new Survey(id, roster, watch, doubts, history, history == null ? Details.NONE : details(history));
    }

    private Proposal draft(Drafting drafting, Survey survey)
            throws IOException, InterruptedException, InvalidModelException {
        return drafting.draft(
                new Drafter(
                        session,
                        id,
                        archive,
                        survey,
                        upToDate(survey.history()),
                        stages.stateOf(survey.history()),
                        gate),
                survey.before());
    }

    /** They may be on their way back to a broker that has just been replaced. */
    private Survey awaitAgents(Survey survey, Proposal proposal) throws IOException, InterruptedException {
        if (session.await(
                "the agents",
                ROLL_CALL_PATIENCE.toMillis(),
                () -> survey.unheard(proposal).isEmpty())) {
            session.await("the agents", REPORTS_WITHIN, () -> false);
        }
        return survey();
    }

    /** Removes what proposals that were not published have left on this machine, as the next revision would. */
    public void discardDrafts() throws IOException, InterruptedException {
        Closeable lock = archive.lock();
        try (lock) {
            List<Content> used = new ArrayList<>();
            for (History history : new History[] {archive.history(), watch.newest()}) {
                if (history != null) {
                    used.addAll(history.contents());
                    used.addAll(
                            archive.isAtHand(history.current().details())
                                    ? details(history).subgraphs()
                                    : List.of());
                }
            }
            archive.chunks().keepOnly(used);
        }
    }

    /** Copies to this machine what only the broker has of the record. */
    public void keepRecord() throws IOException, InterruptedException {
        Closeable lock = archive.lock();
        try (lock) {
            session.sync();
            watch.know(archive.history());
            History history = history();
            archive.fetch(history.salt(), history.current().contents());
            archive.save(history, details(history));
            archive.fetch(history.salt(), history.contents());
        }
    }

    private Set<String> upToDate(@Nullable History history) throws IOException, InterruptedException {
        return history == null
                ? Set.of()
                : assessPlainly(history, Audience.USUAL).instances().stream()
                        .filter(instance -> instance.standing().hasArrived())
                        .map(instance -> id.nameOf(instance.agent()))
                        .collect(Collectors.toSet());
    }

    /**
     * Waits until a revision has done its work, or has gone wrong; with none given, whichever is the newest.
     *
     * @throws RefusedException if another revision takes the place of the given one
     */
    public DeploymentStatus follow(@Nullable Proposal own, Audience audience, Observer observer)
            throws IOException, InterruptedException {
        watch.watchHeads();
        session.sync();
        History history = history();
        String lost = own != null ? "" : new Survey(id, roster, watch, doubts, history, details(history)).lostRecord();
        if (!lost.isEmpty()) {
            throw new RefusedException(
                    lost + "; run `tutti wait` where it was last deployed from, or deploy its current model");
        }
        return new Follower(this, session, roster, watch, publisher).follow(own, audience, observer);
    }

    @Override
    public DeploymentStatus status(Audience audience) throws IOException, InterruptedException {
        session.sync();
        return assess(history(), audience);
    }

    /** The current revision's model, with its inputs; nothing once it is undeployed. */
    public Topology model() throws IOException, InterruptedException {
        session.sync();
        Content model = history().current().model();
        return model == null
                ? Topology.NOTHING
                : archive.inScratch(scratch -> {
                    try (Source source = archive.source(history(), model, scratch)) {
                        return source.topology();
                    }
                });
    }

    Map<String, Resident> residents(History.Entry entry, Policies policies) throws IOException, InterruptedException {
        return archive.residents(history(), entry, policies);
    }

    Table tableOf(History.Entry entry, Address agent) throws IOException, InterruptedException {
        return archive.tables(history(), entry).of(id.nameOf(agent));
    }

    @Override
    public Diagram diagram() throws IOException, InterruptedException {
        Map<String, String> agents = new HashMap<>();
        ledger().nodes().forEach((name, node) -> agents.put(name, id.fullNameOf(node.agent())));
        return Diagram.of(model(), agents, List.of());
    }

    public Ledger ledger() throws IOException, InterruptedException {
        session.sync();
        return details(history()).ledger();
    }

    /** Writes a revision's model into a folder, and returns the rest of its record. */
    public Details unpack(int revision, Path folder) throws IOException, InterruptedException {
        session.sync();
        return archive.unpack(history(), revision, folder);
    }

    public boolean hasWorkflow(String name) throws IOException, InterruptedException {
        return details(history()).workflows().contains(name);
    }

    @Override
    public long version() {
        return watch.version() + stages.version();
    }

    @Override
    public DeploymentId id() {
        return id;
    }

    @Override
    public Map<Address, Head> ownHeads() throws IOException, InterruptedException {
        session.sync();
        Map<Address, Head> heads = new LinkedHashMap<>();
        new TreeMap<>(details(history()).heads()).forEach((agent, head) -> heads.put(id.addressOf(agent), head));
        heads.keySet().removeIf(agent -> !roster.isOwn(agent));
        return heads;
    }

    @Override
    public String author() throws IOException {
        return history().current().author();
    }

    @Override
    public Closeable stepAside() {
        return session.line().stepAside();
    }

    @Override
    public InputStream subgraphOf(Head head) throws IOException, InterruptedException {
        publisher.restock(history(), details(history()));
        return archive.chunks().open(requireNonNull(head.subgraph()));
    }

    @Override
    public Table tableOf(Head head) throws IOException, InterruptedException {
        return head.sheet() == null ? Table.EMPTY : archive.table(head.salt(), head.sheet());
    }

    public List<History.Entry> revisions() throws IOException, InterruptedException {
        session.sync();
        return history().entries();
    }

    /** None if it does not exist yet. */
    public List<History.Entry> revisionsIfAny() throws IOException, InterruptedException {
        session.sync();
        History history = watch.newest();
        return history == null ? List.of() : history.entries();
    }

    public Stages stages() {
        return stages;
    }

    public Upkeep upkeep() {
        return new Upkeep(this, session, roster, archive, watch, publisher, doubts);
    }

    /** An output is null until the attributes that it reads are known. Among replicas, the first one's count. */
    public Map<String, Value> outputs(Audience audience) throws IOException, InterruptedException {
        session.sync();
        return new OutputValues(id, archive, watch, left()).of(history(), assess(history(), audience), audience);
    }

    DeploymentStatus assess(History history, Audience audience) throws IOException, InterruptedException {
        return stages.assess(history, audience);
    }

    /** As if the revision were not staged. */
    DeploymentStatus assessPlainly(History history, Audience audience) throws IOException, InterruptedException {
        return new Assessment(
                        id, id.owner(), Assessment.Aim.of(history, details(history)), roster, watch.accounts(), left())
                .of(audience);
    }

    private Set<Instance> reporters() {
        Set<Instance> reporters = new HashSet<>(watch.accounts().keySet());
        reporters.removeAll(left());
        return reporters;
    }

    private Set<Instance> left() {
        return absences.among(watch.accounts(), session.line().date());
    }

    History history() throws RefusedException {
        History history = watch.newest();
        if (history == null) {
            String why = session.lastDrop().isEmpty() ? "`tutti status` lists them" : session.lastDrop();
            throw new RefusedException("there is no deployment '" + id.id() + "'; " + why);
        }
        return history;
    }

    Details details(History history) throws IOException, InterruptedException {
        return archive.details(history, history.current());
    }

    private static Map<String, Value> inputs(Details details) {
        Map<String, Value> inputs = new TreeMap<>();
        details.inputs().forEach((name, json) -> inputs.put(name, Value.fromJson(json)));
        return inputs;
    }
}
