package dev.tutti.simulation;

import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.unit.Phase;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.transport.Message;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Checks each operation against the promises, from the models that were published and nothing of the planner's. */
class Judge {
    /** By rank. An undeploy is an edition with no parts. */
    private final TreeMap<Long, Edition> published = new TreeMap<>();

    private final Map<String, Set<String>> versionsStarted = new HashMap<>();
    private final Set<Gateway> hadFailure = new HashSet<>();
    private final List<Gateway> gateways;
    private boolean contested;
    private boolean undeployInOrder;

    Judge(List<Gateway> gateways) {
        this.gateways = gateways;
    }

    void publishes(long rank, Edition edition) {
        contested |=
                !published.isEmpty() && !Objects.equals(published.lastEntry().getValue(), edition.parent());
        published.put(rank, edition);
    }

    /** Whether a revision was made without knowledge of the one before. */
    boolean isContested() {
        return contested;
    }

    Edition editionOf(long rank) {
        return published.get(rank);
    }

    /** From now on the whole fleet is on one revision, and goes to none. */
    void expectUndeploy() {
        undeployInOrder = true;
    }

    void failed(Gateway gateway) {
        hadFailure.add(gateway);
    }

    boolean sawFailure() {
        return !hadFailure.isEmpty();
    }

    void started(Workloads.Thing thing) {
        versionsStarted.computeIfAbsent(thing.who, any -> new HashSet<>()).add(thing.image + " " + thing.setting);
    }

    static String identityOf(Job job) {
        return job.blueprint().revision() + " " + job.inputs(place -> place, Map.of()) + " "
                + (job.news() == null ? "" : job.news().batch());
    }

    void begins(Gateway gateway, Job job, Workloads.Thing thing) {
        Phase phase = job.step().phase();
        if (phase == Phase.CHECK) {
            return;
        }
        checkNotRepeated(job, thing);
        if (job.unit().isLink()) {
            return;
        }
        Edition edition = published.get(job.blueprint().revision());
        Part part = edition.named(job.unit().node());
        thing.who = part.who();
        switch (phase) {
            case STOP -> checkStop(gateway, edition, part);
            case DELETE -> checkDelete(gateway, job.blueprint().revision(), part);
            default -> {
                Violation.unless(
                        phase == Phase.START || !thing.running, () -> part.who() + " is stopped before it is changed");
                checkOrder(job, edition, part, thing);
            }
        }
    }

    private static void checkNotRepeated(Job job, Workloads.Thing thing) {
        String title = job.step().title();
        Violation.unless(
                !identityOf(job).equals(thing.finished.get(title)),
                () -> "no finished step is repeated, but " + title + " of "
                        + job.unit().id() + " is");
        // A step gives cause to run again those after it, and a stop all but the creation.
        switch (job.step().phase()) {
            case STOP -> thing.finished.keySet().retainAll(Set.of("create"));
            case CREATE -> thing.finished.clear();
            default -> thing.finished.keySet().removeIf(step -> !step.equals("create") && !step.equals("configure"));
        }
    }

    /** A step that is new to a node runs only once what the node needs has started as that revision has it, or later. */
    private void checkOrder(Job job, Edition edition, Part part, Workloads.Thing thing) {
        boolean isNew = job.step().phase() == Phase.CREATE
                ? !part.image().equals(thing.image)
                : !part.setting().equals(thing.setting);
        // A node that was stopped for a change which a peer then gave up is started again rather than left down.
        boolean abandoned = sawFailure() && versionsStarted.containsKey(part.who());
        if (!isNew || contested || abandoned) {
            return;
        }
        for (String name : part.awaited()) {
            Part needed = edition.named(name);
            Set<String> started = versionsStarted.getOrDefault(needed.who(), Set.of());
            boolean inTime = published.tailMap(job.blueprint().revision()).values().stream()
                    .map(later -> later.who(needed.who()))
                    .anyMatch(then -> then != null && started.contains(then.version()));
            Violation.unless(
                    inTime,
                    () -> "order: " + part.who() + " runs " + job.step().title() + " before " + needed.who()
                            + " has started as " + needed.version());
        }
    }

    private void checkStop(Gateway gateway, Edition edition, Part part) {
        if (undeployInOrder) {
            for (Part dependant : edition.parts()) {
                Violation.unless(
                        !dependant.awaited().contains(part.name())
                                || !exists(dependant, gateway)
                                || part.type().equals("Checked")
                                || part.reads() != null,
                        () -> "order: " + part.who() + " stops before its dependant " + dependant.who()
                                + " is deleted");
            }
        } else if (!contested && !hadFailure.contains(gateway)) {
            boolean constant = published.values().stream()
                    .dropWhile(each -> each.who(part.who()) == null)
                    .map(each -> each.who(part.who()))
                    .allMatch(then -> then != null && then.version().equals(part.version()) && then.reads() == null);
            Violation.unless(!constant, () -> "what did not change is not touched, but " + part.who() + " is stopped");
        }
    }

    private void checkDelete(Gateway gateway, long revision, Part part) {
        if (undeployInOrder) {
            for (Part dependant : published.get(revision).parts()) {
                Violation.unless(
                        !dependant.awaited().contains(part.name()) || !exists(dependant, gateway),
                        () -> "order: " + part.who() + " is deleted before its dependant " + dependant.who());
            }
        }
        Collection<Edition> later = published.tailMap(revision).values();
        boolean rolledBack = hadFailure.contains(gateway)
                && published.headMap(revision).values().stream().anyMatch(earlier -> earlier.who(part.who()) == null);
        Violation.unless(
                rolledBack || later.stream().anyMatch(each -> each.who(part.who()) == null),
                () -> "no needless delete, but " + part.who() + " is deleted");
        List<Part> heirs = later.stream()
                .filter(each -> each.who(part.who()) == null)
                .map(each -> each.parts().stream()
                        .filter(heir -> heir.family().equals(part.family()))
                        .findFirst()
                        .orElse(null))
                .toList();
        if (!rolledBack
                && !contested
                && heirs.stream().allMatch(heir -> heir != null && !heir.agent().equals(part.agent()))) {
            Violation.unless(
                    heirs.stream().anyMatch(heir -> versionsStarted.containsKey(heir.who())),
                    () -> "order: " + part.who() + " is deleted before its successor has started");
        }
    }

    /** Replicas of one agent do not wait for each other. */
    private boolean exists(Part part, Gateway seenFrom) {
        return (part.agent().equals(seenFrom.instance.address().name()) ? Stream.of(seenFrom) : gateways.stream())
                .flatMap(each -> each.workloads.things.values().stream())
                .anyMatch(thing -> part.who().equals(thing.who));
    }

    /** Every instance runs its part of the edition, set up as it says, and nothing else. */
    void checkConverged(Edition edition) {
        for (Gateway gateway : gateways) {
            String agent = gateway.instance.address().name();
            List<String> wanted = new ArrayList<>();
            for (Part part : edition.parts()) {
                if (part.agent().equals(agent)) {
                    wanted.add(part.who() + " " + part.version() + " running");
                }
                part.needs()
                        .forEach((name, type) -> Stream.of(part, edition.named(name))
                                .filter(end ->
                                        type.equals("Linked") && end.agent().equals(agent))
                                .forEach(end -> wanted.add("link running")));
            }
            List<String> found = gateway.workloads.things.values().stream()
                    .map(thing -> (thing.who == null ? "link" : thing.who + " " + thing.image + " " + thing.setting)
                            + (thing.running ? " running" : ""))
                    .sorted()
                    .toList();
            Violation.unless(
                    found.equals(wanted.stream().sorted().toList()),
                    () -> "convergence: " + gateway.instance + " has " + found + " and not " + wanted);
            gateway.workloads.things.values().stream()
                    .filter(thing -> thing.who != null)
                    .forEach(thing -> checkPeer(edition, thing));
            gateway.workloads.things.values().forEach(this::checkMembers);
        }
    }

    /** Each gateway's chain is whole on the broker, and has every operation that began, and every end that was safe. */
    void checkTrails(Collection<Message> retained) {
        for (Gateway gateway : gateways) {
            List<String> told = new ArrayList<>();
            PlainEnvelopes.trailOf(gateway.instance, retained)
                    .forEach(event -> told.add(
                            String.join(" ", event.subject(), event.fact(Event.OPERATION), event.fact(Event.RESULT))
                                    .strip()));
            Stream.concat(gateway.workloads.begun.stream(), gateway.workloads.ended.stream())
                    .forEach(done -> Violation.unless(
                            told.remove(done), () -> "audit: " + gateway.instance + " does not tell of " + done));
            // A crash may come between an entry and the operation, but no end is told twice.
            long ends =
                    told.stream().filter(each -> each.endsWith(" succeeded")).count();
            Violation.unless(
                    ends <= gateway.workloads.endsInDoubt,
                    () -> "audit: " + gateway.instance + " tells of more than it has done: " + told);
        }
    }

    private void checkMembers(Workloads.Thing link) {
        for (String member : link.members) {
            List<String> all = gateways.stream()
                    .map(each -> each.instance)
                    .filter(each -> each.address().equals(Instance.parse(member).address()))
                    .map(Instance::toString)
                    .toList();
            Violation.unless(
                    link.members.containsAll(all), () -> "convergence: a link has " + link.members + " and not " + all);
        }
    }

    private void checkPeer(Edition edition, Workloads.Thing thing) {
        String reads = edition.who(thing.who).reads();
        boolean right = reads == null
                ? thing.peer == null
                : gateways.stream()
                        .flatMap(each -> each.workloads.things.values().stream())
                        .anyMatch(
                                peer -> edition.named(reads).who().equals(peer.who) && peer.address.equals(thing.peer));
        Violation.unless(
                right, () -> "convergence: " + thing.who + " is configured with the stale address " + thing.peer);
    }
}
