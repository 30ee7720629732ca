package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Unit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What came of looking at a deployment. Nothing in it may be acted on, or told, before {@code progress} is on disk.
 *
 * @param deleted the nodes that are gone
 * @param statuses those that have changed, by unit; empty for a unit that is gone
 * @param signals the names of those that have changed
 */
public record Turn(
        Progress progress,
        List<Job> cancelled,
        List<Job> jobs,
        List<Unit> deleted,
        Map<String, Optional<Status>> statuses,
        List<String> signals,
        List<Call.Answer> answers,
        List<Remark> remarks) {
    /** A line for a unit's log. */
    public record Remark(Unit unit, String text) {}

    /** One turn that does all of this one, and then all of the next. */
    public Turn followedBy(Turn next) {
        Map<String, Optional<Status>> latest = new LinkedHashMap<>(statuses);
        latest.putAll(next.statuses);
        return new Turn(
                Progress.merge(List.of(progress, next.progress)),
                Stream.concat(cancelled.stream(), next.cancelled.stream()).toList(),
                Stream.concat(jobs.stream(), next.jobs.stream()).toList(),
                Stream.concat(deleted.stream(), next.deleted.stream()).toList(),
                latest,
                Stream.concat(signals.stream(), next.signals.stream())
                        .distinct()
                        .toList(),
                Stream.concat(answers.stream(), next.answers.stream()).toList(),
                Stream.concat(remarks.stream(), next.remarks.stream()).toList());
    }
}
