package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Unit;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What becomes of the jobs that were begun for another revision than the one now wanted. */
record Overtaking(Installation installation, Blueprint target) {

    /** Those to cancel, since they may be stuck on just what the wanted revision mends, or hold up its host. */
    List<Job> among(Collection<Job> running) {
        Set<String> changing = new HashSet<>();
        Set<String> hosts = new HashSet<>();
        for (Installed now : installation.all()) {
            if (now.runsAgainAs(target.units().get(now.state().id()))) {
                changing.add(now.state().id());
                hosts.add(now.unit().host());
            }
        }
        return running.stream()
                .filter(job -> switch (job.step().phase()) {
                    case DELETE -> false;
                    case CALL -> hosts.contains(job.unit().host());
                    case STOP ->
                        hasMendedStop(
                                job, requireNonNull(installation.get(job.unit().id())));
                    default -> hosts.contains(job.unit().host()) || needsAnyOf(changing, job);
                })
                .toList();
    }

    /** Whether a job's failure says nothing about the wanted revision. */
    boolean excuses(Job job, Installed now) {
        return switch (job.step().phase()) {
            case DELETE -> false;
            case STOP -> hasMendedStop(job, now);
            default -> job.blueprint().revision() != target.revision();
        };
    }

    private boolean hasMendedStop(Job job, Installed now) {
        return job.blueprint().revision() != target.revision()
                && now.mendedStop(target.units().get(job.unit().id())) != null;
    }

    private boolean needsAnyOf(Set<String> changingHere, Job job) {
        Unit wanted = target.units().getOrDefault(job.unit().id(), job.unit());
        Stream<String> signals = Stream.concat(
                wanted.awaits().stream().map(Signals::up),
                wanted.reads().stream().map(Attribute::signal));
        return !wanted.awaits().equals(job.unit().awaits())
                || wanted.awaits().stream().anyMatch(changingHere::contains)
                || signals.anyMatch(signal -> target.lineage().changes().getOrDefault(signal, 0L)
                        > job.blueprint().revision());
    }
}
