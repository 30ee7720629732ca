package dev.tutti.client.deployment;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.DeploymentStatus.State;
import dev.tutti.client.deployment.InstanceStatus.Standing;
import dev.tutti.client.session.Session;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Follows a revision that sends agents to another broker. One that gets there says so there; one that fails, on the old. */
public final class Move {
    private static final long TURN_MILLIS = 150;
    private static final Set<Standing> WRONG = Set.of(Standing.ROLLED_BACK, Standing.FAILED, Standing.REFUSED);

    private final Operator from;
    private final Operator to;
    private final Deployment here;
    private final Deployment there;
    private final Map<String, InstanceStatus> instances = new TreeMap<>();

    /** An instance on its way is offline on both brokers, and is still waited for. */
    private final Set<String> awaited = new HashSet<>();

    /** Call once the revision has been published on the old broker. */
    public Move(Operator from, Operator to, String id) throws IOException {
        this.from = from;
        this.to = to;
        here = from.deployment(id);
        there = to.deployment(id);
        to.session().bePatient();
    }

    public DeploymentStatus follow(Proposal own, Audience audience, Observer observer)
            throws IOException, InterruptedException {
        while (true) {
            DeploymentStatus old = here.status(audience);
            if (here.history().rank() != own.history().rank()) {
                throw new RefusedException("revision " + own.revision() + " has been superseded");
            }
            for (InstanceStatus instance : old.instances()) {
                if (instance.online() || !instances.containsKey(instance.name())) {
                    note(instance, audience);
                }
            }
            if (isHeard(to.session())) {
                there.status(audience).instances().stream()
                        .filter(InstanceStatus::online)
                        .forEach(instance -> note(instance, audience));
            }
            DeploymentStatus status = together(old);
            observer.progress(status);
            if (status.complete() || status.hasGoneWrong()) {
                return status;
            }
            from.session()
                    .await("the agents, here or on the new broker" + lossOf(to.session()), TURN_MILLIS, () -> false);
        }
    }

    private static boolean isHeard(Session session) throws IOException, InterruptedException {
        session.await("the agents, here or on the new broker" + lossOf(session), TURN_MILLIS, () -> false);
        return session.isSynced();
    }

    private static String lossOf(Session session) {
        return session.connection() != null || session.lastLoss().isEmpty() ? "" : " (" + session.lastLoss() + ")";
    }

    private void note(InstanceStatus instance, Audience audience) {
        instances.put(instance.name(), instance);
        if (instance.online() || audience.requireAll() || instance.standing() == Standing.WORKING) {
            awaited.add(instance.name());
        }
    }

    private DeploymentStatus together(DeploymentStatus old) {
        List<InstanceStatus> all = List.copyOf(instances.values());
        List<Standing> standings = all.stream()
                .filter(each -> awaited.contains(each.name()) || each.standing().hasArrived())
                .map(InstanceStatus::standing)
                .toList();
        boolean over =
                !standings.isEmpty() && standings.stream().allMatch(each -> each.hasArrived() || WRONG.contains(each));
        State state;
        if (!over) {
            state = standings.contains(Standing.AWAITING_APPROVAL) ? State.AWAITING_APPROVAL : State.DEPLOYING;
        } else if (standings.stream().allMatch(Standing::hasArrived)) {
            state = State.DEPLOYED;
        } else {
            state = standings.contains(Standing.FAILED) || standings.contains(Standing.REFUSED)
                    ? State.FAILED
                    : State.ROLLED_BACK;
        }
        return new DeploymentStatus(old.id(), old.revision(), state, all, state == State.DEPLOYED);
    }
}
