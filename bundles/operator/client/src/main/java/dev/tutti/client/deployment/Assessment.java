package dev.tutti.client.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.DeploymentStatus.State;
import dev.tutti.client.deployment.InstanceStatus.Standing;
import dev.tutti.client.placement.Allotment;
import dev.tutti.client.placement.Testimony;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.session.Roster;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.bid.Showing;
import dev.tutti.planner.bid.Tender;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.planner.split.Gauge;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.Revision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges a deployment from its record, the agents' reports and who is online. */
record Assessment(
        DeploymentId id,
        String organisation,
        Aim aim,
        Roster roster,
        Map<Instance, Account> accounts,
        Set<Instance> left) {
    /**
     * What the instances are measured against. Agents are given by name.
     *
     * @param gone whether it is an undeploy
     * @param owed see {@link Details}
     */
    record Aim(
            Revision revision,
            boolean gone,
            Map<String, Head> heads,
            Map<String, Long> owed,
            Map<String, List<String>> nodes,
            Map<String, List<Gauge>> gauges,
            List<Tender> tenders,
            UnaryOperator<String> roles) {
        static Aim of(History history, Details details) {
            Map<String, List<String>> nodes = new HashMap<>();
            details.ledger()
                    .nodes()
                    .forEach((name, node) -> nodes.computeIfAbsent(node.agent(), any -> new ArrayList<>())
                            .add(name));
            return new Aim(
                    history.current().revision(),
                    history.current().model() == null,
                    details.heads(),
                    details.owed(),
                    nodes,
                    details.gauges(),
                    details.tenders(),
                    details.ledger().roles());
        }
    }

    DeploymentStatus of(Audience audience) throws RefusedException {
        roster.open(aim.heads().keySet().stream().map(id::addressOf).toList());
        Map<Address, List<Instance>> reporters =
                accounts.keySet().stream().collect(Collectors.groupingBy(Instance::address));
        List<InstanceStatus> all = new ArrayList<>();
        boolean complete = true;
        List<Allotment> placements = new ArrayList<>();
        // The agents of a pattern count as one, with their instances as its replicas.
        Map<String, Boolean> arrived = new HashMap<>();
        Map<String, Boolean> excused = new HashMap<>();
        Set<String> working = new HashSet<>();
        Set<String> expected = new HashSet<>();
        Set<String> unplaced = new HashSet<>();
        for (Map.Entry<String, Head> head : new TreeMap<>(aim.heads()).entrySet()) {
            var agent = id.addressOf(head.getKey());
            Set<String> names = new TreeSet<>();
            Stream.concat(roster.instancesOf(agent).stream(), reporters.getOrDefault(agent, List.of()).stream())
                    .forEach(instance -> names.add(instance.name()));
            List<InstanceStatus> instances = (names.isEmpty() ? Stream.of("") : names.stream())
                    .filter(name -> audience.includes(agent, name))
                    .filter(name -> name.isEmpty() || !left.contains(new Instance(agent, name)))
                    .map(name -> of(agent, name, nodesOf(head.getKey())))
                    .toList();
            all.addAll(instances);
            List<Allotment> lots = placementsOn(agent, names);
            placements.addAll(lots);
            String role = aim.roles().apply(head.getKey());
            if (!instances.isEmpty()) {
                arrived.merge(
                        role,
                        instances.stream().anyMatch(each -> each.standing().hasArrived())
                                && lots.stream().allMatch(Allotment::isSettled),
                        Boolean::logicalOr);
                if (instances.stream()
                        .anyMatch(each -> each.standing().hasArrived() && each.standing() != Standing.STANDING_BY)) {
                    working.add(role);
                } else if (lots.isEmpty() && instances.stream().anyMatch(each -> isExpected(each, head.getValue()))) {
                    expected.add(role);
                }
                if (instances.stream().anyMatch(InstanceStatus::online)
                        && !lots.stream().allMatch(Allotment::isSettled)) {
                    unplaced.add(role);
                }
                excused.put(role, head.getValue().urgency().absent().contains(role));
            }
            complete &= instances.stream()
                    .allMatch(each -> each.standing().hasArrived() || !(each.online() || audience.requireAll()));
        }
        // Those that stand by do not stand in for one that matches, and each agent owes its own count.
        expected.removeAll(working);
        Stream.concat(expected.stream(), unplaced.stream()).forEach(role -> arrived.put(role, false));
        boolean everywhere = !arrived.containsValue(false);
        complete &= arrived.entrySet().stream()
                .allMatch(each -> each.getValue() || excused.getOrDefault(each.getKey(), false));
        if (all.isEmpty() && audience.only() != null) {
            throw new RefusedException(id.nameIn(organisation) + " has no instance '" + audience.only() + "'");
        }
        return new DeploymentStatus(
                id.nameIn(organisation),
                aim.revision().number(),
                state(all, complete && everywhere),
                all,
                complete,
                placements,
                null);
    }

    /** Whether it has yet to arrive, and would take part by the facts that it has last told. */
    private boolean isExpected(InstanceStatus status, Head head) {
        if (status.standing().hasArrived() || status.instance().isEmpty()) {
            return false;
        }
        var instance = new Instance(status.agent(), status.instance());
        Presence presence = roster.presenceOf(instance);
        return presence != null
                && !roster.hasLeft(instance)
                && head.selectors().stream().anyMatch(selector -> Inventory.mayMatch(selector, instance, presence));
    }

    /** Of all the agent's instances, whichever of them are asked about. */
    private List<Allotment> placementsOn(Address agent, Set<String> names) {
        List<Tender> tenders = aim.tenders().stream()
                .filter(tender -> AgentPattern.covers(tender.agent(), id.nameOf(agent)))
                .toList();
        Map<String, Account> told = new TreeMap<>();
        names.stream()
                .map(name -> new Instance(agent, name))
                .filter(instance -> !left.contains(instance) && !roster.hasLeft(instance))
                .forEach(instance -> told.put(instance.name(), accounts.getOrDefault(instance, Account.NONE)));
        if (tenders.isEmpty()
                && (id.owner().equals(organisation)
                        || told.values().stream()
                                .allMatch(each -> each.notes(Showing.FACT).isEmpty()))) {
            return List.of();
        }
        List<Testimony.Witness> witnesses = new ArrayList<>();
        told.forEach((name, account) -> {
            InstanceStatus status = of(agent, name, List.of());
            witnesses.add(new Testimony.Witness(
                    name,
                    status.online(),
                    account.revision(),
                    account.running() == aim.revision().number(),
                    status.standing().hasArrived(),
                    account.notes(Showing.FACT)));
        });
        return Testimony.of(agent, roster.isOwn(agent), tenders, witnesses);
    }

    private List<String> nodesOf(String agent) {
        return aim.nodes().getOrDefault(aim.roles().apply(agent), List.of());
    }

    private State state(List<InstanceStatus> instances, boolean done) {
        Set<Standing> standings =
                instances.stream().map(InstanceStatus::standing).collect(Collectors.toSet());
        if (standings.contains(Standing.FAILED) || standings.contains(Standing.REFUSED)) {
            return State.FAILED;
        } else if (standings.contains(Standing.ROLLED_BACK) && !standings.contains(Standing.ROLLING_BACK)) {
            return State.ROLLED_BACK;
        } else if (!done && standings.contains(Standing.AWAITING_APPROVAL)) {
            return State.AWAITING_APPROVAL;
        } else if (aim.gone()) {
            return done ? State.UNDEPLOYED : State.UNDEPLOYING;
        } else if (done) {
            return standings.contains(Standing.DRIFTED) ? State.DRIFTED : State.DEPLOYED;
        }
        return standings.equals(Set.of(Standing.BEHIND)) ? State.PENDING : State.DEPLOYING;
    }

    private InstanceStatus of(Address agent, String name, List<String> nodes) {
        Instance instance = name.isEmpty() ? null : new Instance(agent, name);
        Account account = accounts.getOrDefault(instance, Account.NONE);
        Presence presence = instance == null ? null : roster.presenceOf(instance);
        boolean own = roster.isOwn(agent);
        // Another organisation's instance tells its presence to nobody else. One that has answered is taken to be
        // there.
        boolean online = instance != null && (own ? roster.isOnline(instance) : account.newestHeardOf() >= rank());
        String trouble = !online
                ? ""
                : presence == null || presence.trouble().isEmpty() ? account.troubleWith(rank()) : presence.trouble();
        String refused = account.objection(Report.REFUSED, rank());
        String awaiting = account.objection(Report.AWAITING, rank());
        Standing standing;
        String note;
        if (!refused.isEmpty()) {
            standing = Standing.REFUSED;
            note = refused;
        } else if (!awaiting.isEmpty()) {
            standing = Standing.AWAITING_APPROVAL;
            note = "waiting for " + awaiting + ": `tutti approve " + id.nameIn(agent.organisation()) + "`";
        } else if (!trouble.isEmpty()) {
            standing = Standing.FAILED;
            note = trouble;
        } else {
            standing = standing(agent, account, online);
            String fetching = standing == Standing.BEHIND ? account.note(Report.FETCHING) : "";
            String held = standing == Standing.BEHIND ? account.objection(Report.HELD, rank()) : "";
            note = !online
                    ? (own ? "offline" : "has not answered yet")
                    : !held.isEmpty()
                            ? InstanceStatus.WAITING + held
                            : fetching.isEmpty() ? "" : "fetching " + fetching;
        }
        if (note.isEmpty()
                && Revision.numberOf(account.revision()) > aim.revision().number()) {
            note = "at revision " + Revision.numberOf(account.revision()) + ", of which there is no record here";
        }
        Failure setback = account.revision() == rank() ? account.setback() : null;
        if (setback != null && setback.isRecall()) {
            setback = null;
            note = note.isEmpty() ? "called back, since the revision was aborted" : note;
        }
        return new InstanceStatus(
                agent,
                name,
                online,
                account.running(),
                standing,
                units(account, nodes),
                setback,
                note,
                !id.owner().equals(organisation)
                        ? NodeValue.toldBy(account)
                        : aim.gauges().getOrDefault(aim.roles().apply(id.nameOf(agent)), List.of()).stream()
                                .map(gauge -> NodeValue.of(gauge, account))
                                .toList());
    }

    private long rank() {
        return aim.revision().rank();
    }

    private Standing standing(Address agent, Account account, boolean online) {
        List<Status> unsettled = account.units().values().stream()
                .filter(unit -> !unit.settled())
                .toList();
        List<Failure> failures =
                unsettled.stream().map(Status::failure).filter(Objects::nonNull).toList();
        boolean stuck = failures.stream().anyMatch(failure -> failure.attempt() != 0);
        boolean calm = !stuck
                && unsettled.stream()
                        .allMatch(unit ->
                                unit.failure() != null || unit.waitingFor().equals(Status.RESTART));
        if (account.revision() != rank()) {
            // An offline instance owes nothing if its subgraph has stayed the same, and it was running it.
            long owed = aim.owed().getOrDefault(id.nameOf(agent), 0L);
            if (!online
                    && owed == 0
                    && requireNonNull(aim.heads().get(id.nameOf(agent))).subgraph() == null) {
                return Standing.ARRIVED;
            }
            boolean excused = !online && account.revision() >= owed && calm && account.setback() == null;
            return excused && (account.revision() > 0 || (roster.isOwn(agent) && roster.countOf(agent) <= 1))
                    ? arrival(account)
                    : Standing.BEHIND;
        } else if (stuck) {
            // A first revision has none to go back to, but its agent has kept the runtime or settings that it had.
            return id.isRuntimeOf(agent) || id.holdsSettings() ? Standing.ROLLED_BACK : Standing.FAILED;
        } else if (account.setback() != null) {
            boolean atRest = unsettled.stream().allMatch(unit -> unit.running().isEmpty() || unit.failure() != null);
            return calm || (atRest && !failures.isEmpty()) ? Standing.ROLLED_BACK : Standing.ROLLING_BACK;
        }
        return !calm ? Standing.WORKING : unsettled.isEmpty() ? arrival(account) : Standing.DRIFTED;
    }

    private static Standing arrival(Account account) {
        Collection<Status> units = account.units().values();
        return (!units.isEmpty() || !account.note(Report.STANDBY).isEmpty())
                        && units.stream().allMatch(Status::standsBy)
                ? Standing.STANDING_BY
                : Standing.ARRIVED;
    }

    /** A node of the model that the instance has not told of yet is in its initial state. */
    private static List<Status> units(Account account, List<String> nodes) {
        Map<String, Integer> order = new HashMap<>();
        nodes.forEach(node -> order.put(node, order.size()));
        List<Status> units = new ArrayList<>(account.units().values());
        Set<String> told =
                units.stream().filter(unit -> !unit.link()).map(Status::node).collect(Collectors.toSet());
        String declined = account.note(Report.STANDBY);
        nodes.stream()
                .filter(node -> !told.contains(node))
                .forEach(node ->
                        units.add(new Status(node, node, false, "initial", "", declined, null, !declined.isEmpty())));
        units.sort(Comparator.comparing(Status::link)
                .thenComparing(unit -> order.getOrDefault(unit.node(), order.size())));
        return units;
    }
}
