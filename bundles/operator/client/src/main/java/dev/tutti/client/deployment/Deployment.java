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
import dev.tutti.client.sites.Table;
import dev.tutti.client.twin.Overrides;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.split.Ledger;
import dev.tutti.planner.split.Strategy;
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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One deployment, as its operator reads and changes it. Nothing here is needed for it to go on. */
public final class Deployment implements Approvable {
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

    /** Gives the overrides that are to stand, from those that do. */
    public interface OverrideChange {
        Overrides to(Overrides standing) throws IOException;
    }

    private final DeploymentId id;
    private final Session session;
    private final Roster roster;
    private final Archive archive;
    private final Watch watch;
    private final Chronicle chronicle;
    private final Assessor assessor;
    private final Publisher publisher;
    private final Stages stages;
    private final Aims aims;
    private final Reviser reviser;
    private final Doubts doubts;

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
        this.id = id;
        this.doubts = doubts;
        this.session = session;
        this.roster = roster;
        archive = new Archive(session, id, disk, folder);
        watch = new Watch(session, roster, id);
        chronicle = new Chronicle(id, session, archive, watch);
        assessor = new Assessor(chronicle, roster, new Absences(roster, disk, folder));
        publisher = new Publisher(session, roster, archive, watch, id);
        stages = new Stages(chronicle, assessor, roster, disk, folder);
        aims = new Aims(chronicle, assessor, roster, neighbours);
        reviser = new Reviser(chronicle, assessor, stages, publisher, roster, neighbours, doubts, gate);
        watch.know(archive.history());
    }

    /** Until this is called, only its record can be read. */
    public void watchReports() {
        watch.watchReports();
    }

    public static boolean isRecordedIn(Path folder) {
        return Files.exists(Archive.historyIn(folder));
    }

    /** The inputs as this machine last knew them. It needs no broker, so the model can be read while that is dialled. */
    public Map<String, Value> lastKnownInputs() throws IOException, InterruptedException {
        History history = watch.newest();
        return history == null || !archive.isAtHand(history.current().details())
                ? Map.of()
                : details(history).inputValues();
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
        return reviser.revise(decision, aims.deploy(commit, model, fallback, strategy));
    }

    /** With {@code force}, no deletion waits for those that are offline now, nor stops at a failure. */
    public Proposal undeploy(boolean force, Decision decision)
            throws IOException, InterruptedException, InvalidModelException {
        return reviser.revise(decision, aims.undeploy(force));
    }

    /** For a commit that no longer lists it. */
    public Proposal prune(String commit, Decision decision)
            throws IOException, InterruptedException, InvalidModelException {
        return reviser.revise(decision, aims.prune(commit));
    }

    /** Runs again what has failed or is stuck. */
    public Proposal retry(boolean force) throws IOException, InterruptedException, InvalidModelException {
        return reviser.revise(any -> true, aims.retry(force));
    }

    /** Deploys the current model again, for the agents that its patterns have come to cover. */
    Proposal extend(History of) throws IOException, InterruptedException, InvalidModelException {
        return reviser.revise(
                next -> next.history().parentRank() == of.rank()
                        && next.deletions().isEmpty(),
                aims.again(of.current()));
    }

    /** Deploys an earlier revision's model and inputs; by default, the last that differ from the current ones. */
    public Proposal rollback(@Nullable Integer to, Decision decision)
            throws IOException, InterruptedException, InvalidModelException {
        return reviser.revise(decision, aims.rollback(to));
    }

    /** Deploys the current model with other overrides, which are for one instance {@code alone} or for many. */
    public Proposal override(OverrideChange change, boolean alone)
            throws IOException, InterruptedException, InvalidModelException {
        return reviser.revise(Proposal::isNew, aims.override(change, alone));
    }

    /** Those of the newest revision that has been heard of. */
    public Details knownDetails() throws IOException, InterruptedException {
        return details(history());
    }

    @Override
    public List<String> twinsToldBy(Instance instance) {
        return watch.accounts().getOrDefault(instance, Account.NONE).twins();
    }

    /** Removes what proposals that were not published have left on this machine, as the next revision would. */
    public void discardDrafts() throws IOException, InterruptedException {
        chronicle.discardDrafts();
    }

    /** Copies to this machine what only the broker has of the record. */
    public void keepRecord() throws IOException, InterruptedException {
        chronicle.keep();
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

    /** For one that is not followed. Throws an {@link OvertakenException} if another has taken its place. */
    public void checkCurrent(Proposal own) throws IOException, InterruptedException {
        watch.catchUp();
        new Follower(this, session, roster, watch, publisher).checkStillCurrent(own, history(), knownDetails());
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
        return new OutputValues(id, archive, watch, assessor.left())
                .of(history(), assess(history(), audience), audience);
    }

    DeploymentStatus assess(History history, Audience audience) throws IOException, InterruptedException {
        return stages.assess(history, audience);
    }

    History history() throws RefusedException {
        return chronicle.history();
    }

    Details details(History history) throws IOException, InterruptedException {
        return chronicle.details(history);
    }
}
