package dev.tutti.client.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.DeploymentStatus.State;
import dev.tutti.client.deployment.InstanceStatus.Standing;
import dev.tutti.client.session.Roster;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.document.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges a deployment from its record, the agents' reports and who is online. */
record Assessment(
        String id,
        String organisation,
        History history,
        Details details,
        Roster roster,
        Map<Instance, Account> accounts) {

    DeploymentStatus of(Audience audience) throws RefusedException {
        Map<String, List<String>> nodes = new HashMap<>();
        details.ledger()
                .nodes()
                .forEach((name, node) -> nodes.computeIfAbsent(node.agent(), any -> new ArrayList<>())
                        .add(name));
        Map<Address, List<Instance>> reporters =
                accounts.keySet().stream().collect(Collectors.groupingBy(Instance::address));
        List<InstanceStatus> all = new ArrayList<>();
        boolean complete = true;
        boolean everywhere = true;
        for (Map.Entry<String, Head> head : new TreeMap<>(details.heads()).entrySet()) {
            var agent = new Address(head.getKey(), organisation);
            Set<String> names = new TreeSet<>();
            Stream.concat(roster.instancesOf(agent).stream(), reporters.getOrDefault(agent, List.of()).stream())
                    .forEach(instance -> names.add(instance.name()));
            List<InstanceStatus> instances = (names.isEmpty() ? Stream.of("") : names.stream())
                    .filter(name -> audience.includes(agent, name))
                    .map(name -> of(agent, name, nodes.getOrDefault(agent.name(), List.of())))
                    .toList();
            all.addAll(instances);
            boolean anyArrived = instances.isEmpty()
                    || instances.stream().anyMatch(each -> each.standing().hasArrived());
            boolean excused = head.getValue().urgency().absent().contains(agent.name());
            everywhere &= anyArrived;
            complete &= (anyArrived || excused)
                    && instances.stream()
                            .allMatch(
                                    each -> each.standing().hasArrived() || !(each.online() || audience.requireAll()));
        }
        if (all.isEmpty() && audience.only() != null) {
            throw new RefusedException(id + " has no instance '" + audience.only() + "'");
        }
        return new DeploymentStatus(
                id, history.current().revision().number(), state(all, complete && everywhere), all, complete);
    }

    private State state(List<InstanceStatus> instances, boolean done) {
        Set<Standing> standings =
                instances.stream().map(InstanceStatus::standing).collect(Collectors.toSet());
        if (standings.contains(Standing.FAILED)) {
            return State.FAILED;
        } else if (standings.contains(Standing.ROLLED_BACK) && !standings.contains(Standing.ROLLING_BACK)) {
            return State.ROLLED_BACK;
        } else if (history.current().model() == null) {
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
        boolean online = instance != null && roster.isOnline(instance);
        String trouble = !online || presence == null
                ? ""
                : presence.trouble().isEmpty() ? account.troubleWith(history.rank()) : presence.trouble();
        Standing standing = trouble.isEmpty() ? standing(agent, account, online) : Standing.FAILED;
        String note = trouble;
        if (note.isEmpty() && (!online || standing == Standing.BEHIND)) {
            String fetching = account.note(Report.FETCHING);
            note = !online ? "offline" : fetching.isEmpty() ? "" : "fetching " + fetching;
        }
        boolean current = account.revision() == history.rank();
        return new InstanceStatus(
                agent, name, online, standing, units(account, nodes), current ? account.setback() : null, note);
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
        if (account.revision() != history.rank()) {
            // An offline instance owes nothing if its subgraph has stayed the same, and it was running it.
            long owed = details.owed().getOrDefault(agent.name(), 0L);
            if (!online
                    && owed == 0
                    && requireNonNull(details.heads().get(agent.name())).subgraph() == null) {
                return Standing.ARRIVED;
            }
            boolean excused = !online && account.revision() >= owed && calm && account.setback() == null;
            return excused
                            && (account.revision() > 0
                                    || roster.instancesOf(agent).size() <= 1)
                    ? Standing.ARRIVED
                    : Standing.BEHIND;
        } else if (stuck) {
            return Standing.FAILED;
        } else if (account.setback() != null) {
            boolean atRest = unsettled.stream().allMatch(unit -> unit.running().isEmpty() || unit.failure() != null);
            return calm || (atRest && !failures.isEmpty()) ? Standing.ROLLED_BACK : Standing.ROLLING_BACK;
        }
        return !calm ? Standing.WORKING : unsettled.isEmpty() ? Standing.ARRIVED : Standing.DRIFTED;
    }

    /** A node of the model that the instance has not told of yet is in its initial state. */
    private static List<Status> units(Account account, List<String> nodes) {
        Map<String, Integer> order = new HashMap<>();
        nodes.forEach(node -> order.put(node, order.size()));
        List<Status> units = new ArrayList<>(account.units().values());
        Set<String> told =
                units.stream().filter(unit -> !unit.link()).map(Status::node).collect(Collectors.toSet());
        nodes.stream()
                .filter(node -> !told.contains(node))
                .forEach(node -> units.add(new Status(node, node, false, "initial", "", "", null, false)));
        units.sort(Comparator.comparing(Status::link)
                .thenComparing(unit -> order.getOrDefault(unit.node(), order.size())));
        return units;
    }
}
