package dev.tutti.client.summary;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The instances of one agent of which the same is to be said.
 *
 * @param news as the first of them has it
 */
public record Cohort<T>(T news, List<InstanceStatus> instances) {
    private static final int MOST_NAMED = 3;
    private static final int MOST_SHOWN = 3;

    /** {@code undone} is for one that made its instance go back to its last good revision. */
    public record Mishap(Failure failure, boolean undone) {}

    /** {@code essence} gives what must be equal for two pieces of news to be the same. */
    public static <T> List<Cohort<T>> of(
            List<InstanceStatus> all, Function<InstanceStatus, Stream<T>> news, Function<T, Object> essence) {
        Map<List<Object>, Cohort<T>> cohorts = new LinkedHashMap<>();
        for (InstanceStatus instance : all) {
            Set<Object> said = new HashSet<>();
            news.apply(instance)
                    .filter(each -> said.add(essence.apply(each)))
                    .forEach(each -> cohorts.computeIfAbsent(
                                    List.of(instance.agent(), essence.apply(each)),
                                    any -> new Cohort<>(each, new ArrayList<>()))
                            .instances()
                            .add(instance));
        }
        return List.copyOf(cohorts.values());
    }

    public static List<Cohort<Status>> ofUnits(List<InstanceStatus> all) {
        return of(all, instance -> instance.units().stream(), unit -> List.of(unit.name(), unit.state(), detail(unit)));
    }

    /** What a unit is doing or waiting for, or nothing. */
    public static String detail(Status unit) {
        Failure failure = unit.failure();
        if (!unit.running().isEmpty()) {
            return "running " + unit.running();
        } else if (failure != null) {
            return failure.operation() + " failed: " + failure.message();
        } else if (unit.standsBy()) {
            return "standing by: " + unit.waitingFor();
        }
        return unit.waitingFor().isEmpty() ? "" : "waiting for " + unit.waitingFor();
    }

    /** What an operation has printed does not count, since it mostly has times and names in it. */
    public static List<Cohort<Mishap>> ofFailures(List<InstanceStatus> all) {
        return of(
                all,
                instance -> Stream.concat(
                        Stream.ofNullable(instance.setback()).map(failure -> new Mishap(failure, true)),
                        instance.units().stream()
                                .flatMap(unit -> Stream.ofNullable(unit.failure()))
                                .map(failure -> new Mishap(failure, false))),
                each -> List.of(
                        each.undone(),
                        each.failure().node(),
                        each.failure().operation(),
                        each.failure().message()));
    }

    /** The few largest on each subject of each agent with replicas, the subjects in their first order. */
    public static <T> List<Cohort<T>> largest(List<Cohort<T>> cohorts, Function<T, String> subject) {
        Map<List<Object>, List<Cohort<T>>> bySubject = new LinkedHashMap<>();
        for (Cohort<T> each : cohorts) {
            bySubject
                    .computeIfAbsent(
                            List.of(each.first().agent(), subject.apply(each.news())), any -> new ArrayList<>())
                    .add(each);
        }
        return bySubject.values().stream()
                .flatMap(same -> same.stream()
                        .sorted(Comparator.comparingInt(
                                each -> -each.instances().size()))
                        .limit(isAboutOne(same) ? same.size() : MOST_SHOWN))
                .toList();
    }

    private static <T> boolean isAboutOne(List<Cohort<T>> cohorts) {
        return cohorts.stream()
                        .flatMap(each -> each.instances().stream())
                        .map(InstanceStatus::instance)
                        .distinct()
                        .count()
                == 1;
    }

    public InstanceStatus first() {
        return instances.get(0);
    }

    public String who() {
        return instances.size() == 1 ? first().name() : spelledOut();
    }

    public String spelledOut() {
        String names = instances.stream()
                .limit(MOST_NAMED)
                .map(InstanceStatus::instance)
                .collect(joining(", "));
        return instances.size() == 1
                ? "%s (instance %s)".formatted(first().agent(), names)
                : "%s (%d instances: %s%s)"
                        .formatted(
                                first().agent(), instances.size(), names, instances.size() > MOST_NAMED ? ", ..." : "");
    }
}
